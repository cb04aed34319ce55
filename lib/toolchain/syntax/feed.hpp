#pragma once

#include <cstddef>
#include <functional>
#include <streambuf>
#include <string>

namespace prefab::toolchain {

/// Hands text to yaml-cpp without copying it.
///
/// A document in JSON's style might turn out to be a key, so yaml-cpp would hold all its tokens, at
/// a hundred bytes each, until it ends. After `--- ` it cannot be one, so that is slipped in.
class Feed final : public std::streambuf {
 public:
  /// `advance`, if there is one, is told the size of each stretch that is handed over.
  Feed(std::string& text, std::function<void(std::size_t)> advance);

  /// The offset in the text of a position in the stream.
  std::size_t offset_of(int position) const;

 private:
  int_type underflow() override;

  std::string& text_;
  std::function<void(std::size_t)> advance_;
  std::string marker_;
  std::size_t marker_at_ = 0;
  std::size_t next_ = 0;
  bool marker_fed_ = false;
};

}  // namespace prefab::toolchain
