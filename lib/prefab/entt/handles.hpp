// An `entity` field takes 8 bytes. In what is spawned into EnTT, they hold one of EnTT's handles.
#pragma once

#include <bit>
#include <cstdint>
#include <entt/entity/entity.hpp>

#include <prefab/core/entity.hpp>

namespace prefab {

/// The handle in an `entity` field. A null field gives `entt::null`.
template <class Handle = entt::entity>
constexpr Handle to_entt(Entity field) {
  using Bits = typename entt::entt_traits<Handle>::entity_type;
  return static_cast<Handle>(static_cast<Bits>(std::bit_cast<std::uint64_t>(field) - 1));
}

/// The inverse, for an argument or to write to such a field.
template <class Handle>
constexpr Entity from_entt(Handle handle) {
  using Bits = typename entt::entt_traits<Handle>::entity_type;
  // EnTT's null is all ones, which this takes to our all zeros.
  return std::bit_cast<Entity>(std::uint64_t{static_cast<Bits>(entt::to_integral(handle) + 1)});
}

}  // namespace prefab
