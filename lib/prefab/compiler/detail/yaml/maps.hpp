#pragma once

#include <span>
#include <vector>

#include <prefab/compiler/detail/reporter.hpp>
#include <prefab/compiler/detail/yaml/node.hpp>

namespace prefab::compiler::detail {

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

}  // namespace prefab::compiler::detail
