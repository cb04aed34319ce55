// Type expressions: `i32`, `Drop`, `list<Drop>`, `list<entity,4>`, `array<Link,2>`, `map<i32>`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <prefab/schema/type.hpp>

namespace prefab::detail {

struct Container {
  Kind kind;
  std::string_view item;
  std::uint32_t count;
};

/// Takes the outermost container off an expression, if it is one and is well formed.
std::optional<Container> parse_container(std::string_view expression);

/// `#<key>` or `#<key>|<fallback>`; see `CppMember::type`.
struct CppReference {
  TypeKey key;
  std::string_view fallback;
};

std::optional<CppReference> parse_cpp_reference(std::string_view expression);

}  // namespace prefab::detail
