#pragma once

#include <type_traits>

#include <prefab/event/lifecycle.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab::detail {

// These go by the schema's type, so that any C++ type that is bound to it hears of it.
inline TypeKey added_key(const Type& component) { return make_key("added", component.detail.key); }
inline TypeKey removed_key(const Type& component) {
  return make_key("removed", component.detail.key);
}

/// Throws `Exception` unless the C++ type with this key is one of the schema's components.
const Type& component_type(const Registry& registry, TypeKey key, std::string_view cpp_name);

template <class T>
struct EventKey {
  static constexpr bool is_lifecycle = std::is_same_v<T, Created> || std::is_same_v<T, Destroyed>;
  static TypeKey get(const Registry& /*registry*/) { return type_key<T>; }
};
template <class T>
struct EventKey<Added<T>> {
  static constexpr bool is_lifecycle = true;
  static TypeKey get(const Registry& registry) {
    return added_key(component_type(registry, type_key<T>, type_name<T>()));
  }
};
template <class T>
struct EventKey<Removed<T>> {
  static constexpr bool is_lifecycle = true;
  static TypeKey get(const Registry& registry) {
    return removed_key(component_type(registry, type_key<T>, type_name<T>()));
  }
};

}  // namespace prefab::detail
