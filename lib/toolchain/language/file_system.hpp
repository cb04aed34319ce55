// All that the language asks of the place where its files lie: the disk, a git revision, or memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <prefab/core/result.hpp>
#include <string_view>

namespace prefab::toolchain {

struct FileInfo {
  enum class Type { file, folder, other };

  Type type = Type::file;
  std::uintmax_t size = 0;
  /// Equal for two paths that lead to the same thing.
  std::filesystem::path identity;
};

/// Only the thread that loads a project calls these. Links are followed.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// A failure of these two has just the reason as its message, as in "Permission denied".
  virtual Result<FileInfo> info(const std::filesystem::path& path) const = 0;
  /// What lies directly in a folder, each as `folder / name`, in any order.
  virtual Result<std::vector<std::filesystem::path>> list(
      const std::filesystem::path& folder) const = 0;
  /// A failure's message is a whole sentence, with the path.
  virtual Result<std::string> read(const std::filesystem::path& path) const = 0;
  /// Says what `read` is about to be asked for, in case many are cheaper than one at a time.
  virtual void will_read(std::span<const std::filesystem::path> /*paths*/) const {}
};

std::shared_ptr<const FileSystem> disk();

/// Files in memory. A folder is there if a file lies below it.
class MemoryFiles final : public FileSystem {
 public:
  void write(const std::filesystem::path& path, std::string bytes);
  void remove(const std::filesystem::path& path);

  Result<FileInfo> info(const std::filesystem::path& path) const override;
  Result<std::vector<std::filesystem::path>> list(
      const std::filesystem::path& folder) const override;
  Result<std::string> read(const std::filesystem::path& path) const override;

 private:
  std::map<std::filesystem::path, std::string> files_;
};

/// Finds how names are spelt where they lie, which a file system that ignores letter case does not
/// say. Each folder is listed once, so it does not see later changes.
class Spellings {
 public:
  explicit Spellings(const FileSystem& files) : files_(files) {}

  /// The steps of `path`, which has '/' between them and starts in `folder`, each as its own folder
  /// lists it: exactly so, or else in another letter case. A step that is not listed stays as it
  /// is.
  std::string as_listed(const std::filesystem::path& folder, std::string_view path);

 private:
  using Listing = std::multimap<std::string, std::string>;  // Names, by their `fold_case`.
  const Listing& listing_of(const std::filesystem::path& folder);

  const FileSystem& files_;
  std::map<std::filesystem::path::string_type, Listing> listings_;
};

/// Whether `path` is `folder` or lies below it, going by their text. `folder` has no last slash.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);
/// What `info` and `list` give for a path that leads nowhere.
Error no_such_file();

/// Whether a search takes a file of this name, and whether it enters a folder of this name.
bool is_source_file(const std::filesystem::path& path);
bool is_searched_folder(const std::filesystem::path& path);
/// Such a file may be larger than any source.
bool is_bundle_file(const std::filesystem::path& path);
/// Whether these are the bytes of a bundle, whatever its file is called.
bool starts_as_bundle(std::string_view bytes);

}  // namespace prefab::toolchain
