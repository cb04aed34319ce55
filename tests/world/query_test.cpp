#include <numeric>

#include <world/world_fixture.hpp>

namespace arena {
namespace {

using prefab::Optional;
using prefab::With;
using prefab::Without;
using testing::UnorderedElementsAre;

struct Queries : WorldFixture {
  Entity plain = world.create(Health{1});
  Entity placed = world.create(Health{2}, Position{{2, 0, 0}});
  Entity enemy = world.create(Health{3}, Enemy{});
  Entity stunned = world.create(Health{4}, Enemy{}, Stunned{4});
  Entity bare = world.create(Stunned{5});

  template <class... Terms>
  std::vector<Entity> found() {
    std::vector<Entity> entities;
    world.query<Terms...>().each([&](Entity entity, auto&&...) { entities.push_back(entity); });
    EXPECT_EQ(world.query<Terms...>().count(), entities.size());
    return entities;
  }
};

TEST_F(Queries, RequiredAndExcludedTermsWorkForBothStorages) {
  EXPECT_THAT(found<>(), UnorderedElementsAre(plain, placed, enemy, stunned, bare));
  EXPECT_THAT((found<Health, Without<Enemy>>()), UnorderedElementsAre(plain, placed));
  EXPECT_THAT((found<With<Enemy>, Without<Stunned>>()), ElementsAre(enemy));
  EXPECT_THAT((found<Stunned, const Health>()), ElementsAre(stunned));
  EXPECT_THAT((found<Stunned, Without<Enemy>>()), ElementsAre(bare));
}

TEST_F(Queries, AnOptionalTermIsNullWhereItIsMissing) {
  world.query<Health, Optional<const Position>, Optional<Stunned>>().each(
      [](Health& own, const Position* position, Stunned* stun) {
        own.max = static_cast<int>((position != nullptr ? position->at.x : 0) +
                                   (stun != nullptr ? stun->seconds : 0));
      });
  EXPECT_EQ(world.get<Health>(plain).max, 0);
  EXPECT_EQ(world.get<Health>(placed).max, 2);
  EXPECT_EQ(world.get<Health>(stunned).max, 4);
}

TEST_F(Queries, AKeptQuerySeesNewArchetypes) {
  auto query = world.query<Health>();
  EXPECT_EQ(query.count(), 4);
  world.create(Health{}, Target{});
  EXPECT_EQ(query.count(), 5);
}

TEST_F(Queries, SpansCoverEachArchetypeOnce) {
  std::vector<std::pair<std::size_t, std::size_t>> sizes;
  world.query<const Health, Optional<Position>>().each_span([&](std::span<const Entity> entities,
                                                                std::span<const Health> healths,
                                                                std::span<Position> positions) {
    EXPECT_EQ(&world.get<Health>(entities.back()), &healths.back());
    sizes.emplace_back(healths.size(), positions.size());
  });
  EXPECT_THAT(sizes, UnorderedElementsAre(std::pair(1, 0), std::pair(1, 1), std::pair(2, 0)));
}

TEST_F(Queries, SpansRefuseGappedStorage) {
  EXPECT_THAT([&] { world.query<Stunned>().each_span([](std::span<Stunned>) {}); },
              testing::ThrowsMessage<prefab::Exception>(HasSubstr("Stunned has gapped storage")));
}

TEST_F(Queries, RangesOfAnySizeAddUpToTheWhole) {
  for (int count = 0; count < 150; ++count) world.create(Health{}, Stunned{});
  const auto in_steps = [](auto query, std::size_t step) {
    std::vector<Entity> entities;
    for (std::size_t first = 0, extent = query.extent(); first < extent; first += step) {
      query.each_in(first, first + step, [&](Entity entity, auto&) { entities.push_back(entity); });
    }
    return entities;
  };
  for (const std::size_t step : {1, 3, 64, 100}) {
    EXPECT_EQ(in_steps(world.query<Health>(), step), found<Health>());
    EXPECT_EQ(in_steps(world.query<Stunned>(), step), found<Stunned>());
  }
}

using QueriesDeathTest = Queries;

TEST_F(QueriesDeathTest, AStructuralChangeInsideAQueryIsCaught) {
  EXPECT_DEATH(
      world.query<Position>().each([&](Entity entity, Position&) { world.destroy(entity); }),
      "structure changed inside a query");
}

}  // namespace
}  // namespace arena
