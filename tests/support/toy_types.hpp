// A few small types for the tests of events, systems and managers.
#pragma once

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>

namespace prefab::toy {

struct Position {
  int x = 0;
};
/// The game's own struct for `Position`.
struct Spot {
  int x = 0;
};
struct Speed {
  int x = 0;
};
struct Frozen {};
struct Burning {
  int turns = 0;
};
struct Follow {
  Entity leader;
};

/// The one event that has a schema.
struct Hit {
  int damage = 0;
  int kind = 0;
};
struct Note {
  int number = 0;
};
struct Ping {};

inline Schema schema() {
  Schema schema;
  schema.component<Position>("Position").field("x", &Position::x);
  schema.bind<Spot>("Position", &Spot::x);
  schema.component<Speed>("Speed").field("x", &Speed::x);
  schema.component<Frozen>("Frozen");
  schema.component<Burning>("Burning", Storage::gapped).field("turns", &Burning::turns);
  schema.component<Follow>("Follow").field("leader", &Follow::leader);
  schema.event<Hit>("Hit").field("damage", &Hit::damage).field("kind", &Hit::kind);
  return schema;
}

/// A buffer that creates one entity with these components.
template <class... Components>
Buffer buffer_of(const Library& library, const Components&... components) {
  Recorder commands(library.registry());
  EntityRecorder entity = commands.on(commands.reserve());
  (entity.add(components), ...);
  return std::move(commands).seal().value();
}

}  // namespace prefab::toy
