// How managers and their objects are known on other threads.
#pragma once

#include <compare>
#include <cstdint>

#include <prefab/core/entity.hpp>

namespace prefab {

/// Names one manager of one controller.
enum class ManagerId : std::uint32_t { none };

/// An object of some manager. Only that manager's world knows the `entity`.
struct RemoteEntity {
  ManagerId manager = ManagerId::none;
  Entity entity{};

  friend constexpr auto operator<=>(RemoteEntity, RemoteEntity) = default;
};

/// Published in a world that has just spawned a mirror, with the mirror as its source.
struct Mirrored {
  RemoteEntity original;
};

/// The last mail that a manager gets. Its world is still whole, and its thread still runs.
struct Shutdown {};

}  // namespace prefab
