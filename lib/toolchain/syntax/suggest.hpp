#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/core/error.hpp>

namespace prefab::toolchain {

/// Finds, among the names offered to it, the one that a mistyped name most likely meant. The order
/// of the offers does not matter, nor do repeats. The names must outlive it.
class Suggestion {
 public:
  explicit Suggestion(std::string_view typed);

  Suggestion& offer(std::string_view name);
  template <class Names>
  Suggestion& offer_all(const Names& names) {
    for (const auto& name : names) offer(name);
    return *this;
  }

  /// Empty if no name is close.
  std::string_view closest() const { return closest_.empty() ? same_stem_ : closest_; }
  /// "did you mean ...?", or else the choices if they are few, or else nothing.
  std::string help() const;
  /// The error for a name that was not found: `message`, and then any help.
  Error not_found(std::string message) const;

 private:
  std::string typed_;
  std::string_view closest_;
  std::size_t distance_;
  std::string_view same_stem_;  // The second best: it starts as most of the typed name does.
  std::vector<std::string_view> choices_;
};

}  // namespace prefab::toolchain
