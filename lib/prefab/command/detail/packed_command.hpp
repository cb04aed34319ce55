#pragma once

#include <cstddef>
#include <cstdint>

#include <prefab/command/command.hpp>
#include <prefab/core/detail/bytes.hpp>
#include <prefab/schema/handles.hpp>

namespace prefab::detail {

/// A `Command` as a buffer keeps it. For a `set` and a `name`, `number` is the size of `data`; for
/// a `call`, an index into `BufferData::calls`.
struct PackedCommand {
  explicit PackedCommand(Operation what) : operation(what), data(nullptr) {}

  Operation operation;
  bool borrowed = false;
  std::uint16_t offset = 0;
  std::uint32_t number = 0;
  const Type* type = nullptr;
  union {
    const std::byte* data;
    Entity entity;
    std::uint32_t from;
  };

  /// A `set` and an `extension` keep a pointer in this many bytes before their `data`.
  static constexpr std::size_t prefix_size = sizeof(Text);

  /// The type of the field that a `set` writes. Null if the component has no schema.
  const Type* part() const { return load<const Type*>(data - prefix_size); }
  Text extension_name() const { return load<Text>(data - prefix_size); }
};

}  // namespace prefab::detail
