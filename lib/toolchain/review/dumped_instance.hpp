#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <prefab/world/world.hpp>
#include <set>
#include <toolchain/review/save_details.hpp>

namespace prefab::review {

/// A prefab spawned into an empty world, or replayed if it destroys or runs extensions. Of the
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

  explicit DumpedInstance(const Library& library);

  /// Takes the place of the last one.
  /// Throws `Exception` if the prefab or its arguments are refused.
  void spawn(Prefab prefab, const Arguments& arguments, std::uint64_t seed);

  std::string_view path_of(Entity entity) const;
  /// The one that an entity of `saved` stands for.
  Entity spawned_for(Entity numbered) const {
    return numbered ? entities_[numbered.index] : numbered;
  }
  bool is_disabled(Entity entity) const { return disabled_.contains(entity.index); }
  /// Calls `visit(type, source, payload)` for each event that it has queued.
  template <class Visit>
  void for_each_event(const Visit& visit) {
    dispatcher_of(world->events()).this_frame.each([&](const prefab::detail::QueuedEvent& event) {
      visit(*event_types_.at(event.key()), event.source, event.payload());
    });
  }

  std::unique_ptr<World> world;
  std::vector<Member> members;  ///< In pre-order.
  std::vector<ExtensionCall> extension_calls;
  SaveDetails saved;

 private:
  void note_extensions(const Buffer& buffer);
  void visit(Entity root);

  const Library& library_;
  std::size_t spawn_count_ = 0;
  std::unordered_map<prefab::detail::TypeKey, const Type*> event_types_;
  std::vector<std::string> paths_;  ///< By entity index. Until it is visited, just the name.
  std::size_t letters_ = 0;
  std::vector<Entity> entities_;      ///< By number.
  std::set<std::uint32_t> disabled_;  ///< Entities' indices.
};

}  // namespace prefab::review
