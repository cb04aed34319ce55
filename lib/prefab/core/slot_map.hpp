#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <prefab/core/detail/reset_on_move.hpp>
#include <prefab/core/entity.hpp>
#include <prefab/core/error.hpp>

namespace prefab {

namespace detail {
/// How many values a slot holds in turn before it is retired. Tests make it small.
enum class SlotLife : std::uint32_t {};
}  // namespace detail

/// Holds values behind generational keys, as a world holds entities: a key stays dead once its
/// value is erased, however often the slot is used again. Inserting invalidates pointers, not keys.
/// Name it as `SlotMap<T>`: the second parameter is no promise.
template <class T, detail::SlotLife Life = detail::SlotLife{detail::last_generation}>
class SlotMap {
 public:
  /// All zeros is null, and never names a value.
  struct Key {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    friend constexpr auto operator<=>(Key, Key) = default;
  };

  Key insert(T value) {
    if (first_free_.value == none) {
      slots_.emplace_back();
      first_free_.value = static_cast<std::uint32_t>(slots_.size() - 1);
    }
    Slot& slot = slots_[first_free_.value];
    slot.value.emplace(std::move(value));
    ++size_.value;
    return {std::exchange(first_free_.value, slot.next_free), ++slot.generation};
  }

  /// Returns false if the key is dead.
  bool erase(Key key) {
    if (!contains(key)) return false;
    Slot& slot = slots_[key.index];
    slot.value.reset();
    if (slot.generation != static_cast<std::uint32_t>(Life))
      slot.next_free = std::exchange(first_free_.value, key.index);
    --size_.value;
    return true;
  }

  bool contains(Key key) const {
    return key.index < slots_.size() && slots_[key.index].generation == key.generation &&
           slots_[key.index].value.has_value();
  }
  T* try_get(Key key) { return contains(key) ? &*slots_[key.index].value : nullptr; }
  const T* try_get(Key key) const { return contains(key) ? &*slots_[key.index].value : nullptr; }
  /// Throws `Exception` if the key is dead.
  T& get(Key key) { return found(try_get(key)); }
  const T& get(Key key) const { return found(try_get(key)); }

  std::size_t size() const { return size_.value; }
  bool empty() const { return size_.value == 0; }

  /// Calls `visit(key, value)` in order of index. It may erase, but not insert.
  template <class Visit>
  void each(Visit&& visit) {
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].value) visit(Key{index, slots_[index].generation}, *slots_[index].value);
    }
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  struct Slot {
    std::optional<T> value;
    std::uint32_t generation = 0;
    std::uint32_t next_free = none;
  };

  template <class Value>
  static Value& found(Value* value) {
    if (value == nullptr) detail::throw_error({ErrorCode::not_found, "the slot map's key is dead"});
    return *value;
  }

  std::vector<Slot> slots_;
  detail::ResetOnMove<std::uint32_t, none> first_free_;
  detail::ResetOnMove<std::size_t> size_;
};

}  // namespace prefab
