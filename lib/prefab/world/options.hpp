#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <prefab/command/parameter.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/core/entity.hpp>

namespace prefab {

/// For `World::spawn` and `World::replay`.
struct SpawnOptions {
  /// The new entities that have no parent of their own become its last children. If it is dead,
  /// the call fails.
  Entity parent = detail::left_out<Entity>();
  /// A parameter that is left out takes its default.
  Arguments args{};
  /// If not empty, receives all the new entities by number: see `Prefab::find`. It needs room for
  /// `Buffer::entity_count` of them.
  std::span<Entity> entities = detail::left_out<std::span<Entity>>();
  /// Decides what its `$random` and `$pick` give. With none, it takes `World::next_seed`.
  std::optional<std::uint64_t> seed = detail::left_out<std::optional<std::uint64_t>>();
};

/// Where an entity came from: see `World::origin`.
struct Origin {
  /// What was spawned, of which a nested prefab is just a part. Null if it came from none.
  Prefab prefab{};
  /// The instance's first entity, which may have been destroyed since.
  Entity root{};
  /// `/` for the root, `/left/barrel` below it. Good until the next structural change or frame.
  std::string_view path{};
};

struct ReplayReport {
  /// The first entity that the buffer reserved, or null.
  Entity root;
  /// Commands whose entity or parent was dead, and sets that found nothing to write to.
  std::size_t skipped = 0;
  /// Parents that were refused, because an entity would have become its own ancestor.
  std::size_t cycles = 0;
};

}  // namespace prefab
