#include <gmock/gmock.h>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/world/world.hpp>

#include "game_components.hpp"
#include "manual/game_folder.hpp"

namespace manual::cpp_api {

struct PhysicsBody {
  void* engine_object;
};

/// What the loading snippet reports, or nothing.
std::string load_game() {
  const auto report = [](const prefab::Error& error) { return error.message; };

  prefab::Library library{game::schema()};
  if (auto loaded = library.load("game.pfb"); !loaded) return report(loaded.error());

  return "";
}

class CppApi : public testing::Test {
 protected:
  CppApi() { library.load(GAME_BUNDLE).value(); }

  prefab::Library library{game::schema()};
};

TEST_F(CppApi, ALoadThatFailsGivesItsError) {
  const GameFolder folder{GAME_BUNDLE};
  EXPECT_EQ(load_game(), "");
  std::filesystem::remove("game.pfb");
  EXPECT_THAT(load_game(), testing::HasSubstr("game.pfb"));
}

TEST_F(CppApi, SpawnsTakeAParentAndArgumentsAndHandBackTheirEntities) {
  prefab::World world{library};
  const prefab::Prefab turret = library.find("Turret").value();  // Look up once, spawn often.
  const auto damage = turret.parameter<int>("damage").value();

  const prefab::Entity base = world.create();
  const prefab::Entity one = world.spawn(turret, {.parent = base, .args = {damage(7)}}).value();

  std::vector<prefab::Entity> roots(100);
  std::vector<int> each_damage(100, 3);
  world.spawn_many(turret, roots, {damage(each_damage)}, base).value();

  const std::uint32_t barrel = turret.find("barrel").value();
  std::vector<prefab::Entity> parts(turret.buffer()->entity_count());
  world.spawn(turret, {.entities = parts}).value();
  world.get<game::Transform>(parts[barrel]).position.z = 2;

  EXPECT_EQ(world.get<game::Weapon>(one).damage, 7);
  EXPECT_EQ(world.parent(one), base);
  EXPECT_EQ(world.get<game::Weapon>(roots.back()).damage, 3);
  EXPECT_EQ(world.parent(roots.back()), base);
  EXPECT_EQ(world.get<game::Transform>(world.get<game::Weapon>(parts[0]).muzzle).position.z, 2);
}

TEST_F(CppApi, ASeedOfItsOwnLeavesTheCounterAlone) {
  prefab::World world{library};
  const prefab::Prefab turret = library.find("Turret").value();
  world.set_next_seed(2026);
  world.spawn(turret, {.seed = 7}).value();
  EXPECT_EQ(world.next_seed(), 2026U);
}

TEST_F(CppApi, ARecordedHandleBecomesReal) {
  prefab::World world{library};
  const prefab::Prefab turret = library.find("Turret").value();
  const prefab::Entity base = world.create();
  prefab::Recorder commands{library.registry()};
  const prefab::Entity guard = commands.call(turret)[0];
  commands.on(base).add(game::Docked{guard});  // After the replay this holds the real handle.
  world.apply(commands).value();
  EXPECT_TRUE(world.has<game::Weapon>(world.get<game::Docked>(base).at));
}

TEST_F(CppApi, QueriesMatchByTheirTerms) {
  prefab::World world{library};
  world.spawn(library.find("Outpost").value()).value();

  auto ships = world.query<game::Health, const game::Transform,
                           prefab::Optional<const game::Shield>, prefab::Without<game::Docked>>();
  ships.each(
      [](game::Health& health, const game::Transform& transform, const game::Shield* shield) {
        if (shield == nullptr && transform.position.x < 0) health.current -= 1;
      });

  world.query<game::Transform>().each_span([](std::span<game::Transform> transforms) {
    for (game::Transform& transform : transforms) transform.position.y += 1;
  });

  EXPECT_EQ(ships.count(), 1U);
  ships.each([](const game::Health& raider, const game::Transform& transform, const game::Shield*) {
    EXPECT_EQ(raider.current, 119);
    EXPECT_EQ(transform.position.y, 1);
  });
}

TEST_F(CppApi, AQueryRecordsItsStructuralChanges) {
  prefab::World world{library};
  const prefab::Entity wreck = world.create(game::Health{.current = 0});
  const prefab::Entity whole = world.create(game::Health{});

  prefab::Recorder commands{world.registry()};
  world.query<const game::Health>().each([&](prefab::Entity entity, const game::Health& health) {
    if (health.current == 0) commands.on(entity).destroy();
  });
  world.apply(commands).value();

  EXPECT_FALSE(world.is_alive(wreck));
  EXPECT_TRUE(world.is_alive(whole));
}

TEST_F(CppApi, ValuesAreMadeAndReadAsTheTableSays) {
  const prefab::Registry& registry = library.registry();
  EXPECT_EQ(registry.text("hull").view(), prefab::text_literal<"hull">.view());
  EXPECT_STREQ(registry.asset("art/bolt.png").c_str(), "art/bolt.png");

  prefab::World world{library};
  const game::Loot loot{registry.list<game::Drop>({{registry.prefab("Crate"), 2}})};
  EXPECT_EQ(loot.drops[0].item.name(), "Crate");
  EXPECT_TRUE(world.spawn(loot.drops[0].item));

  const game::Market market{registry.map<std::uint32_t>({{"ore", 30}, {"fuel", 12}})};
  EXPECT_EQ(*market.prices.find("fuel"), 12U);

  game::Battery battery{.turrets = {world.create()}};
  EXPECT_TRUE(battery.turrets.push_back(world.create()));
  EXPECT_EQ(battery.turrets.size(), 2U);
}

TEST(CppApiSchema, AnOpaqueTypeIsAComponent) {
  prefab::Schema schema = game::schema();
  schema.opaque<PhysicsBody>();
  prefab::Library library{schema};

  prefab::World world{library};
  EXPECT_EQ(world.get<PhysicsBody>(world.create(PhysicsBody{&world})).engine_object, &world);
}

}  // namespace manual::cpp_api
