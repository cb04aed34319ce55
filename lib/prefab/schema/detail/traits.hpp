#pragma once

#include <cstdint>

#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// What a type is, or holds inline. Walks skip the parts that have none of the traits they want.
enum Trait : std::uint32_t {
  has_entity = 1U << 0U,
  has_handle = 1U << 1U,
  has_choice = 1U << 2U,  ///< A bool, an enum or flags: not every bit pattern is a value.
  has_tag = 1U << 3U,     ///< A union or an inline list: which bytes count depends on the value.
  has_range = 1U << 4U,
  has_padding = 1U << 5U,
  has_number = 1U << 6U,
  has_shared_items = 1U << 7U,
};

inline bool has(const Type& type, std::uint32_t traits) {
  return (type.detail.traits & traits) != 0;
}
constexpr bool is_integer(Kind kind) { return kind >= Kind::i8 && kind <= Kind::u64; }
constexpr bool is_signed(Kind kind) { return kind >= Kind::i8 && kind <= Kind::i64; }
constexpr bool is_number(Kind kind) { return kind >= Kind::i8 && kind <= Kind::f64; }
/// A vector, a quaternion or a colour.
constexpr bool is_vector(Kind kind) { return kind >= Kind::vec2 && kind <= Kind::color; }
/// An array or any list.
constexpr bool is_sequence(Kind kind) { return kind >= Kind::array && kind <= Kind::list; }

}  // namespace prefab::detail
