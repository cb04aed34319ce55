#pragma once

#include <prefab/world/detail/buffer_runner.hpp>
#include <prefab/world/detail/singletons.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

/// What a `World` holds, out of sight of the code that includes its header.
struct WorldState {
  WorldState(const Registry& registry, Dispatcher& events)
      : structure(registry, events), runner(registry, structure) {}

  Structure structure;
  BufferRunner runner;
  Singletons singletons;
};

}  // namespace prefab::detail
