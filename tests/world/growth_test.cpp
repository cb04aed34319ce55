#include <algorithm>
#include <deque>

#include <prefab/world/detail/structure.hpp>
#include <world/world_fixture.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace arena {
namespace {

struct Growth : WorldFixture {
  static std::vector<Entity> crowd_of(prefab::World& own, int count) {
    std::vector<Entity> crowd(count);
    for (int index = 0; index < count; ++index) crowd[index] = own.create(Health{index}, Wide{});
    return crowd;
  }
  static bool is_whole(const prefab::World& own, const std::vector<Entity>& crowd) {
    int index = 0;
    return std::ranges::all_of(crowd, [&](Entity one) {
      return own.get<Health>(one).current == index++ &&
             reinterpret_cast<std::uintptr_t>(&own.get<Wide>(one)) % alignof(Wide) == 0;
    });
  }
  const prefab::detail::ColumnMemory& memory_of(Entity entity) {
    const prefab::detail::Structure& structure = structure_of(world);
    return structure.archetypes[structure.entities.find(entity)->archetype].memory;
  }
};

TEST_F(Growth, ALargeArchetypeGrowsWhereItIs) {
  const std::vector<Entity> first = crowd_of(world, 3'000);
  if (!memory_of(first[0]).has_range()) GTEST_SKIP() << "this process has no addresses to spare";
  const Health* const before = &world.get<Health>(first[0]);
  const std::vector<Entity> more = crowd_of(world, 40'000);
  EXPECT_EQ(&world.get<Health>(first[0]), before);
  EXPECT_TRUE(is_whole(world, first) && is_whole(world, more));
}

TEST_F(Growth, ManyLargeWorldsOutlastTheAddressesThatAreSetAside) {
  prefab::Recorder definition(library.registry());
  definition.on(definition.reserve()).add(Wide{}).add(Health{7});
  const prefab::Prefab thing =
      library.add("Thing", std::move(definition).seal().value())->prefabs()[0];
  std::deque<prefab::World> worlds;
  std::vector<Entity> roots(1'500);
  for (int count = 0; count < 500; ++count)
    worlds.emplace_back(library).spawn_many(thing, roots).value();
  for (prefab::World& own : worlds) ASSERT_EQ(own.get<Health>(roots.back()).current, 7);
  world.spawn_many(thing, roots).value();
  EXPECT_FALSE(memory_of(roots[0]).has_range());
}

TEST_F(Growth, AnArgumentMayBeBorrowedFromAColumnThatItsSpawnOutgrows) {
  prefab::Recorder definition(library.registry());
  const auto whole = definition.parameter<Health>("whole");
  definition.on(definition.reserve()).add(Health{}).patch(0, whole);
  const prefab::Prefab thing =
      library.add("Thing", std::move(definition).seal().value())->prefabs()[0];
  std::vector<Entity> roots(100);
  world.spawn_many(thing, roots, {whole(Health{5, 6})}).value();
  const std::span<const Health> column(&world.get<Health>(roots[0]), roots.size());
  world.spawn_many(thing, roots, {whole(column)}).value();
  EXPECT_TRUE(
      std::ranges::all_of(roots, [&](Entity one) { return world.get<Health>(one).max == 6; }));
}

TEST_F(Growth, ShrinkingKeepsWhatLivesAndRevivesNoHandle) {
  const std::vector<Entity> kept = crowd_of(world, 100);
  std::vector<Entity> ships(3'000);
  world.spawn_many(ship, ships).value();
  const Entity survivor = ships[10];
  for (const Entity one : ships) {
    if (one != survivor) world.destroy(one);
  }
  auto healthy = world.query<const Health>();
  int alerts = 0;
  world.events().subscribe<Alert>([&](const Alert&) { ++alerts; });
  world.shrink_to_fit();
  EXPECT_EQ(memory_of(survivor).capacity(), 1);
  EXPECT_EQ(structure_of(world).entities.slot_count(), children_of(survivor).back().index + 1);
  EXPECT_TRUE(is_whole(world, kept) && is_whole_ship(survivor));
  EXPECT_EQ(healthy.count(), 101);
  world.run_events().value();
  EXPECT_EQ(alerts, 1);

  std::vector<Entity> later(ships.size());
  world.spawn_many(ship, later).value();
  EXPECT_TRUE(std::ranges::all_of(later, [&](Entity one) { return is_whole_ship(one); }));
  EXPECT_EQ(std::ranges::count_if(ships, [&](Entity one) { return world.is_alive(one); }), 1);
}

#ifdef __linux__

TEST_F(Growth, WithALimitOnAddressesItGrowsOnTheHeap) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &before), 0);
  const rlimit limited{std::min<rlim_t>(before.rlim_cur, RLIM_INFINITY - 1), before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limited), 0);
  const std::vector<Entity> crowd = crowd_of(world, 20'000);
  setrlimit(RLIMIT_AS, &before);
  EXPECT_FALSE(memory_of(crowd[0]).has_range());
  EXPECT_TRUE(is_whole(world, crowd));
}

TEST_F(Growth, AnArchetypeThatACrowdHasLeftGivesItsPagesBackButNotInACycle) {
  const std::vector<Entity> crowd = crowd_of(world, 5'000);
  if (!memory_of(crowd[0]).has_range()) GTEST_SKIP() << "this process has no addresses to spare";
  auto* const left = reinterpret_cast<std::byte*>(&world.get<Wide>(crowd[2'500]));
  const auto is_resident = [&] {
    unsigned char state = 0;
    const auto in_page = reinterpret_cast<std::uintptr_t>(left) % sysconf(_SC_PAGESIZE);
    return mincore(left - in_page, 1, &state) == 0 && (state & 1U) != 0;
  };
  for (const Entity one : crowd) world.add(one, Enemy{});
  for (const Entity one : crowd) world.add(one, Position{});
  EXPECT_FALSE(is_resident());
  for (const Entity one : crowd) world.remove<Position>(one), world.remove<Enemy>(one);
  for (const Entity one : crowd) world.add(one, Label{});
  for (const Entity one : crowd) world.add(one, Target{});
  EXPECT_TRUE(is_resident() && is_whole(world, crowd));
}

#endif

TEST(Archetypes, ThousandsOfSmallOnesStayOnTheHeap) {
  static constexpr int type_count = 11;
  prefab::Schema types;
  [&]<int... Number>(std::integer_sequence<int, Number...>) {
    (types.opaque<std::array<std::byte, Number + 1>>(), ...);
  }(std::make_integer_sequence<int, type_count>());
  const prefab::Library library(types);
  prefab::World world(library);
  prefab::Recorder commands(library.registry());
  for (unsigned set = 0; set < 1U << type_count; ++set) {
    prefab::EntityRecorder entity = commands.on(commands.reserve());
    std::array<std::byte, type_count> value{};
    value.fill(static_cast<std::byte>(set));
    for (int type = 0; type < type_count; ++type) {
      if ((set >> type & 1U) != 0) entity.add(*library.registry().types()[type], value.data());
    }
  }
  world.apply(commands).value();
  const prefab::detail::Archetypes& archetypes = structure_of(world).archetypes;
  EXPECT_GT(archetypes.count(), 1U << type_count);
  for (std::uint32_t id = 0; id < archetypes.count(); ++id)
    ASSERT_FALSE(archetypes[id].memory.has_range());
  std::size_t right = 0;
  using Last = std::array<std::byte, type_count>;
  world.query<const Last>().each([&](Entity entity, const Last& last) {
    right += last.back() == static_cast<std::byte>(entity.index - 1) ? 1 : 0;
  });
  EXPECT_EQ(right, 1U << (type_count - 1));
}

}  // namespace
}  // namespace arena
