#include <prefab/entt/spawner.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>

#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::specimen {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr entt::entity nobody = entt::null;

struct Aim {
  int untouched = 7;
  entt::entity at = entt::null;
};
struct Crew {
  std::vector<entt::entity> members;
  std::vector<std::int16_t> ranks;
};
struct Caption {
  std::string text;
};
struct Heard {
  std::string clip;
  entt::entity source;
  entt::entity listener;
};

class EnttSpawning : public testing::Test {
 protected:
  EnttSpawning() {
    spawner.components<Place, Health, Enemy, Collider, Badge>()
        .component<Aim>("Target", &Aim::at)
        .component<Crew>("Squad", &Crew::members, &Crew::ranks)
        .component<Sprite>(
            [](const Sprite& sprite) { return Caption{std::string(sprite.caption.view())}; })
        .ignore("Loot")
        .hierarchy([](const EnttFamily& family) { return family; })
        .event<Sound>(dispatcher, [](const Sound& sound, entt::entity source) {
          return Heard{std::string(sound.clip.view()), source, to_entt(sound.listener)};
        });
    dispatcher.sink<Heard>().connect<&EnttSpawning::hear>(*this);
  }

  void hear(const Heard& event) { heard.push_back(event); }
  void signal(entt::registry& /*registry*/, entt::entity entity) { on_signal(entity); }
  template <class Component>
  void on_construct(std::function<void(entt::entity)> listener) {
    on_signal = std::move(listener);
    registry.on_construct<Component>().template connect<&EnttSpawning::signal>(*this);
  }

  Prefab add(std::string_view name, const Buffer& buffer) {
    return library.add(name, buffer).value().prefabs()[0];
  }
  const EnttFamily& family(entt::entity entity) { return registry.get<EnttFamily>(entity); }
  std::size_t alive() { return registry.storage<entt::entity>().free_list(); }

  Library library{schema()};
  Prefab gun = add("Turret", turret(library.registry()));
  Prefab vessel = add("Ship", ship(library.registry()));
  Parameter<std::int32_t> health = gun.parameter<std::int32_t>("health").value();
  std::function<void(entt::entity)> on_signal;
  std::vector<Heard> heard;
  entt::registry registry;
  entt::dispatcher dispatcher;
  EnttSpawner spawner{library.registry(), registry};
};

TEST_F(EnttSpawning, ReferencesHierarchyAndConvertedComponentsArrive) {
  const entt::entity base = registry.create();
  std::array<entt::entity, 5> parts{};
  const entt::entity root = spawner.spawn(vessel, {.parent = base, .entities = parts}).value();
  const auto at = [&](std::string_view path) { return parts.at(vessel.find(path).value()); };

  EXPECT_THAT(family(root),
              testing::FieldsAre(root, base, at("left"), at("right"), nobody, nobody, 2));
  EXPECT_EQ(family(at("left")).next_sibling, at("right"));
  EXPECT_EQ(family(at("right")).previous_sibling, at("left"));
  EXPECT_THAT(registry.get<Aim>(at("left")), testing::FieldsAre(7, root));
  EXPECT_THAT(registry.get<Crew>(root),
              testing::FieldsAre(ElementsAre(at("left"), nobody), ElementsAre(4, 5)));
  EXPECT_EQ(to_entt(registry.get<Collider>(root).shape.tether.to), at("right/barrel"));
  EXPECT_EQ(registry.get<Caption>(root).text, "Größe");
  EXPECT_TRUE(registry.all_of<Enemy>(root));
  EXPECT_FALSE(registry.any_of<Loot>(root));
}

TEST_F(EnttSpawning, EachOfManyInstancesGetsItsOwnArgumentAndEntitiesInRecycledSlots) {
  std::vector<entt::entity> roots(300);
  registry.create(roots.begin(), roots.end());
  registry.destroy(roots.begin() + 1, roots.end());
  const entt::entity boss = roots[0];
  std::vector<std::int32_t> healths(roots.size());
  std::iota(healths.begin(), healths.end(), 0);

  spawner
      .spawn_many(gun, roots,
                  {health(healths), gun.parameter<Entity>("owner").value()(from_entt(boss))})
      .value();
  for (std::size_t index = 0; index < roots.size(); ++index) {
    EXPECT_EQ(registry.get<Health>(roots[index]).current, healths[index]);
    EXPECT_EQ(registry.get<Aim>(roots[index]).at, boss);
    EXPECT_EQ(registry.get<Aim>(family(roots[index]).first_child).at, roots[index]);
  }
}

