#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/world/world.hpp>

namespace prefab::review {

/// A prefab spawned into a world of its own, or replayed if it destroys or runs extensions. Of the
/// bundle only the names of entities are used: the hierarchy and all values are read back.
class DumpedInstance {
 public:
  struct Member {
    Entity entity;
    std::size_t depth;
  };
  /// What it does is the game's to say, so here it is only noted.
  struct ExtensionCall {
    std::string_view name;
    Entity entity;
    const Type* type;
    std::vector<std::byte> payload;
  };

  /// Throws `Exception` if the prefab or its arguments are refused.
  DumpedInstance(const Library& library, Prefab prefab, const Arguments& arguments);

  std::string_view path_of(Entity entity) const;

  World world;
  std::vector<Member> members;  ///< In pre-order.
  std::vector<ExtensionCall> extension_calls;

 private:
  void note_extensions(const Buffer& buffer);
  void visit(Entity root);

  std::vector<std::string> paths_;  ///< By entity index. Until it is visited, just the name.
  std::size_t letters_ = 0;
};

}  // namespace prefab::review
