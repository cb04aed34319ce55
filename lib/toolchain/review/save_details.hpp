#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/bundle/library.hpp>

namespace prefab::review {

/// What a save holds beside the components, the hierarchy and the events of its world. It points
/// into the library. Entities, also those in values, go by their numbers in the prefab `World`.
struct SaveDetails {
  struct Item {
    const Type* type;
    const std::byte* bytes;
    Entity source;  ///< Of an event, if it has one.
  };

  std::vector<Item> singletons;  ///< By name.
  std::vector<Item> next_events;
  std::vector<std::uint32_t> disabled;  ///< Those that were disabled by themselves.

  bool empty() const { return singletons.empty() && next_events.empty() && disabled.empty(); }
};

/// Empty unless `prefab` is the world of a save. Throws `Exception` if the save is damaged.
SaveDetails read_save_details(const Library& library, Prefab prefab);

}  // namespace prefab::review
