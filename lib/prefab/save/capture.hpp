#pragma once

#include <prefab/command/buffer.hpp>
#include <prefab/core/entity.hpp>

namespace prefab {

class World;

struct CaptureOptions {
  /// A reference to an entity outside the tree, or to a dead one, becomes null and is no failure.
  bool null_outside_references = false;
};

/// A relative buffer that makes a copy of an entity and all below it, as they are now. Replay it to
/// clone them, or bake it. Children have the names of their origins, if they have any. The copies
/// are all enabled. An `Entity` inside a type with no schema is copied as it is.
Result<Buffer> capture(const World& world, Entity root, const CaptureOptions& options = {});

}  // namespace prefab
