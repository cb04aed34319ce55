// A world as a file, which outlasts the process and the game's next patch:
//
//   prefab::save_world(world, "slot1.sav").value();
//   const prefab::LoadReport report = prefab::load_world(world, "slot1.sav").value();
//
// A save holds what a `Snapshot` does. Both calls are for between frames, on the world's thread.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/event/events.hpp>
#include <prefab/reload/report.hpp>

namespace prefab {

class World;

struct SaveOptions {
  /// A component, a queued event or a singleton that is not to be saved, such as one with no
  /// schema.
  template <class T>
  SaveOptions& leave_out() {
    detail.push_back(&prefab::detail::EventKey<T>::get);
    return *this;
  }

  /// zstd's level, up to 22. With 0 the save is not compressed.
  int level = 1;
  /// This may change in any release.
  std::vector<prefab::detail::TypeKey (*)(const Registry&)> detail{};
};

/// Fails, and names it, if the world has something that a bundle could not hold: a type with no
/// schema, or a value outside its field's range.
Result<std::vector<std::byte>> save_world(const World& world, const SaveOptions& options = {});
/// After any failure, and if the program is killed, the file is as it was.
Result<> save_world(const World& world, const std::filesystem::path& path,
                    const SaveOptions& options = {});

struct LoadReport {
  /// What it took to fit the save to the present schema, with the losses first.
  std::vector<MigrationNote> migration_notes;
  /// In a world that keeps origins: the edits to prefabs since the save, and which were left out.
  ReloadReport edits;
  /// The prefabs that the save refers to or has instances of, and that are not loaded. Sorted.
  std::vector<std::string> missing_prefabs;
};

/// Puts the saved world in the place of all that `world` holds, and raises no lifecycle events for
/// that. After a failure the world is as it was. `options` gives the limits and the hooks; a save
/// is always migrated, and never streamed. If it has origins, the world keeps origins from then on.
Result<LoadReport> load_world(World& world, std::span<const std::byte> bytes,
                              const LoadOptions& options = {});
Result<LoadReport> load_world(World& world, const std::filesystem::path& path,
                              const LoadOptions& options = {});

}  // namespace prefab
