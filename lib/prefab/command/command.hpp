#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <prefab/core/entity.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

class Buffer;

/// Each comment names the members of `Command` that the operation uses. "The entity" is the one
/// that was bound last. These numbers are written into bundles: add only at the end.
enum class Operation : std::uint8_t {
  reserve,          ///< Creates `number` more relative entities.
  bind,             ///< Makes `entity` the entity.
  name,             ///< Gives the entity a `name`, for `Buffer::find`.
  add,              ///< Adds or overwrites the component `type` with `value`.
  set,              ///< Writes `value`, a `part`, at `offset` in the component `type`.
  remove,           ///< Removes the component `type`.
  destroy,          ///< Destroys the entity and all below it.
  set_parent,       ///< Makes the entity the last child of `entity`, or with null a root.
  patch_entity,     ///< Turns the relative handle at `offset` in the last value into the real one.
  patch_parameter,  ///< Copies the `part` at `from` in argument `number` to `offset` in that value.
  raise,            ///< Queues `value`, an event `type`; its source is the entity, or null.
  extension,        ///< Calls the handler `name` with the entity and `value`, a `type`.
  argument,         ///< Gives `value`, a `type`, to parameter `number` of the next call.
  call,             ///< Runs `callee` on the entities from `number` on, under the parent `entity`.
  // The wide commands of a flat buffer, which follow its one `reserve`:
  append,       ///< Gives `number` entities one set of components, from column blocks.
  link,         ///< Gives `number` entities their parents.
  patch_table,  ///< Applies `number` entity and parameter patches.
  raise_all,    ///< Queues `number` events.
};

/// One step of a buffer. What it points at lives as long as the buffer, unless it is `borrowed`.
/// A `value` may not be aligned for its type: copy it out as bytes.
struct Command {
  Operation operation = Operation::reserve;
  Entity entity;
  const Type* type = nullptr;
  const Type* part = nullptr;  ///< Null in a `set` on a component that has no schema.
  std::span<const std::byte> value;
  bool borrowed = false;
  std::uint32_t number = 0;
  std::uint32_t offset = 0;
  std::uint32_t from = 0;
  std::string_view name;
  const Buffer* callee = nullptr;
};

}  // namespace prefab
