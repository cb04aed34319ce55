// Describes C++ types in the terms of the language.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <string>
#include <type_traits>

#include <prefab/core/entity.hpp>
#include <prefab/schema/detail/type_spec.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/values.hpp>

namespace prefab::detail {

std::string integer_expression(bool is_signed, std::size_t size);
std::string key_expression(TypeKey key);
/// `container<item>`, or with a count `container<item,count>`.
std::string container_expression(std::string_view container, std::string_view item,
                                 std::size_t count = 0);

/// A maths library's vector or quaternion, such as `glm::vec3`: nothing but floats x, y, z and w.
template <class T>
concept ForeignVector =
    std::same_as<decltype(T::x), float> && std::same_as<decltype(T::y), float> &&
    (sizeof(T) == 8 || (sizeof(T) == 12 && std::same_as<decltype(T::z), float>) ||
     (sizeof(T) == 16 && std::same_as<decltype(T::z), float> &&
      std::same_as<decltype(T::w), float>));

template <ForeignVector T>
bool has_lanes_in_order() {
  const T probe{};
  const auto is_lane = [&](const float& lane, std::size_t index) {
    return detail::bytes_of(lane) == detail::bytes_of(probe) + index * sizeof(float);
  };
  bool in_order = is_lane(probe.x, 0) && is_lane(probe.y, 1);
  if constexpr (sizeof(T) > 8) in_order = in_order && is_lane(probe.z, 2);
  return in_order;
}

template <class T>
struct Expression {
  static std::string get() {
    if constexpr (std::is_same_v<T, bool>) {
      return "bool";
    } else if constexpr (std::is_integral_v<T>) {
      return integer_expression(std::is_signed_v<T>, sizeof(T));
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
      return sizeof(T) == 4 ? "f32" : "f64";
    } else if constexpr (std::is_same_v<T, Quat> || std::is_same_v<T, Color>) {
      return std::is_same_v<T, Quat> ? "quat" : "color";
    } else if constexpr (std::is_same_v<T, Text> || std::is_same_v<T, Asset>) {
      return std::is_same_v<T, Text> ? "string" : "asset";
    } else if constexpr (std::is_same_v<T, Entity>) {
      return "entity";
    } else if constexpr (std::is_base_of_v<PrefabRef, T>) {
      return "prefab";
    } else if constexpr (std::is_enum_v<T>) {
      return key_expression(find_type_key<T>()) + "|" +
             Expression<std::underlying_type_t<T>>::get();
    } else if constexpr (ForeignVector<T>) {
      return key_expression(find_type_key<T>()) +
             (has_lanes_in_order<T>() ? "|vec" : "|reordered-vec") +
             std::to_string(sizeof(T) / sizeof(float));
    } else if constexpr (requires { sizeof(T::x); }) {
      return key_expression(find_type_key<T>()) + "|not-floats";  // Such as `glm::ivec3`.
    } else {
      return key_expression(find_type_key<T>());
    }
  }
};

template <class T>
std::string expression_of() {
  return Expression<std::remove_cv_t<T>>::get();
}

template <class T, std::size_t Size>
struct Expression<std::array<T, Size>> {
  static std::string get() { return container_expression("array", expression_of<T>(), Size); }
};
template <class T, std::size_t Size>
struct Expression<T[Size]> : Expression<std::array<T, Size>> {};
template <class T, std::size_t Size>
struct Expression<InlineList<T, Size>> {
  static std::string get() { return container_expression("list", expression_of<T>(), Size); }
};
template <class T>
struct Expression<List<T>> {
  static std::string get() { return container_expression("list", expression_of<T>()); }
};
template <class T>
struct Expression<Map<T>> {
  static std::string get() { return container_expression("map", expression_of<T>()); }
};

template <class T, class Member, std::derived_from<T> Object = T>
std::uint32_t offset_of(Member T::* member, const Object& probe = {}) {
  return static_cast<std::uint32_t>(detail::bytes_of(probe.*member) - detail::bytes_of(probe));
}

template <class Object, class T, class Member>
CppMember member_of(Member T::* member) {
  return {detail::offset_of(member, Object{}), sizeof(Member), expression_of<Member>()};
}

template <class T>
inline constexpr std::uint32_t data_size = std::is_empty_v<T> ? 0 : sizeof(T);

template <class T>
constexpr void require_copyable() {
  static_assert(std::is_trivially_copyable_v<T>,
                "components, events and their fields are copied as bytes, so they must be "
                "trivially copyable; use prefab::Text in place of std::string");
}

template <class T>
Binding binding_of(std::string_view name) {
  require_copyable<T>();
  static_assert(sizeof(T) <= max_type_size, "a type may take at most 64 KiB");
  static_assert(alignof(T) <= 64, "a type may be aligned to at most 64 bytes");
  return {std::string(name), type_name<T>(), find_type_key<T>(), data_size<T>, alignof(T), {}};
}

}  // namespace prefab::detail
