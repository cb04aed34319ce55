#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/workspace.hpp>

namespace prefab::toolchain {

/// Finds the files that paths stand for, and adds them and their folders to a report.
class FileFinder {
 public:
  struct Found {
    std::filesystem::path path;
    std::uintmax_t size;
  };

  FileFinder(const FileSystem& files, Report& report, Reporter& reporter)
      : files_(files), report_(report), reporter_(reporter) {}

  /// A file or folder that is reached twice, by a link or on the command line, counts once.
  std::vector<Found> find(std::span<const std::filesystem::path> paths) {
    for (const std::filesystem::path& path : paths) {
      const Result<FileInfo> info = files_.info(path);
      if (!info) {
        cannot_read(path, info.error().message);
      } else if (info->type != FileInfo::Type::folder) {
        add_file(path, *info);
      } else if (!search(path, *info) && report_.status == Status::ok) {
        reporter_.error({}, fmt::format("the folder '{}' holds no .yaml or .yml file",
                                        prefab::detail::to_utf8(path)));
      }
    }
    return std::exchange(found_, {});
  }

 private:
  void cannot_read(const std::filesystem::path& path, std::string_view reason) {
    report_.status = Status::unreadable;
    reporter_.error({}, fmt::format("cannot read '{}': {}", prefab::detail::to_utf8(path), reason));
  }

  void add_file(const std::filesystem::path& path, const FileInfo& info) {
    if (!seen_.insert(info.identity.native()).second) return;
    report_.files.push_back(path);
    found_.push_back({path, info.size});
  }

  /// Returns false if the folder is known to hold no source.
  bool search(const std::filesystem::path& folder, const FileInfo& own) {
    if (!seen_.insert(own.identity.native()).second) return true;
    report_.folders.push_back(folder);
    Result<std::vector<std::filesystem::path>> paths = files_.list(folder);
    if (!paths) {
      cannot_read(folder, paths.error().message);
      return false;
    }
    std::sort(paths->begin(), paths->end());
    bool has_source = false;
    for (const std::filesystem::path& path : *paths) {
      const Result<FileInfo> info = files_.info(path);
      if (info && info->type == FileInfo::Type::folder) {
        if (is_searched_folder(path) && search(path, *info)) has_source = true;
      } else if (is_source_file(path)) {
        has_source = true;
        // Reading a pipe that nobody named would wait for ever.
        const bool is_other = info && info->type == FileInfo::Type::other;
        is_other ? cannot_read(path, "it is not a file")
                 : add_file(path, info ? *info : FileInfo{.identity = path});
      }
    }
    return has_source;
  }

  const FileSystem& files_;
  Report& report_;
  Reporter& reporter_;
  std::vector<Found> found_;
  std::set<std::filesystem::path::string_type> seen_;
};

}  // namespace prefab::toolchain
