// For game code in a shared library that is unloaded while its world lives on.
#pragma once

namespace prefab {

class World;

/// Points every text in the world's components, origins and queued events at the registry's own
/// copy. A `text_literal`, such as a string's default in `T{}`, lies in the code that names it, so
/// call this before that code is unloaded. It cannot see into a type that has no schema.
void copy_literals(World& world);

}  // namespace prefab
