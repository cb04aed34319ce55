// Gives play2d's events their meaning in a world:
//
//   prefab::play2d::install(world, {.triggers = game::Layer::goal}).value();
//   world.events().raise(game::Move{.by = {3, 0}}, ball);
#pragma once

#include <functional>

#include <prefab/core/result.hpp>
#include <prefab/play2d/types.hpp>
#include <prefab/world/world.hpp>

namespace prefab::play2d {

struct Options {
  /// The layers that are trigger zones. All others are solid.
  Layers triggers{};
  /// Told, on the world's thread, what went wrong in an event: a `Spawn` that failed, a number that
  /// is not finite, a missing `refresh`. It may throw. Without it, that goes to standard error.
  std::function<void(const Error&)> on_error{};
};

/// Defines `Move`, `Spawn` and `PlaySound`, in place of any rules that they had; the world owns all
/// that this needs. Fails if the world's schema did not go through `bind_types`, or its `Layer` is
/// not flags. Not to be called while events are running.
Result<> install(World& world, Options options = {});

/// Tells the broad phase that an entity, or any below it, was placed, reshaped or spawned directly.
///
/// Only a subscriber to an event that is queued among `Move` events needs this: the broad phase is
/// brought up to date for each such batch, and follows `Move`, `Spawn` and all removals by itself.
/// If a `Move` crosses a collider for which the call was missing, `Options::on_error` hears of it.
void refresh(World& world, Entity entity);

/// The sum of the `Position` of an entity and of all above it. Zero for a dead entity.
Vec2 world_position(const World& world, Entity entity);

}  // namespace prefab::play2d
