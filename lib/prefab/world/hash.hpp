#pragma once

#include <cstdint>

namespace prefab {

class World;

/// A hash of the entities' handles, their hierarchy and their components' values, for checking that
/// two runs agree. Strings, lists, maps and prefabs count by content, and padding does not count,
/// but a type with no schema is hashed as its bytes, and under the name that the compiler gives it.
/// Singletons and queued events are left out. The value is the same on every platform, and
/// may change between releases.
std::uint64_t world_hash(const World& world);

}  // namespace prefab
