// What the registry and the compiler must agree on: the built-in types, how parts are laid out, and
// what a value is where nobody gives a default. Each keeps its own model of a type, since the
// compiler's has lines and survives errors, but neither has rules of its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <prefab/schema/detail/type_spec.hpp>

namespace prefab::detail {

struct BuiltIn {
  std::string_view name;
  Kind kind;
  std::uint32_t size;
  std::uint32_t alignment;
  std::uint32_t traits;
  std::string_view lanes = {};  ///< One letter for each, and each is an `f32`.
};

inline constexpr std::array<BuiltIn, 20> built_ins{{
    {"bool", Kind::boolean, 1, 1, has_choice},
    {"i8", Kind::i8, 1, 1, has_number},
    {"i16", Kind::i16, 2, 2, has_number},
    {"i32", Kind::i32, 4, 4, has_number},
    {"i64", Kind::i64, 8, 8, has_number},
    {"u8", Kind::u8, 1, 1, has_number},
    {"u16", Kind::u16, 2, 2, has_number},
    {"u32", Kind::u32, 4, 4, has_number},
    {"u64", Kind::u64, 8, 8, has_number},
    {"f32", Kind::f32, 4, 4, has_number},
    {"f64", Kind::f64, 8, 8, has_number},
    {"vec2", Kind::vec2, 8, 4, has_number, "xy"},
    {"vec3", Kind::vec3, 12, 4, has_number, "xyz"},
    {"vec4", Kind::vec4, 16, 4, has_number, "xyzw"},
    {"quat", Kind::quat, 16, 4, has_number, "xyzw"},
    {"color", Kind::color, 16, 4, has_number, "rgba"},
    {"string", Kind::string, 8, 8, has_handle},
    {"asset", Kind::asset, 8, 8, has_handle},
    {"prefab", Kind::prefab, 8, 8, has_handle},
    {"entity", Kind::entity, 8, 4, has_entity},
}};

/// The size and the alignment of a shared list or a map.
inline constexpr std::uint32_t handle_size = 8;

/// Lays out a struct, a union, an array or an inline list as a C++ compiler would.
class Layout {
 public:
  explicit Layout(Kind kind)
      : overlaps_(kind == Kind::variant),
        tag_size_(kind == Kind::variant || kind == Kind::inline_list ? 4 : 0),
        alignment_(std::max(tag_size_, 1U)) {}

  /// Adds a field, a case, or all the items. Gives its offset from `start`.
  std::uint64_t add(std::uint64_t size, std::uint32_t alignment) {
    alignment_ = std::max(alignment_, alignment);
    const std::uint64_t offset = overlaps_ ? 0 : align_up(end_, alignment);
    end_ = std::max(end_, offset + size);
    return offset;
  }

  /// Where the parts begin: after the tag or the count, if there is one.
  std::uint32_t start() const { return tag_size_ == 0 ? 0 : alignment_; }
  std::uint32_t alignment() const { return alignment_; }
  std::uint64_t size() const {
    return std::max<std::uint64_t>(align_up(start() + end_, alignment_), 1);
  }

 private:
  bool overlaps_;
  std::uint32_t tag_size_;
  std::uint32_t alignment_;
  std::uint64_t end_ = 0;
};

/// With no default given, a quaternion is the identity and a colour opaque white,
constexpr float implied_lane(Kind kind, std::size_t lane) {
  return kind == Kind::color || (kind == Kind::quat && lane == 3) ? 1 : 0;
}

/// an enum has its first value, and all else that has no parts is zero, null or empty.
template <class AnyType>
std::uint64_t implied_bits(const AnyType& type) {
  const bool has_first = type.kind == Kind::enumeration && !type.enumerators.empty();
  return has_first ? type.enumerators.front().value : 0;
}

/// Writes that value over zeros. With `as_declared`, a struct takes its own defaults if it has any.
void write_implied(const Type& type, std::byte* value, bool as_declared);

}  // namespace prefab::detail
