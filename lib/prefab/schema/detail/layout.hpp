// Finds one's way around a value's bytes, given its type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// Where the first item of an array or an inline list lies.
inline std::uint32_t items_offset(const Type& type) {
  return type.kind == Kind::array ? 0 : std::max<std::uint32_t>(4, type.item->alignment);
}

/// Where the value lies in a map's entry, after its `Text` key.
inline constexpr std::uint32_t map_value_offset = sizeof(Text);

/// The distance between the items of an array or any list, or the entries of a map.
inline std::uint32_t item_stride(const Type& type) {
  return type.kind == Kind::map ? map_value_offset + align_up(type.item->size, 8) : type.item->size;
}

struct Items {
  const std::byte* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;
  const std::byte* operator[](std::size_t index) const { return first + index * stride; }
};

/// The items of an array or any list, or the entries of a map. Never more than there is room for.
Items items_of(const Type& type, const std::byte* value);

/// A union's active case, or null if it is null or its tag is no case's.
inline const Field* active_case(const Type& type, const std::byte* value) {
  const auto tag = load<std::uint32_t>(value);
  return tag == 0 || tag > type.fields.size() ? nullptr : &type.fields[tag - 1];
}

/// Reads an integer, an enum or flags, as `Enumerator::value` holds it.
std::uint64_t read_integer(const Type& type, const std::byte* value);
Number read_number(const Type& type, const std::byte* value);

/// The first of an enum's enumerators that has this value, or null.
inline const Enumerator* find_enumerator(const Type& type, std::uint64_t value) {
  const std::vector<std::uint32_t>& order = type.detail.by_value;
  const auto found = std::partition_point(order.begin(), order.end(), [&](std::uint32_t index) {
    return type.enumerators[index].value < value;
  });
  const bool is_there = found != order.end() && type.enumerators[*found].value == value;
  return is_there ? &type.enumerators[*found] : nullptr;
}

/// Calls `use` with a zero of the C++ type that holds this kind of number.
template <class Use>
auto with_number_type(Kind kind, Use&& use) {
  switch (kind) {
    case Kind::i8: return use(std::int8_t{});
    case Kind::i16: return use(std::int16_t{});
    case Kind::i32: return use(std::int32_t{});
    case Kind::i64: return use(std::int64_t{});
    case Kind::u8: return use(std::uint8_t{});
    case Kind::u16: return use(std::uint16_t{});
    case Kind::u32: return use(std::uint32_t{});
    case Kind::u64: return use(std::uint64_t{});
    case Kind::f32: return use(float{});
    default: return use(double{});
  }
}

/// Calls `visit(part, offset, field)` for each part that lies directly in a value: fields, lanes,
/// the active case, the items in use. `field` is null for an item.
template <class Visit>
void for_each_part(const Type& type, const std::byte* value, Visit&& visit) {
  if (type.kind == Kind::variant) {
    const Field* field = active_case(type, value);
    if (field != nullptr && field->type != nullptr) visit(*field->type, field->offset, field);
  } else if (type.kind == Kind::array || type.kind == Kind::inline_list) {
    const auto count = static_cast<std::uint32_t>(items_of(type, value).count);
    for (std::uint32_t index = 0; index < count; ++index) {
      visit(*type.item, items_offset(type) + index * type.item->size,
            static_cast<const Field*>(nullptr));
    }
  } else {
    for (const Field& field : type.fields) visit(*field.type, field.offset, &field);
  }
}

/// Calls `visit(part, offset)` for a value and, in order of offset, for all that lies inline in it,
/// leaving out what has none of `traits`. Safe on any bytes; it does not follow handles.
template <class Visit>
void walk(const Type& type, const std::byte* value, std::uint32_t traits, Visit&& visit,
          std::uint32_t offset = 0) {
  if (!has(type, traits)) return;
  visit(type, offset);
  for_each_part(type, value + offset, [&](const Type& part, std::uint32_t at, const Field*) {
    walk(part, value, traits, visit, offset + at);
  });
}

/// Calls `visit(offset)` for each `entity` in a value, in order.
template <class Visit>
void for_each_entity(const Type& type, const std::byte* value, Visit&& visit) {
  walk(type, value, has_entity, [&](const Type& part, std::uint32_t offset) {
    if (part.kind == Kind::entity) visit(offset);
  });
}

/// Calls `visit(part, offset)` for each entity (with `has_entity`) or handle (with `has_handle`) in
/// many values, in order. Offsets count from the first value.
template <class Visit>
void for_each_leaf(const Type& type, const Items& values, Trait trait, Visit&& visit) {
  if (!has(type, trait)) return;
  const auto is_leaf = [](const Type& part) {
    return part.kind < Kind::structure || part.kind > Kind::inline_list;
  };
  if (has(type, has_tag) || values.count < 2) {
    for (std::size_t row = 0; row < values.count; ++row) {
      walk(type, values[row], trait, [&](const Type& part, std::uint32_t offset) {
        if (is_leaf(part)) visit(part, row * values.stride + offset);
      });
    }
    return;
  }
  // With no tag, every value has them in the same places.
  std::vector<std::pair<const Type*, std::size_t>> leaves;
  walk(type, values.first, trait, [&](const Type& part, std::uint32_t offset) {
    if (is_leaf(part)) leaves.emplace_back(&part, offset);
  });
  const std::size_t stride = values.stride;
  const std::size_t end = values.count * stride;
  if (leaves.size() == 1) {
    const auto [part, offset] = leaves.front();
    for (std::size_t start = 0; start != end; start += stride) visit(*part, start + offset);
    return;
  }
  for (std::size_t start = 0; start != end; start += stride) {
    for (const auto& [part, offset] : leaves) visit(*part, start + offset);
  }
}

/// One step from a value down to a part of it: a field, or with none the item `index`.
struct Step {
  const Field* field;
  std::uint32_t index;
};

/// Whether a whole `part` lies at `offset` in a `type`. With a `value` it must be in active union
/// cases and list items; with none, in any. `trail`, if given, gains the steps that lead to it.
bool find_part(const Type& type, const std::byte* value, std::uint32_t offset, const Type& part,
               std::vector<Step>* trail = nullptr);

/// Copies a value with zeros for its padding, spare list slots and inactive union bytes.
void copy_canonical(const Type& type, const std::byte* from, std::byte* to);

}  // namespace prefab::detail
