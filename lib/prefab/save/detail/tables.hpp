// A save is a bundle, so it has a bundle's checks, migration and tools. It has two prefabs:
//
//   World     flat. Entity 0 is the parent of every tree. Then come the live entities, in the order
//             of their rows, and one for each dead handle that something holds. Its events are
//             those of this frame.
//   details   commands, which are read and never replayed. Its first entities stand for World's.
//             It raises the next frame's events, calls a prefab's old version for each instance,
//             with its arguments, and has extensions that carry singletons and the tables.
//
// All that has a type, and so may need migration, is in those. The tables have the rest, as
// numbers.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/core/entity.hpp>

namespace prefab::detail {

inline constexpr std::string_view saved_world_name = "World";
/// Its `string` names the prefab of the calls that follow.
inline constexpr std::string_view prefab_extension = "prefab";
inline constexpr std::string_view singleton_extension = "singleton";
/// Each has the next piece of the tables, and the last is filled up with zeros.
inline constexpr std::string_view tables_extension = "tables";
inline constexpr std::string_view tables_piece_type = "array<u32,256>";
inline constexpr std::size_t tables_piece_size = 256;

using Words = std::vector<std::uint32_t>;

struct SaveTables {
  std::uint64_t next_seed = 0;
  std::uint32_t first_generation = 1;
  bool are_events_carried = false;  ///< The last frame queued all of this one's.
  Words generations;                ///< By slot.
  Words free;                       ///< The free slots, with the next to be used last.
  Words live;                       ///< The slots of World's entities from 1 on.
  std::vector<Entity> dead;         ///< The handles of those that follow them.
  Words disabled;                   ///< The numbers of those that were disabled by themselves.
  /// For each call: its parent, its seed as a handle, and its entities.
  std::vector<Entity> instances;
  /// By the names of the types that they watch: for each query for changes, a bit for each slot
  /// whose entity it has seen as it is now.
  std::map<std::string, std::vector<Words>> seen;
  /// By name: the library's own singletons.
  std::map<std::string, Words> singletons;
};

Words write_tables(const SaveTables& tables);
/// Refuses what is cut short, and handles and lists that no world could have.
SaveTables read_tables(std::span<const std::uint32_t> words);
/// The same from the pieces that a save's details carry.
SaveTables tables_in(const Buffer& details);

}  // namespace prefab::detail
