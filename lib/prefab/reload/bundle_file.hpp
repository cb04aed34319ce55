#pragma once

#include <filesystem>
#include <memory>

#include <prefab/bundle/library.hpp>

namespace prefab {

/// A bundle that follows its file, and the layers on it that follow theirs:
///
///   prefab::BundleFile files = prefab::BundleFile::open(library, "game.pfb").value();
///   files.add_layer("crypt.pfb", {.streamed = true}).value();
///   files.poll();  // In each frame.
///
/// One thread may use it at a time, which need not be a world's. The library must outlive it and
/// stay where it is. Dropping it unloads nothing. Nobody else may replace or unload its bundles.
class BundleFile {
 public:
  /// Loads the file, as `Library::load` does. The limits in `options` hold for every later load.
  static Result<BundleFile> open(Library& library, const std::filesystem::path& path,
                                 const LoadOptions& options = {});
  BundleFile(BundleFile&&) noexcept;
  BundleFile& operator=(BundleFile&&) noexcept;
  ~BundleFile();

  /// Loads a further file, such as a level or a mod, and follows it too. Fails if it has that path.
  Result<Bundle> add_layer(const std::filesystem::path& path, const LoadOptions& options = {});
  /// Unloads the layer that was added with this path, as `Library::unload` does.
  Result<> remove_layer(const std::filesystem::path& path);

  /// Loads the files whose bytes have changed in place of their earlier versions, all in one step,
  /// and returns true if there were any. It is cheap enough to call in every frame.
  ///
  /// A file that is missing, damaged or stale gives an error once, and the earlier version stays.
  /// So does one that does not fit the other bundles, such as a base whose layers have not been
  /// baked again yet. That one is tried again along with the next file to change, and without a
  /// second error whenever the library has let go of a bundle.
  Result<bool> poll();

  /// The version of the first file that is loaded now. Copy it to keep it past the next `poll`.
  const Bundle& bundle() const;

 private:
  struct State;
  explicit BundleFile(Library& library);

  std::unique_ptr<State> state_;
};

}  // namespace prefab
