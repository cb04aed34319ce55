// The C++ side of play2d.yaml. A game's generated header has structs of the same names, typed with
// its own layers. After `bind_types` the two sets are interchangeable, in worlds and in events.
#pragma once

#include <cstdint>
#include <type_traits>

#include <prefab/core/entity.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/schema.hpp>
#include <prefab/schema/values.hpp>

namespace prefab::play2d {

/// A set of the game's `Layer` flags.
struct Layers {
  constexpr Layers() = default;
  template <class Flags>
    requires std::is_enum_v<Flags>
  constexpr Layers(Flags flags) : bits(static_cast<std::uint32_t>(flags)) {}
  friend bool operator==(Layers, Layers) = default;

  std::uint32_t bits = 0;
};

enum class Response : std::int32_t { stop, slide, bounce };

struct Box {
  Vec2 size{};
};

struct Circle {
  float radius = 0;
};

/// Centred on its entity. Null is a point.
struct Shape {
  enum class Case : std::uint32_t { null, box, circle };

  constexpr Shape() : box() {}
  constexpr Shape(Box value) : which(Case::box), box(value) {}
  constexpr Shape(Circle value) : which(Case::circle), circle(value) {}

  Case which = Case::null;
  union {
    Box box;
    Circle circle;
  };
};

/// Relative to the parent. An entity without one lies where its parent does.
struct Position {
  Vec2 at{};
};

/// A `Move` that meets a solid stops, slides or reflects this too. It moves nothing by itself.
struct Velocity {
  Vec2 per_second{};
};

struct Collider {
  Shape shape{};
  Layers layer{};  ///< With none, nothing meets it.
  Layers hits{};   ///< What it meets when it moves.
  Response response = Response::stop;
};

struct Renderer {
  Shape shape{};
  Color color{};
  Asset image{};
  std::int32_t layer = 0;  ///< One of the game's `DrawLayer` values; higher is nearer.
  std::int32_t order = 0;  ///< The same within a layer.
  bool visible = true;
};

struct Camera {
  Vec2 size{1, 1};  ///< How much of the world it sees, around its own position.
  bool active = true;
};

/// Sweeps its source through the colliders that it hits. Dropped if that is dead or disabled.
struct Move {
  Vec2 by{};
  Vec2 to{};  ///< Filled in for subscribers: the `Position` that the source ended at.
};

/// The source's `Move` met a solid collider.
struct Hit {
  Entity other{};
  Vec2 at{};      ///< Where the source's centre was then, in the world.
  Vec2 normal{};  ///< Of length 1, from `other` towards the source.
};

/// The source's `Move` went into, within or out of a collider on a trigger layer.
struct Trigger {
  Entity zone{};
  bool entered = false;  ///< The `Move` began outside the zone.
};

// These three tell, at the end of each frame's events, who is in which zone. The source is the
// visitor. They need no schema, and are delivered even if the visitor or the zone has died.

struct EnteredZone {
  Entity zone{};
};
/// In each later frame that ends with the source inside.
struct StayedInZone {
  Entity zone{};
};
/// Once for each `EnteredZone`, whatever ended the visit.
struct LeftZone {
  Entity zone{};
};

/// Spawns a prefab as a root. Dropped if it has a source and that is dead.
struct Spawn {
  PrefabRef prefab{};
  Vec2 offset{};  ///< This and the source's place in the world are added to the root's `Position`.
  Entity spawned{};  ///< Filled in for subscribers; null after a failure.
};

// <windows.h> turns this name into one of two others, in those files that include it.
#pragma push_macro("PlaySound")
#undef PlaySound
/// For the game to play. It is delivered even if its source has died.
struct PlaySound {
  Asset clip{};
  float volume = 1;
};
#if defined(_WIN32) || defined(WINAPI)
using PlaySoundA = PlaySound;
using PlaySoundW = PlaySound;
#endif
#pragma pop_macro("PlaySound")

/// Lets the types above stand for those of play2d.yaml, which `schema` must hold:
///
///   prefab::Library library{prefab::play2d::bind_types(game::schema())};
[[nodiscard]] Schema bind_types(Schema schema);

}  // namespace prefab::play2d