TEST_F(EnttSpawning, EventsReachTheDispatcherPatchedAndInOrder) {
  std::array<entt::entity, 2> roots{};
  spawner.spawn_many(vessel, roots).value();
  EXPECT_TRUE(heard.empty());
  dispatcher.update();
  const auto launch = [&](entt::entity root) {
    return testing::FieldsAre("sfx/launch.ogg", root, family(family(root).first_child).first_child);
  };
  const auto sourceless = testing::FieldsAre("", nobody, nobody);
  EXPECT_THAT(heard, ElementsAre(launch(roots[0]), sourceless, launch(roots[1]), sourceless));
}

TEST_F(EnttSpawning, AConstructionSignalSeesPatchedValuesAndTheHierarchy) {
  std::vector<std::pair<entt::entity, entt::entity>> seen;
  on_construct<Aim>([&](entt::entity entity) {
    seen.emplace_back(registry.get<Aim>(entity).at, family(entity).parent);
  });
  const entt::entity root = spawner.spawn(gun).value();
  EXPECT_THAT(seen,
              testing::UnorderedElementsAre(std::pair(nobody, nobody), std::pair(root, root)));
}

TEST_F(EnttSpawning, ThePrefabsValueWinsOverOneThatASignalAdded) {
  on_construct<EnttFamily>([&](entt::entity entity) { registry.emplace<Health>(entity, 1, 1); });
  EXPECT_EQ(registry.get<Health>(spawner.spawn(gun).value()).current, 50);
}

TEST_F(EnttSpawning, ASignalMaySpawnAndDestroy) {
  std::vector<entt::entity> escorts(3);
  on_construct<Enemy>([&](entt::entity entity) {
    spawner.spawn_many(gun, escorts, {health(3)}).value();
    registry.destroy(family(entity).first_child);
  });
  std::array<entt::entity, 2> roots{};
  spawner.spawn_many(vessel, roots).value();
  EXPECT_EQ(alive(), 2U * (4 + 3 * 2));
  for (const auto [entity, aim] : registry.storage<Aim>().each())
    EXPECT_TRUE(registry.valid(entity));
  for (const auto [entity, one] : registry.storage<Health>().each())
    EXPECT_TRUE(registry.valid(entity));
  EXPECT_EQ(registry.get<Health>(escorts[2]).current, 3);
}

TEST_F(EnttSpawning, AHierarchyHookThatReturnsNothingGoesTopDown) {
  using Offspring = std::vector<entt::entity>;
  spawner.hierarchy([&](const EnttFamily& one) {
    registry.emplace<Offspring>(one.entity);
    if (one.parent != nobody) registry.get<Offspring>(one.parent).push_back(one.entity);
  });
  std::array<entt::entity, 5> parts{};
  const entt::entity root = spawner.spawn(vessel, {.entities = parts}).value();
  EXPECT_THAT(registry.get<Offspring>(root), ElementsAre(parts[1], parts[3]));
}

TEST_F(EnttSpawning, AnOwningGroupTakesComponentsThatCanOnlyBeMoved) {
  using Boxed = std::unique_ptr<std::int32_t>;
  spawner.component<Health>(
      [](const Health& one) { return std::make_unique<std::int32_t>(one.current); });
  const auto group = registry.group<Aim, Boxed>();
  std::array<entt::entity, 3> roots{};
  spawner.spawn_many(gun, roots, {health(std::vector{1, 2, 3})}).value();
  EXPECT_EQ(group.size(), 3U);
  EXPECT_EQ(*group.get<Boxed>(roots[2]), 3);
}

TEST_F(EnttSpawning, TwoTypesMayBecomeOneComponentAndAnEntityGetsItOnce) {
  spawner.component<Health>([](const Health&) { return Caption{"health"}; })
      .component<Collider>([](const Collider&) { return Caption{"collider"}; });
  const entt::entity root = spawner.spawn(gun).value();
  EXPECT_THAT(registry.get<Caption>(root).text, testing::AnyOf("health", "collider"));
  const entt::sparse_set& captions = registry.storage<Caption>();
  EXPECT_EQ(std::count(captions.begin(), captions.end(), root), 1);
}

TEST_F(EnttSpawning, AComponentWinsOverTheHierarchysOfTheSameType) {
  EnttSpawner own(library.registry(), registry);
  own.hierarchy([](const EnttFamily&) { return Caption{"family"}; })
      .component<Health>([](const Health&) { return Caption{"health"}; })
      .ignore("Target")
      .ignore("Collider");
  EXPECT_EQ(registry.get<Caption>(own.spawn(gun).value()).text, "health");
  EXPECT_EQ(registry.storage<Caption>().size(), 2U);
}

