#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <map>
#include <prefab/core/detail/files.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

/// Finds the files that paths stand for, and adds them and their folders to a report.
class FileFinder {
 public:
  struct Found {
    std::filesystem::path path;
    std::uintmax_t size;
  };

  FileFinder(const FileSystem& files, Report& report, Reporter& reporter)
      : files_(files), spellings_(files), report_(report), reporter_(reporter) {}

  /// A file or folder that is reached twice counts once: by a link, on the command line, or in
  /// another letter case where the file system ignores that.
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

  bool is_new(const FileInfo& info) {
    const auto as_listed = [this](const std::filesystem::path& path) {
      return spellings_.as_listed(path.root_path(), prefab::detail::to_utf8(path.relative_path()));
    };
    std::vector<std::filesystem::path>& alike =
        seen_[fold_case(prefab::detail::to_utf8(info.identity))];
    for (const std::filesystem::path& other : alike) {
      if (other == info.identity || as_listed(other) == as_listed(info.identity)) return false;
    }
    alike.push_back(info.identity);
    return true;
  }

  void add_file(const std::filesystem::path& path, const FileInfo& info) {
    if (!is_new(info)) return;
    report_.files.push_back(path);
    found_.push_back({path, info.size});
  }

  /// Returns false if the folder is known to hold no source.
  bool search(const std::filesystem::path& folder, const FileInfo& own) {
    if (!is_new(own)) return true;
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
  Spellings spellings_;
  Report& report_;
  Reporter& reporter_;
  std::vector<Found> found_;
  std::map<std::string, std::vector<std::filesystem::path>> seen_;  // Identities, by `fold_case`.
};

}  // namespace prefab::toolchain
