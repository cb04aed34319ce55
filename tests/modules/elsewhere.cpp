#include "modules/elsewhere.hpp"

namespace shop {

/// Makes g++ spell the vector with its allocator, in this file only.
inline auto copy_of(const Order* first, const Order* last) { return std::vector(first, last); }

namespace {
struct Secret {
  int value = 0;
};
}  // namespace

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is the other way to keep a name to a file.
static prefab::detail::TypeKey key_of_a_local() {
  struct Local {};
  return prefab::detail::type_key<Local>;
}

Elsewhere ELSEWHERE() {
  using prefab::detail::type_key;
  using Orders = decltype(copy_of(nullptr, nullptr));
  return {
      .plain = type_key<Order>,
      .shared = {type_key<Orders>, type_key<Till>, type_key<Shelf<Orders, 4>::Label>,
                 type_key<std::map<std::string, std::array<long unsigned, 2>>>,
                 type_key<decltype(local_of_an_inline_function())>},
      .own = {type_key<Secret>, type_key<std::vector<Secret>>, key_of_a_local()},
      .count_orders = [](prefab::World& world) { return world.singleton<Orders>().size(); },
      .add_reader =
          [](prefab::Schedule& schedule) {
            schedule.add("read", [](prefab::Singleton<const Orders>) {});
          },
      .add_own_component = [](prefab::Schema& schema) { schema.opaque<Secret>(); },
  };
}

}  // namespace shop
