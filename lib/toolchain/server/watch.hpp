#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include <toolchain/emit/record.hpp>

namespace prefab::toolchain {

/// Polls a project's sources, the folders in which more may appear, and whether its assets exist.
///
/// Each poll looks at a fixed number of paths, so an idle watch costs the same for any project. It
/// takes those that changed last, since they are the likeliest to change again, and the next few of
/// all the rest. Of 10,000 files each thus gets its turn within two seconds, and of 400 within 80
/// ms.
class SourceWatch {
 public:
  SourceWatch();
  ~SourceWatch();

  /// Calls `build` until what its result depends on has stayed the same throughout, and from then
  /// on watches that and no more. A running game must not be handed a file that was half written.
  Baked settled(const std::function<Baked()>& build);

  /// Returns true once something has changed, and then stayed the same for a moment. Returns false
  /// if `is_wanted`, which it asks every second, says so first.
  bool wait(const std::function<bool()>& is_wanted = {});

  // For a caller that does its own waiting:

  /// Watches what a report depends on, and no more. Returns false if any of that was not watched
  /// while it was read, so that the report may be out of date already.
  bool follow(const Report& report);
  /// Whether anything has changed: of all, or of those whose turn it is.
  bool poll_all();
  bool poll_some();

 private:
  class Watched;

  bool poll(Watched& watched);

  std::vector<std::unique_ptr<Watched>> all_;
  std::deque<Watched*> recent_;  // The latest comes first.
  std::size_t next_ = 0;
};

}  // namespace prefab::toolchain
