// A game's own functions and prefab's internal ones never meet, whatever they are called.
#include <prefab/core/gapped_vector.hpp>
#include <prefab/core/slot_map.hpp>

#include "schedule/fixture.hpp"

namespace own_names {

struct Loot {
  int coins = 0;
};

// Each of these would win, or be ambiguous, in a call of ours that was not qualified.
void store(std::byte* to, const Loot& loot) = delete;
void bytes_of(const Loot& loot) = delete;
void bytes_of(Loot& loot) = delete;
template <class... Any>
void offset_of(Any&&... any) = delete;
template <class... Any>
void query_for(Any&&... any) = delete;
template <class... Any>
void visit_with(Any&&... any) = delete;

}  // namespace own_names

namespace own_saving {

template <class T>
int store(std::byte* /*to*/, const T& /*value*/) {
  return 1;
}
template <class T>
int bytes_of(const T& /*value*/) {
  return 2;
}

TEST(OwnNames, NoInternalFunctionIsFoundThroughAPublicType) {
  const auto calls = [](const auto&... values) {
    return ((store(nullptr, values) + bytes_of(values)) + ...);
  };
  EXPECT_EQ(calls(prefab::Text{}, prefab::Asset{}, prefab::List<int>{}, prefab::Map<int>{},
                  prefab::InlineList<prefab::Text, 2>{}, prefab::Prefab{}, prefab::Entity{},
                  prefab::SlotMap<int>{}, prefab::GappedVector<int>{}, prefab::Arguments{}),
            30);
}

TEST(OwnNames, NoneOfTheGamesFunctionsIsFoundThroughItsTypes) {
  using own_names::Loot;
  prefab::Schema schema;
  schema.component<Loot>("Loot").field("coins", &Loot::coins);
  const prefab::Library library{schema};
  prefab::World world{library};
  const prefab::Entity chest = world.create(Loot{1});
  int heard = 0;
  world.events().subscribe<Loot>([&](const Loot& loot) { heard += loot.coins; });

  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("all", [](prefab::Entity entity, const Loot& loot, prefab::Input<Loot> input,
                         prefab::Recorder& commands, prefab::EventOutput<Loot> events) {
    input.each([&](const Loot& more) { commands.on(entity).add(Loot{loot.coins + more.coins}); });
    events.raise(loot);
  });
  schedule.push_input(Loot{2});
  schedule.run(0).value();
  EXPECT_EQ(world.get<Loot>(chest).coins, 3);
  EXPECT_EQ(heard, 1);
}

}  // namespace own_saving