TEST_F(EnttSpawning, TheRegistryMayBeReplacedBetweenSpawns) {
  spawner.spawn(gun).value();
  registry = entt::registry{};
  EXPECT_EQ(registry.get<Health>(spawner.spawn(gun).value()).current, 50);
  EXPECT_EQ(registry.storage<EnttFamily>().size(), 2U);
}

TEST_F(EnttSpawning, SpareRoomForEntitiesIsLeftAsItIs) {
  const entt::entity other = registry.create();
  std::array parts{other, other, other};
  const entt::entity root = spawner.spawn(gun, {.entities = parts}).value();
  EXPECT_THAT(parts, ElementsAre(root, family(root).first_child, other));
}

TEST_F(EnttSpawning, AnExceptionUndoesTheWholeSpawn) {
  int left = 290;
  spawner.component<Health>([&](const Health& one) {
    if (--left == 0) throw std::runtime_error("enough");
    return one;
  });
  std::vector<entt::entity> roots(300);
  EXPECT_THROW((void)spawner.spawn_many(gun, roots), std::runtime_error);
  EXPECT_EQ(alive(), 0U);
}

TEST_F(EnttSpawning, AMistakeIsNamedAndCreatesNothing) {
  const entt::entity gone = registry.create();
  registry.destroy(gone);
  std::array<entt::entity, 1> too_few{};
  EXPECT_TRUE(fails_with(spawner.spawn(gun, {.parent = gone}), ErrorCode::dead_entity, "Turret"));
  EXPECT_TRUE(fails_with(spawner.spawn(gun, {.args = {health(501)}}), ErrorCode::invalid_argument,
                         "health"));
  EXPECT_TRUE(fails_with(spawner.spawn(gun, {.entities = too_few}), ErrorCode::invalid_argument,
                         "room for 1"));
  EXPECT_TRUE(fails_with(spawner.spawn(library.registry().prefab("Absent")), ErrorCode::not_found,
                         "Absent"));
  std::vector<entt::entity> too_many(600'000);
  EXPECT_TRUE(fails_with(spawner.spawn_many(gun, too_many), ErrorCode::limit, "1048575"));

  EnttSpawner bare(library.registry(), registry);
  EXPECT_TRUE(fails_with(bare.spawn(gun), ErrorCode::not_found, "hierarchy()"));
  bare.hierarchy([](const EnttFamily&) {});
  EXPECT_TRUE(fails_with(bare.spawn(gun), ErrorCode::not_found, "does not know Collider"));
  EXPECT_EQ(alive(), 0U);
}

TEST_F(EnttSpawning, MembersThatDoNotMatchAreReportedByField) {
  EXPECT_THAT(
      [&] { spawner.component<Aim>("Target", &Aim::untouched); },
      ThrowsMessage<Exception>(HasSubstr("the field 'entity' is entity, but its member is int")));
  EXPECT_THAT([&] { spawner.component<Crew>("Squad", &Crew::members); },
              ThrowsMessage<Exception>(HasSubstr("no member is given for the field 'ranks'")));
  EXPECT_THAT([&] { spawner.components<Sound>(); },
              ThrowsMessage<Exception>(HasSubstr("Sound is not a component")));
}

TEST_F(EnttSpawning, ASpawnTakesTheVersionThatIsLoadedNow) {
  const auto version = [&](std::int32_t max) {
    return seal(library.registry(),
                [&](Recorder& commands) { commands.on(commands.reserve()).add(Health{1, max}); })
        .value();
  };
  const Bundle first = library.add("Thing", version(1)).value();
  const Prefab thing = first.prefabs()[0];
  EXPECT_EQ(registry.get<Health>(spawner.spawn(thing).value()).max, 1);
  library.add("Thing", version(2), {.replaces = first}).value();
  EXPECT_EQ(registry.get<Health>(spawner.spawn(thing).value()).max, 2);
}

TEST_F(EnttSpawning, ARegistryWithWideHandlesWorksToo) {
  enum class Wide : std::uint64_t {};
  entt::basic_registry<Wide> wide;
  wide.destroy(wide.create());
  BasicEnttSpawner own(library.registry(), wide);
  own.components<Target>().ignore("Health").ignore("Collider").hierarchy([](const auto&) {});
  std::array<Wide, 2> parts{};
  const Wide root = own.spawn(gun, {.entities = parts}).value();
  EXPECT_EQ(to_entt<Wide>(wide.get<Target>(parts[1]).entity), root);
  EXPECT_TRUE(to_entt<Wide>(wide.get<Target>(root).entity) == entt::null);
}

}  // namespace
}  // namespace prefab::specimen
