#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/command/spawner.hpp>
#include <prefab/entt/spawner.hpp>

#include "game_components.hpp"
#include "manual/game_folder.hpp"

// A namespace called entt would hide EnTT's.
namespace manual::entt_page {

struct Name {
  std::string text;
};
struct Parent {
  entt::entity entity;
};

TEST(EnttPage, TurretsArriveWithTheirArgumentsReferencesAndParents) {
  const GameFolder folder{GAME_BUNDLE};
  std::array<entt::entity, 2> roots{};
  const std::vector<int> each_damage{1, 2};

  prefab::Library library{game::schema()};
  library.load("game.pfb").value();

  entt::registry registry;
  entt::dispatcher dispatcher;
  prefab::EnttSpawner spawner{library.registry(), registry};
  spawner.components<game::Transform, game::Weapon>()
      .component<Name>("Label", &Name::text)
      .hierarchy([](const prefab::EnttFamily& family) { return Parent{family.parent}; })
      .event<game::PlaySound>(dispatcher);

  const prefab::Prefab turret = library.find("Turret").value();
  const auto damage = turret.parameter<int>("damage").value();
  const entt::entity one = spawner.spawn(turret, {.args = {damage(7)}}).value();
  spawner.spawn_many(turret, roots, {damage(each_damage)}).value();

  const entt::entity barrel = prefab::to_entt(registry.get<game::Weapon>(one).muzzle);
  EXPECT_EQ(registry.get<Name>(barrel).text, "barrel");
  EXPECT_EQ(registry.get<Parent>(barrel).entity, one);
  EXPECT_EQ(registry.get<game::Weapon>(one).damage, 7);
  EXPECT_EQ(registry.get<game::Weapon>(roots[1]).damage, 2);
  EXPECT_THAT(spawner.spawn(library.find("Crate").value()).error().message,
              testing::HasSubstr("the spawner does not know"));
}

struct Children {
  std::vector<entt::entity> list;
};
struct Sound {
  std::string clip;
  entt::entity source;
};

void note(std::vector<Sound>& heard, const Sound& sound) { heard.push_back(sound); }

TEST(EnttPage, HooksKeepTheParentsChildrenAndTheEventsSource) {
  prefab::Library library{game::schema()};
  library.load(GAME_BUNDLE).value();
  entt::registry registry;
  entt::dispatcher dispatcher;
  prefab::EnttSpawner spawner{library.registry(), registry};
  for (const prefab::Type* type : library.registry().types()) spawner.ignore(type->name);

  spawner.hierarchy([&](const prefab::EnttFamily& family) {
    if (family.parent == entt::null) return;
    registry.get_or_emplace<Children>(family.parent).list.push_back(family.entity);
  });
  spawner.event<game::PlaySound>(dispatcher, [](const game::PlaySound& sound, entt::entity source) {
    return Sound{std::string(sound.clip.view()), source};
  });

  std::vector<Sound> heard;
  dispatcher.sink<Sound>().connect<&note>(heard);
  const entt::entity fleet = registry.create();
  const entt::entity ship =
      spawner.spawn(library.find("Frigate").value(), {.parent = fleet}).value();
  dispatcher.update();
  EXPECT_THAT(registry.get<Children>(fleet).list, testing::ElementsAre(ship));
  EXPECT_EQ(registry.get<Children>(ship).list.size(), 2U);
  EXPECT_THAT(heard, testing::ElementsAre(testing::FieldsAre("sfx/launch.ogg", ship)));
}

/// The least ECS: for each entity, a line that says what it was given.
using Lines = std::vector<std::string>;

class MyTarget final : public prefab::SpawnTarget {
 public:
  explicit MyTarget(Lines& lines) : lines_(lines) {}

  prefab::Result<> check(const prefab::SpawnSummary& /*spawn*/) override { return {}; }
  void create(std::span<prefab::Entity> entities) override {
    for (prefab::Entity& entity : entities) {
      entity = {static_cast<std::uint32_t>(lines_.size()), 1};
      lines_.emplace_back();
    }
  }
  void link(const prefab::FamilyBatch& families) override {
    for (std::size_t index = 0; index < families.entities.size(); ++index) {
      lines_[families.entities[index].index] = families.parents[index] ? "child" : "root";
    }
  }
  void add(const prefab::ValueBatch& components) override {
    for (const prefab::Entity entity : components.entities) {
      lines_[entity.index] += " " + components.type.name;
    }
  }
  void raise(const prefab::Type& type, prefab::Entity source, const std::byte* /*event*/) override {
    lines_[source.index] += " raised " + type.name;
  }
  void destroy(std::span<const prefab::Entity> entities) noexcept override {
    for (const prefab::Entity entity : entities) {
      if (entity) lines_[entity.index].clear();
    }
  }

 private:
  Lines& lines_;
};

TEST(EnttPage, AnotherEcsGetsTheEntitiesTheirPlacesAndTheirComponents) {
  prefab::Library library{game::schema()};
  library.load(GAME_BUNDLE).value();
  Lines my_ecs;

  MyTarget target{my_ecs};
  prefab::Spawner spawner{library.registry()};
  prefab::Entity root;
  spawner.spawn(target, library.find("Turret").value(), {&root, 1}).value();

  EXPECT_THAT(my_ecs, testing::ElementsAre("root Label Transform Weapon", "child Label Transform"));
  EXPECT_EQ(root, (prefab::Entity{0, 1}));
}

}  // namespace manual::entt_page
