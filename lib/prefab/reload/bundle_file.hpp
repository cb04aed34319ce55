#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include <prefab/bundle/library.hpp>
#include <prefab/core/detail/file_watch.hpp>

namespace prefab {

/// A bundle that follows its file. One thread may use it at a time, which need not be a world's.
/// The library must outlive it and stay where it is. Dropping it unloads nothing. Nobody else
/// may replace or unload its bundle.
class BundleFile {
 public:
  /// Loads the file, as `Library::load` does. The limits in `options` hold for every later load.
  static Result<BundleFile> open(Library& library, const std::filesystem::path& path,
                                 const LoadOptions& options = {});
  BundleFile(BundleFile&&) = default;
  BundleFile& operator=(BundleFile&&) = default;

  /// If the file's bytes have changed, loads it in place of the earlier version and returns true.
  /// A file that is missing, damaged or stale gives an error once, and the earlier version stays.
  /// One that is refused because another bundle has one of its prefabs is tried again, without a
  /// second error, whenever the library has let go of a bundle.
  /// It is cheap enough to call in every frame.
  Result<bool> poll();

  /// The version that is loaded now. Copy it to keep it past the next `poll`.
  const Bundle& bundle() const { return options_.replaces; }

 private:
  BundleFile(Library& library, const std::filesystem::path& path, LoadOptions options);
  Result<> load(Result<std::string> bytes);
  Result<> load(const std::shared_ptr<const std::string>& bytes);

  /// A version that may load later, though its bytes stay the same.
  struct Refused {
    std::shared_ptr<const std::string> bytes;
    ErrorCode reason;
    std::uint64_t retirements;  ///< The library's count, from before the attempt.
  };

  Library* library_;
  detail::FileWatch watch_;
  LoadOptions options_;
  std::optional<Refused> refused_;
};

}  // namespace prefab
