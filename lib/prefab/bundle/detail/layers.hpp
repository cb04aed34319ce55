// Bundles that build on other bundles. Each says what it *gives*, and a layer also what it *needs*
// of those that were loaded before it:
//
//   game   gives  prefab Bat = 7    users of Bat = 30
//   room   needs  prefab Bat = 7                          gives  users of Bat += 5
//   mod    needs  prefab Bat = 7    users of Bat = 30     gives  prefab Bat = 9
//
// The room nests Bat and the mod patches it. Either fits the game. The mod does not fit over the
// room, whose bats it would miss, and the room does not fit over the mod, since it has the old bat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/command/detail/stored_buffer.hpp>
#include <prefab/command/prefab.hpp>

namespace prefab::detail {

struct BundleContents;

struct Fingerprint {
  enum class Of : std::uint8_t {
    prefab,
    constant,
    users_of_prefab,
    users_of_constant,
    // A prefab's fingerprint outlasts a change of schema, because it leaves these two out.
    default_value,  ///< Of a field, as in `Health.max`. It is no misfit if the field is gone.
    oldest_name,    ///< Of a type or a member that has been renamed.
  };

  Of of = Of::prefab;
  std::string name;
  std::uint64_t value = 0;  ///< 0 stands for none.
};

/// Whether the values of all bundles add up. Otherwise the last that gives one decides.
inline bool adds_up(Fingerprint::Of of) {
  return of == Fingerprint::Of::users_of_prefab || of == Fingerprint::Of::users_of_constant;
}

/// Each list is sorted, and has nothing twice.
struct LayerRecord {
  std::vector<Fingerprint> needs;
  std::vector<Fingerprint> gives;
  std::vector<std::string> removed;  ///< The prefabs that it hides with nothing.

  bool empty() const { return needs.empty() && gives.empty() && removed.empty(); }
};

/// Refuses lists that are out of order.
void check_order(const LayerRecord& record);

/// As `bake`. `sources` is empty, or what `pack_sources` gave.
Result<std::vector<std::byte>> bake_layer(std::span<const NamedBuffer> prefabs,
                                          const BakeOptions& options, LayerRecord record,
                                          std::span<const std::byte> sources);

struct StoredPrefab {
  std::string_view name() const { return prefab.name(); }

  Prefab prefab;
  StoredBuffer buffer;
};

/// Null if there is none of that name. `prefabs` are sorted.
const StoredBuffer* find_stored(std::span<const StoredPrefab> prefabs, std::string_view name);

/// A loaded bundle whose record is not empty. It keeps its prefabs while others hide them.
struct Layer {
  const BundleContents* bundle = nullptr;
  LayerRecord record;
  std::vector<StoredPrefab> prefabs;  ///< Sorted by name.
  std::string file;                   ///< For messages. Empty if it was loaded from memory.

  const StoredBuffer* find(std::string_view name) const { return find_stored(prefabs, name); }
};

/// In the order in which they were loaded.
using LayerStack = std::vector<std::shared_ptr<const Layer>>;

/// The last layer that has a prefab of this name, or removes it. Null if there is none.
const Layer* last_word_on(std::span<const std::shared_ptr<const Layer>> layers,
                          std::string_view name);

/// `arriving` takes the place of `leaving`, or goes on top if that is no layer. Either may be null.
struct LayerReplacement {
  const BundleContents* leaving;
  std::shared_ptr<const Layer> arriving;
};

/// Lists the prefabs of the bundles that have no record, to explain a refusal.
using PlainPrefabs = std::function<std::vector<Prefab>()>;

/// The stack after all of these. Refuses if any layer would then not fit those below it.
LayerStack restack(LayerStack layers, std::span<const LayerReplacement> replacements,
                   const PlainPrefabs& plain_prefabs);

[[noreturn]] void refuse_taken_name(std::string_view name);

}  // namespace prefab::detail
