// Containers whose copies share their contents. A prefab starts as a copy of its base, and pays
// only for what it changes, however long the chain of bases or however many the children.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/syntax/arena.hpp>

namespace prefab::toolchain {

/// Numbers one run of changes. Later editions have greater numbers.
using Edition = std::uint32_t;

/// A map from text, as a hash trie. A copy is one pointer, and `set` copies the few nodes on the
/// way to its key, except those that the same edition made. Each node holds a key, and two bits of
/// the hash choose the way on. After `b = a; b.set("w", ...)`, with a new edition:
///
///   a ─► x ─┬─► y          b ─► x' ─┬─► y (shared)
///           └─► z                   └─► z' ─► w
///
/// A node is never older than one below it, which is how `for_each` skips what has not changed.
template <class T>
class SharedMap {
 public:
  const T* find(std::string_view key) const {
    const std::uint32_t hash = hash_of(key);
    const Slot* slot = root_;
    for (std::uint32_t way = hash; slot != nullptr; way >>= 2U) {
      if (slot->hash == hash && slot->key == key) return &slot->value;
      slot = slot->below[way & 3U];
    }
    return nullptr;
  }

  /// The text of `key` must outlive the map.
  void set(std::string_view key, const T& value, Arena& arena, Edition edition) {
    const std::uint32_t hash = hash_of(key);
    Slot** link = &root_;
    for (std::uint32_t way = hash; *link != nullptr; way >>= 2U) {
      if ((*link)->edition != edition) *link = arena.make(**link);
      Slot& slot = **link;
      slot.edition = edition;
      if (slot.hash == hash && slot.key == key) {
        slot.value = value;
        return;
      }
      link = &slot.below[way & 3U];
    }
    *link = arena.make(Slot{{}, key, hash, edition, value});
  }

  /// Calls `visit(key, value)` in no particular order, for at least all that was set in or after
  /// the edition `since`.
  template <class Visit>
  void for_each(const Visit& visit, Edition since = 0) const {
    visit_below(root_, visit, since);
  }

  /// Calls `visit(key)`, perhaps twice, for at least each key that the two do not have with the
  /// same value. If one is an edited copy of the other, that takes as long as the edits did.
  template <class Visit>
  void for_each_difference(const SharedMap& other, const Visit& visit) const {
    visit_differences(root_, other.root_, visit);
  }

  /// Every key with its value, in order of the keys' bytes.
  std::vector<std::pair<std::string_view, T>> sorted() const {
    std::vector<std::pair<std::string_view, T>> entries;
    for_each([&](std::string_view key, const T& value) { entries.emplace_back(key, value); });
    std::sort(entries.begin(), entries.end());
    return entries;
  }

  bool empty() const { return root_ == nullptr; }
  /// True if one is an unchanged copy of the other.
  bool is_same(const SharedMap& other) const { return root_ == other.root_; }

 private:
  struct Slot {
    std::array<Slot*, 4> below;
    std::string_view key;
    std::uint32_t hash;
    Edition edition;
    T value;
  };

  /// Not `std::hash`: the order of `for_each` decides which of two alike mistakes is reported, and
  /// that must not depend on the standard library.
  static std::uint32_t hash_of(std::string_view key) {
    std::uint32_t hash = 0x811C9DC5U;
    for (const char letter : key) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x01000193U;
    return hash ^ (hash >> 15U);
  }

  template <class Visit>
  static void visit_below(const Slot* slot, const Visit& visit, Edition since) {
    for (; slot != nullptr && slot->edition >= since; slot = slot->below[0]) {
      visit(slot->key, slot->value);
      for (std::size_t way = 1; way < 4; ++way) visit_below(slot->below[way], visit, since);
    }
  }

  template <class Visit>
  static void visit_differences(const Slot* left, const Slot* right, const Visit& visit) {
    if (left == right) return;
    if (left != nullptr) visit(left->key);
    if (right != nullptr) visit(right->key);
    for (std::size_t way = 0; way < 4; ++way) {
      visit_differences(left == nullptr ? nullptr : left->below[way],
                        right == nullptr ? nullptr : right->below[way], visit);
    }
  }

  Slot* root_ = nullptr;
};

/// A list of pointers that only grows. The first copy to append takes the spare room in place.
template <class T>
class SharedList {
 public:
  std::span<const T* const> items() const { return {items_, size_}; }
  auto begin() const { return items().begin(); }
  auto end() const { return items().end(); }
  std::size_t size() const { return size_; }

  /// `item` is not null.
  void push_back(const T* item, Arena& arena) {
    if (size_ == capacity_ || items_[size_] != nullptr) {
      capacity_ = size_ * 2 + 1;
      const std::span<const T*> larger = arena.array<const T*>(capacity_);
      std::copy(begin(), end(), larger.begin());
      items_ = larger.data();
    }
    items_[size_++] = item;
  }

 private:
  const T** items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace prefab::toolchain
