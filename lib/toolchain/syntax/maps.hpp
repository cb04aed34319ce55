#pragma once

#include <span>
#include <vector>

#include <toolchain/syntax/node.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

/// Holds maps to the rules that yaml-cpp leaves out: a key is text, it is there once, and `<<`
/// merges.
class MapBuilder {
 public:
  explicit MapBuilder(Reporter& reporter) : reporter_(reporter) {}

  /// `nodes` are keys and values in turn. The result is valid until the next call.
  std::span<const Entry> entries_of(std::span<const Node> nodes, bool is_root);

 private:
  bool check_key(const Node& key);
  void drop_repeated_keys(bool is_root);
  void merge();

  Reporter& reporter_;
  std::vector<Entry> entries_;
};

}  // namespace prefab::toolchain
