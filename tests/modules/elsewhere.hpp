// What elsewhere.cpp offers. It is compiled once for each function at the end, with other flags.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include <prefab/schedule/schedule.hpp>
#include <prefab/schema/schema.hpp>

namespace shop {

struct Order {
  int count = 0;
};
inline namespace v2 {
struct Till {
  unsigned long coins = 0;
};
}  // namespace v2
template <class T, int Size = 4>
struct Shelf {
  struct Label {};
};

inline auto local_of_an_inline_function() {
  struct Local {};
  return Local{};
}

struct Elsewhere {
  prefab::detail::TypeKey plain;
  /// Types that every file can name.
  std::vector<prefab::detail::TypeKey> shared;
  /// Types of its own, whose names others use too.
  std::vector<prefab::detail::TypeKey> own;
  std::size_t (*count_orders)(prefab::World& world);
  void (*add_reader)(prefab::Schedule& schedule);
  void (*add_own_component)(prefab::Schema& schema);
};

Elsewhere optimized();
Elsewhere without_rtti();
Elsewhere without_rtti_or_exceptions();

}  // namespace shop
