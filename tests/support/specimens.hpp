// A schema that has every kind of type, and prefabs that have every kind of command.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/schema.hpp>
#include <prefab/schema/values.hpp>

namespace prefab::specimen {

enum class Faction : std::uint8_t { neutral, player, pirate = 7 };
enum class Layer : std::uint16_t { ship = 1, wall = 4 };

struct Circle {
  float radius = 1;
};
struct Tether {
  Entity to;
  Text label;
};
struct Shape {
  std::uint32_t tag = 0;
  union {
    Circle circle{};
    Tether tether;
  };
};
struct Drop {
  PrefabRef item;
  std::uint16_t count = 1;
};
struct Branch {
  List<Branch> branches;
};

struct Place {
  Vec3 position;
};
struct Health {
  std::int32_t current = 100;
  std::int32_t max = 100;
};
struct Enemy {};
struct Target {
  Entity entity;
};
struct Badge {
  bool shown = false;
  double weight = 0;
  Faction faction = Faction::neutral;
  Layer layers{};
};
struct Collider {
  Shape shape;
};
struct Squad {
  InlineList<Entity, 3> members;
  std::array<std::int16_t, 2> ranks{};
};
struct Sprite {
  Asset image;
  Text caption;
};
struct Loot {
  List<Drop> drops;
  Map<std::int32_t> prices;
  Branch tree;
};
struct Sound {
  Asset clip;
  Entity listener;
  float volume = 1;
};
struct Secret {
  Entity hidden;
};

inline Schema schema() {
  Schema schema;
  schema.enumeration<Faction>("Faction")
      .value("neutral", Faction::neutral)
      .value("player", Faction::player)
      .value("pirate", Faction::pirate);
  schema.flags<Layer>("Layer").value("ship", Layer::ship).value("wall", Layer::wall);
  schema.structure<Circle>("Circle").field("radius", &Circle::radius, {.min = 0});
  schema.structure<Tether>("Tether").field("to", &Tether::to).field("label", &Tether::label);
  schema.variant<Shape>("Shape")
      .alternative("circle", "Circle")
      .alternative("tether", "Tether")
      .alternative("point");
  schema.structure<Drop>("Drop")
      .field("item", &Drop::item)
      .field("count", &Drop::count, {.min = 1});
  schema.structure<Branch>("Branch").field("branches", &Branch::branches);
  schema.component<Place>("Place").field("position", &Place::position);
  schema.component<Health>("Health")
      .field("current", &Health::current, {.min = 0})
      .field("max", &Health::max);
  schema.component<Enemy>("Enemy");
  schema.component<Target>("Target", Storage::gapped).field("entity", &Target::entity);
  schema.component<Badge>("Badge")
      .field("shown", &Badge::shown)
      .field("weight", &Badge::weight)
      .field("faction", &Badge::faction)
      .field("layers", &Badge::layers);
  schema.component<Collider>("Collider").field("shape", &Collider::shape);
  schema.component<Squad>("Squad").field("members", &Squad::members).field("ranks", &Squad::ranks);
  schema.component<Sprite>("Sprite")
      .field("image", &Sprite::image)
      .field("caption", &Sprite::caption);
  schema.component<Loot>("Loot")
      .field("drops", &Loot::drops)
      .field("prices", &Loot::prices, {.max = 1000})
      .field("tree", &Loot::tree);
  schema.event<Sound>("Sound")
      .field("clip", &Sound::clip)
      .field("listener", &Sound::listener)
      .field("volume", &Sound::volume, {.min = 0, .max = 1});
  schema.opaque<Secret>();
  return schema;
}

inline Collider circle(float radius) { return {{.tag = 1, .circle = {radius}}}; }
inline Collider tether(Entity to, Text label = {}) { return {{.tag = 2, .tether = {to, label}}}; }

/// The buffer that `record(commands)` records, or its first mistake.
template <class Record>
Result<Buffer> seal(const Registry& registry, const Record& record) {
  Recorder commands(registry);
  record(commands);
  return std::move(commands).seal();
}

/// A root with the parameters `health` and `owner`, and a child `barrel`.
inline Buffer turret(const Registry& registry) {
  Recorder commands(registry);
  const auto health = commands.parameter<std::int32_t>("health", 50, {.max = 500});
  const auto owner = commands.parameter<Entity>("owner");
  const Entity root = commands.reserve();
  commands.on(root).add(Health{}).patch(&Health::current, health);
  commands.on(root).add(Target{}).patch(&Target::entity, owner);
  commands.on(commands.reserve()).name("barrel").set_parent(root).add(Target{root}).add(circle(2));
  return std::move(commands).seal().value();
}

/// A root with the parameter `armor`, and the turrets `left` and `right`.
inline Buffer ship(const Registry& registry) {
  const Buffer gun = turret(registry);
  const auto health = gun.parameter<std::int32_t>("health").value();
  const auto owner = gun.parameter<Entity>("owner").value();
  Recorder commands(registry);
  const auto armor = commands.parameter<std::int32_t>("armor", 80);
  const Entity root = commands.reserve();
  const EntityRange left = commands.call(gun, {.parent = root, .args = {health(7), owner(root)}});
  const EntityRange right = commands.call(gun, {.parent = root, .forwards = {health.from(armor)}});
  commands.on(left[0]).name("left").set(&Health::max, 9);
  commands.on(right[0]).name("right").remove<Target>();
  commands.on(root)
      .add(Enemy{})
      .add(Place{{1, 2, 3}})
      .add(Badge{true, 0.5, Faction::pirate, Layer::wall})
      .add(tether(right[1], registry.text("rope")))
      .add(Squad{{left[0], Entity{}}, {4, 5}})
      .add(Sprite{registry.asset("art/ship.png"), text_literal<"Größe">})
      .add(Loot{registry.list({Drop{registry.prefab("Turret"), 2}}),
                registry.map<std::int32_t>({{"ore", 3}, {"gem", 900}}),
                {registry.list({Branch{registry.list({Branch{}})}, Branch{}})}})
      .raise(Sound{registry.asset("sfx/launch.ogg"), left[1]});
  commands.raise(Sound{.volume = 0.5F});
  return std::move(commands).seal().value();
}

/// It destroys and runs the extension `announce`, so it can be replayed but not spawned.
inline Buffer scuttle(const Registry& registry) {
  Recorder commands(registry);
  const EntityRange wreck = commands.call(turret(registry));
  commands.on(wreck[0]).extension("announce", Target{wreck[0]});
  commands.on(wreck[1]).destroy();
  return std::move(commands).seal().value();
}

inline std::vector<NamedBuffer> prefabs(const Registry& registry) {
  return {{"Turret", turret(registry)}, {"Ship", ship(registry)}, {"Scuttle", scuttle(registry)}};
}

}  // namespace prefab::specimen
