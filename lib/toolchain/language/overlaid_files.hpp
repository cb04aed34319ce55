#pragma once

#include <toolchain/language/workspace.hpp>

namespace prefab::toolchain {

/// One file system with unsaved text laid over it.
class OverlaidFiles final : public FileSystem {
 public:
  OverlaidFiles(const FileSystem& below, const MemoryFiles& above) : below_(below), above_(above) {}

  Result<FileInfo> info(const std::filesystem::path& path) const override {
    Result<FileInfo> saved = below_.info(path);
    Result<FileInfo> unsaved = above_.info(path);
    return saved || !unsaved ? saved : unsaved;
  }

  Result<std::vector<std::filesystem::path>> list(
      const std::filesystem::path& folder) const override {
    Result<std::vector<std::filesystem::path>> paths = below_.list(folder);
    if (!above_.info(folder)) return paths;
    std::vector<std::filesystem::path> all = above_.list(folder).value();
    if (paths) all.insert(all.end(), paths->begin(), paths->end());
    return all;
  }

  Result<std::string> read(const std::filesystem::path& path) const override {
    Result<std::string> unsaved = above_.read(path);
    return unsaved ? unsaved : below_.read(path);
  }

  void will_read(std::span<const std::filesystem::path> paths) const override {
    below_.will_read(paths);
  }

 private:
  const FileSystem& below_;
  const MemoryFiles& above_;
};

}  // namespace prefab::toolchain
