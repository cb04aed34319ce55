// A few types declared in C++, and a prefab of them built in code, for tests of the runtime.
#pragma once

#include <cstdint>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>

namespace arena {

struct Position {
  prefab::Vec3 at;
};
struct Health {
  std::int32_t current = 100;
  std::int32_t max = 100;
};
struct Target {
  prefab::Entity entity;
};
struct Squad {
  prefab::InlineList<prefab::Entity, 3> members;
};
struct Enemy {};
struct Stunned {
  float seconds = 0;
  prefab::Entity by;
};
struct Label {
  prefab::Text text;
};
struct alignas(32) Wide {
  double lanes[4];
  prefab::Entity owner;
};
struct Alert {
  prefab::Entity about;
  std::int32_t level = 0;
};

inline prefab::Schema schema() {
  prefab::Schema schema;
  schema.component<Position>("Position").field("at", &Position::at);
  schema.component<Health>("Health")
      .field("current", &Health::current, {.min = 0})
      .field("max", &Health::max);
  schema.component<Target>("Target").field("entity", &Target::entity);
  schema.component<Squad>("Squad").field("members", &Squad::members);
  schema.component<Enemy>("Enemy");
  schema.component<Stunned>("Stunned", prefab::Storage::gapped)
      .field("seconds", &Stunned::seconds)
      .field("by", &Stunned::by);
  schema.component<Label>("Label").field("text", &Label::text);
  schema.event<Alert>("Alert").field("about", &Alert::about).field("level", &Alert::level);
  schema.opaque<Wide>();
  return schema;
}

/// A root with `$health`, and two guns that point at it; the second is stunned by the first.
inline prefab::Buffer ship(const prefab::Registry& registry) {
  prefab::Recorder commands(registry);
  const auto health = commands.parameter<std::int32_t>("health", 50);
  const prefab::EntityRange parts = commands.reserve(3);
  commands.on(parts[0]).add(Health{}).patch(&Health::current, health).add(Enemy{});
  commands.on(parts[0]).add(Squad{{parts[1], parts[2]}}).add(Label{registry.text("ship")});
  commands.on(parts[0]).raise(Alert{parts[2]}).patch(&Alert::level, health);
  commands.on(parts[1]).name("left").set_parent(parts[0]).add(Target{parts[0]});
  commands.on(parts[2])
      .name("right")
      .set_parent(parts[0])
      .add(Target{parts[0]})
      .add(Stunned{2, parts[1]});
  return std::move(commands).seal().value();
}

}  // namespace arena
