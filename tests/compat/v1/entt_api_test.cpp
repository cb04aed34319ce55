// A game written against the first release's prefab::entt.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/entt/family.hpp>
#include <prefab/entt/handles.hpp>
#include <prefab/entt/spawner.hpp>

namespace entt_v1 {
namespace {

// What is baked.
struct Weapon {
  int damage = 0;
  prefab::Entity owner;
};
struct Label {
  prefab::Text text;
  prefab::InlineList<prefab::Entity, 2> parts;
};
struct Mass {
  float tons = 0;
};
struct EditorOnly {};
struct Fired {
  int shots = 0;
};
struct Loaded {
  int shells = 0;
};

// What the game keeps.
struct Name {
  std::string text;
  std::vector<entt::entity> parts;
};
struct Kilos {
  float count = 0;
};
struct Report {
  int shells = 0;
  entt::entity source = entt::null;
};

prefab::Schema schema() {
  prefab::Schema types;
  types.component<Weapon>("Weapon").field("damage", &Weapon::damage).field("owner", &Weapon::owner);
  types.component<Label>("Label").field("text", &Label::text).field("parts", &Label::parts);
  types.component<Mass>("Mass").field("tons", &Mass::tons);
  types.component<EditorOnly>("EditorOnly");
  types.event<Fired>("Fired").field("shots", &Fired::shots);
  types.event<Loaded>("Loaded").field("shells", &Loaded::shells);
  return types;
}

struct EnttV1 : testing::Test {
  EnttV1() {
    prefab::Recorder commands{library.registry()};
    const prefab::Entity root = commands.reserve();
    const prefab::Entity left = commands.reserve();
    const prefab::Entity right = commands.reserve();
    commands.on(root).add(Label{library.registry().text("turret"), {left, right}}).add(Mass{2});
    commands.on(left).set_parent(root).add(EditorOnly{}).raise(Fired{3}).raise(Loaded{4});
    commands.on(right).set_parent(root).add(Weapon{.owner = root});
    commands.on(right).patch(&Weapon::damage, commands.parameter<int>("damage", 5));
    const std::vector<prefab::NamedBuffer> prefabs{{"Turret", std::move(commands).seal().value()}};
    const std::vector<std::byte> bytes = prefab::bake(prefabs).value();
    turret = library.load(bytes).value().prefabs()[0];
  }

  void hear_fired(const Fired& fired) { shots += fired.shots; }
  void hear_report(const Report& heard) { report = heard; }

  prefab::Library library{schema()};
  prefab::Prefab turret;
  int shots = 0;
  Report report;
};

TEST_F(EnttV1, APrefabArrivesInTheGamesOwnComponents) {
  entt::registry registry;
  entt::dispatcher dispatcher;
  dispatcher.sink<Fired>().connect<&EnttV1::hear_fired>(*this);
  dispatcher.sink<Report>().connect<&EnttV1::hear_report>(*this);
  prefab::EnttSpawner spawner{library.registry(), registry};
  spawner.components<Weapon>()
      .component<Name>("Label", &Name::text, &Name::parts)
      .component<Mass>([](const Mass& mass) { return Kilos{mass.tons * 1000}; })
      .hierarchy([](const prefab::EnttFamily& family) { return family; })
      .event<Fired>(dispatcher)
      .event<Loaded>(dispatcher, [](const Loaded& loaded, entt::entity source) {
        return Report{loaded.shells, source};
      });
  EXPECT_EQ(spawner.spawn(turret).error().code, prefab::ErrorCode::not_found);
  EXPECT_THROW(spawner.component<Kilos>("Label", &Kilos::count), prefab::Exception);
  spawner.ignore("EditorOnly");

  const prefab::Parameter<int> damage = turret.parameter<int>("damage").value();
  const entt::entity base = registry.create();
  std::array<prefab::EnttSpawner::Handle, 3> parts{};
  const prefab::EnttSpawner::Options options{
      .parent = base, .args = {damage(7)}, .entities = parts};
  const entt::entity root = spawner.spawn(turret, options).value();
  dispatcher.update();
  EXPECT_EQ(registry.get<Name>(root).text, "turret");
  EXPECT_THAT(registry.get<Name>(root).parts, testing::ElementsAre(parts[1], parts[2]));
  EXPECT_EQ(registry.get<Kilos>(root).count, 2000);
  const Weapon& weapon = registry.get<Weapon>(parts[2]);
  EXPECT_EQ(weapon.damage, 7);
  EXPECT_TRUE(prefab::to_entt(weapon.owner) == root && prefab::from_entt(root) == weapon.owner);
  EXPECT_TRUE(shots == 3 && report.shells == 4 && report.source == parts[1]);

  const auto family = [&](entt::entity entity) { return registry.get<prefab::EnttFamily>(entity); };
  EXPECT_TRUE(family(root).entity == root && family(root).parent == base);
  EXPECT_TRUE(family(root).first_child == parts[1] && family(root).last_child == parts[2]);
  EXPECT_EQ(family(root).child_count, 2U);
  EXPECT_TRUE(family(parts[1]).previous_sibling == entt::null);
  EXPECT_TRUE(family(parts[1]).next_sibling == parts[2]);

  std::array<entt::entity, 2> roots{};
  const std::vector<int> each{1, 2};
  spawner.spawn_many(turret, roots, {damage(each)}, base).value();
  EXPECT_EQ(registry.get<Weapon>(family(roots[1]).last_child).damage, 2);
}

enum class Wide : std::uint64_t {};

TEST_F(EnttV1, ARegistryMayHaveItsOwnHandlesAndKeepItsOwnHierarchy) {
  entt::basic_registry<Wide> registry;
  prefab::BasicEnttSpawner<entt::basic_registry<Wide>> spawner{library.registry(), registry};
  for (const char* name : {"Label", "Mass", "EditorOnly", "Fired", "Loaded"}) spawner.ignore(name);
  std::vector<Wide> order;
  spawner.components<Weapon>().hierarchy(
      [&](const prefab::BasicEnttFamily<Wide>& family) { order.push_back(family.entity); });
  const Wide root = spawner.spawn(turret).value();
  EXPECT_TRUE(prefab::to_entt<Wide>(registry.get<Weapon>(order.at(2)).owner) == root);
  EXPECT_TRUE(prefab::to_entt<Wide>({}) == entt::null);
}

}  // namespace
}  // namespace entt_v1
