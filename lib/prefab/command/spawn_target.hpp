// What another ECS implements, so that a `Spawner` can spawn prefabs into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/core/entity.hpp>
#include <prefab/core/result.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

/// What a spawn is about to make.
struct SpawnSummary {
  std::span<const Type* const> types;  ///< Its components and events, each once.
  std::size_t entity_count;            ///< Of all its instances together.
  bool has_hierarchy;                  ///< Whether any entity will have a parent.
};

/// One value for each of some entities, with references and arguments patched. Copy them out as
/// bytes: they may not be aligned, and they last only for the call.
struct ValueBatch {
  const Type& type;
  std::span<const Entity> entities;
  const std::byte* first;
  std::size_t stride;  ///< Zero if all the entities get the same value.

  const std::byte* operator[](std::size_t index) const { return first + index * stride; }
};

/// The place in the hierarchy of each of some entities. The spans are of one length, and hold null
/// where there is no such relative. A root has the spawn's parent, and no siblings.
struct FamilyBatch {
  std::span<const Entity> entities;
  std::span<const Entity> parents;
  std::span<const Entity> first_children;
  std::span<const Entity> last_children;
  std::span<const Entity> previous_siblings;
  std::span<const Entity> next_siblings;
  std::uint32_t child_count;  ///< Of each.
};

/// A spawn calls `check`. Then, for some instances at a time, it calls `create` for all their
/// entities, `link` and `add`. Last it calls `raise`. Each of these may start another spawn.
///
/// Here an `Entity` is 8 bytes of the target's own choosing, which are written into `entity` fields
/// and never looked at. Only null must be all zeros, and no `generation` may be all ones.
/// One of 2^31 or more is refused as an argument if a recorder has used it for relative handles.
class SpawnTarget {
 public:
  virtual ~SpawnTarget() = default;

  /// May refuse the spawn before anything is created.
  virtual Result<> check(const SpawnSummary& spawn) = 0;
  /// Fills the span with new entities.
  virtual void create(std::span<Entity> entities) = 0;
  /// Called for every entity: parents before their children, and siblings in their order.
  virtual void link(const FamilyBatch& families) = 0;
  virtual void add(const ValueBatch& components) = 0;
  /// Called for each event in turn, instance by instance. Its source may be null.
  virtual void raise(const Type& type, Entity source, const std::byte* event) = 0;
  /// Undoes a spawn that an exception has cut short. Some of the entities may be null.
  virtual void destroy(std::span<const Entity> entities) noexcept = 0;
};

}  // namespace prefab
