#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <prefab/command/prefab.hpp>
#include <prefab/core/result.hpp>
#include <prefab/schema/migration.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>

namespace prefab {

namespace detail {
struct Arrival;
struct BundleContents;
struct LibraryState;
}  // namespace detail

/// Names one load of one bundle, or none. Cheap to copy; dropping it unloads nothing.
class Bundle {
 public:
  Bundle() = default;

  /// Sorted by name. This span and the next last as long as any copy of the `Bundle`.
  std::span<const Prefab> prefabs() const;
  /// Every asset that its prefabs name, sorted.
  std::span<const Asset> assets() const;
  /// What `LoadOptions::migrate` did, with the losses first. Empty only if it had nothing to do.
  std::span<const MigrationNote> migration_notes() const;

 private:
  friend class Library;
  std::shared_ptr<const detail::BundleContents> contents_;
};

struct LoadOptions {
  /// A loaded bundle that this one takes the place of. Handles follow to the new versions, and
  /// prefabs that only the old one has are unloaded.
  Bundle replaces{};
  /// Caps on the bundle's size once decompressed, and on any one prefab with its calls expanded.
  std::uint64_t max_bytes = std::uint64_t{1} << 30U;
  std::uint32_t max_entities = 1U << 23U;
  /// Its texts and lists are given back once it has been unloaded and nothing keeps them, where
  /// they would otherwise last as long as the library. Reading one after that throws `Exception`.
  bool streamed = false;
  /// Converts a bundle that was baked for an earlier schema, where it would be refused as stale.
  bool migrate = false;
  /// For that, at most one for each type.
  std::vector<MigrationHook> migration_hooks{};
  /// This may change in any release.
  struct Internal {
    bool ignore_bases = false;  ///< A layer loads as a plain bundle, for a tool to look into.
  } detail{};
};

/// A registry, and the prefabs that are loaded. It is the one object that threads share: any member
/// may be called from anywhere. It must outlive its worlds, buffers and handles, which stay good if
/// it is moved.
class Library {
 public:
  /// Fails if the schema contradicts itself, or a C++ type that is bound to it.
  static Result<Library> create(const Schema& schema);
  /// As `create`, but throws `Exception`.
  explicit Library(const Schema& schema);
  Library(Library&&) noexcept;
  Library& operator=(Library&&) noexcept;
  ~Library();

  const Registry& registry() const;

  /// Checks a bundle from end to end, and then adds its prefabs, whose names must be free. Only a
  /// layer may hide those of its bases, and it fails with `ErrorCode::stale_layer` unless they are
  /// loaded as it knew them. After a failure the library has the same prefabs as before.
  Result<Bundle> load(const std::filesystem::path& path, const LoadOptions& options = {});
  /// The same from memory. The bytes are copied.
  Result<Bundle> load(std::span<const std::byte> bytes, const LoadOptions& options = {});
  /// The same with no copy of an uncompressed bundle, such as a mapped file. The bytes must not
  /// change while `owner` lives; its prefabs hold on to it. They are copied after all if `owner`
  /// is null, or if they are not aligned to 8 bytes.
  Result<Bundle> load(std::span<const std::byte> bytes, std::shared_ptr<const void> owner,
                      const LoadOptions& options = {});

  /// Adds a prefab that was built in code, as a bundle of its own. The buffer must be relative.
  Result<Bundle> add(std::string_view name, const Buffer& buffer, const LoadOptions& options = {});

  /// Spawning its prefabs fails from now on. Their instances and all handles stay good, and what
  /// it hid is back. Fails with `ErrorCode::stale_layer` while a layer needs it.
  Result<> unload(const Bundle& bundle);

  /// Fails unless a prefab of that name, or failing that one which `was` called so, is loaded now.
  /// The handle lasts as long as the library.
  Result<Prefab> find(std::string_view name) const;
  /// All that are loaded, sorted by name.
  std::vector<Prefab> prefabs() const;

 private:
  explicit Library(std::unique_ptr<Registry> registry);
  /// All of them in one step, or none. Throws a refusal.
  std::vector<Bundle> install(detail::Arrival* arrivals, std::size_t count);
  friend std::vector<Bundle> install_together(Library& library, detail::Arrival* arrivals,
                                              std::size_t count) {
    return library.install(arrivals, count);
  }

  std::unique_ptr<detail::LibraryState> state_;
};

}  // namespace prefab
