#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::review {

inline constexpr std::size_t unpaired = ~std::size_t{0};

/// Says which items of an old and a new sequence are the same one. Nothing here takes more than
/// n log n steps, since a level may have a million children.
struct Alignment {
  Alignment(std::size_t old_count, std::size_t new_count)
      : new_of(old_count, unpaired), old_of(new_count, unpaired) {}

  /// Pairs those that are still unpaired and have equal keys, in order.
  void pair_equal(std::span<const std::string_view> old_keys,
                  std::span<const std::string_view> new_keys);
  /// By new index: whether it is among the fewest pairs that must move to give the new order.
  std::vector<bool> moved() const;

  std::vector<std::size_t> new_of;  ///< By old index.
  std::vector<std::size_t> old_of;  ///< By new index.
};

/// Pairs equal names, and then those that the `was` of either side connects.
Alignment align_definitions(std::span<const Definition* const> before,
                            std::span<const Definition* const> after);

inline std::vector<std::string_view> views_of(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

/// `key_of(item)` for each item.
template <class Key, class Items, class KeyOf>
std::vector<Key> keys_of(const Items& items, const KeyOf& key_of) {
  std::vector<Key> keys;
  keys.reserve(items.size());
  for (const auto& item : items) keys.push_back(key_of(item));
  return keys;
}

}  // namespace prefab::review
