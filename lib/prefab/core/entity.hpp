#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <typeindex>  // The lightest header that declares std::hash.

namespace prefab {

/// Names one entity of one world. It stays safe to hold after the entity is destroyed: the slot's
/// next owner has another generation. All-zero bytes are the null entity.
struct Entity {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  /// True unless null. Ask the world whether it is alive.
  constexpr explicit operator bool() const { return index != 0 || generation != 0; }
  friend constexpr auto operator<=>(Entity, Entity) = default;
};

/// Prints `null`, `7v1` for index 7 in its first generation, or `@2` for a relative handle.
std::ostream& operator<<(std::ostream& out, Entity entity);

namespace detail {
/// A slot that is freed at this generation is retired, so that no handle can come back to life. The
/// generations above it are *stamps*: each tells which recording a relative handle belongs to.
inline constexpr std::uint32_t last_generation = 0x7FFF'FFFF;
/// The stamp of a handle that names an entity by its number alone, as those in a bundle do.
inline constexpr std::uint32_t relative_generation = 0xFFFF'FFFF;

constexpr Entity relative_entity(std::uint32_t index) { return {index, relative_generation}; }
}  // namespace detail

/// True for a handle from `Recorder::reserve`, which stands for an entity that each replay creates.
/// It is never alive in any world, and its `index` is its place among the buffer's entities.
constexpr bool is_relative(Entity entity) { return entity.generation > detail::last_generation; }

}  // namespace prefab

template <>
struct std::hash<prefab::Entity> {
  std::size_t operator()(prefab::Entity entity) const noexcept {
    // With 32 bits, the generation goes into the bits that few indices reach.
    constexpr unsigned shift = sizeof(std::size_t) < 8 ? 24 : 32;
    return (std::size_t{entity.generation} << shift) ^ entity.index;
  }
};
