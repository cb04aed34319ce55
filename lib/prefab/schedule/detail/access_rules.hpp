// What a list of accesses may not do. These run at compile time on C++ types, and again once the
// schema has said which of those stand for the same component.
#pragma once

#include <prefab/core/detail/type_key.hpp>
#include <prefab/schedule/declaration.hpp>

namespace prefab::detail {

/// An access as a parameter states it: by a C++ type, which the registry knows by its key.
struct KeyedAccess : Access {
  TypeKey (*key)() = nullptr;
};

constexpr bool touches_values(const Access& access) {
  return access.use != Use::with && access.use != Use::without;
}

constexpr bool names_component_twice(const auto& accesses) {
  for (const Access& one : accesses) {
    for (const Access& other : accesses) {
      if (&one != &other && one.resource == Resource::component &&
          other.resource == Resource::component && one.type == other.type &&
          (one.use == Use::changed) == (other.use == Use::changed)) {
        return true;
      }
    }
  }
  return false;
}

constexpr bool writes(const auto& accesses, Resource resource) {
  for (const Access& access : accesses) {
    if (access.resource == resource && access.use == Use::write) return true;
  }
  return false;
}

constexpr bool joins_on_changes(const auto& accesses) {
  for (const Access& access : accesses) {
    if (access.resource == Resource::joined_component && access.use == Use::changed) return true;
  }
  return false;
}

constexpr bool joins_on_what_it_writes(const auto& accesses) {
  for (const Access& joined : accesses) {
    if (joined.resource != Resource::joined_component || !touches_values(joined)) continue;
    for (const Access& own : accesses) {
      const bool is_component =
          own.resource == Resource::component || own.resource == Resource::joined_component;
      if (is_component && own.use == Use::write && own.type == joined.type) return true;
    }
  }
  return false;
}

}  // namespace prefab::detail
