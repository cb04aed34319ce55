#include "watch.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <toolchain/language/file_system.hpp>

namespace prefabc {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};

bool is_there(const std::filesystem::path& path) {
  std::error_code absent;
  return exists(path, absent);
}

/// A path that is there has itself among its entries, whether it is a folder or a file.
std::set<std::filesystem::path> searched_entries(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> entries;
  if (is_there(folder)) entries.insert(folder);
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) ? prefab::toolchain::is_searched_folder(entry->path())
                                     : prefab::toolchain::is_source_file(entry->path())) {
      entries.insert(entry->path());
    }
  }
  return entries;
}

/// Makes `paths` the keys of `watched`. Returns false if one is new.
template <class Watched, class Start>
bool watch_only(Watched& watched, const std::vector<std::filesystem::path>& paths,
                const Start& start) {
  Watched earlier = std::exchange(watched, {});
  bool knew_all = true;
  for (const std::filesystem::path& path : paths) {
    watched.insert(earlier.extract(path));
    if (watched.contains(path)) continue;
    watched.emplace(path, start(path));
    knew_all = false;
  }
  return knew_all;
}

}  // namespace

SourceWatch::SourceWatch(std::vector<std::filesystem::path> roots) : roots_(std::move(roots)) {}

bool SourceWatch::follow(const prefab::compiler::Report& report) {
  std::vector<std::filesystem::path> folders = roots_;
  folders.insert(folders.end(), report.folders.begin(), report.folders.end());
  const bool knew_folders = watch_only(folders_, folders, searched_entries);
  const bool knew_files = watch_only(files_, report.files, [](const std::filesystem::path& path) {
    return prefab::detail::FileWatch(path);
  });
  const bool knew_assets = watch_only(assets_, report.assets, is_there);
  return knew_folders && knew_files && knew_assets;
}

bool SourceWatch::changed() {
  bool any = false;
  for (auto& [path, file] : files_) any = file.changed() || any;
  for (auto& [path, entries] : folders_) {
    const std::set<std::filesystem::path> before = std::exchange(entries, searched_entries(path));
    any = any || entries != before;
  }
  for (auto& [path, was_there] : assets_) {
    const bool before = std::exchange(was_there, is_there(path));
    any = any || was_there != before;
  }
  return any;
}

void SourceWatch::wait() {
  for (bool has_changed = false;;) {
    std::this_thread::sleep_for(poll_interval);
    if (changed()) {
      has_changed = true;
    } else if (has_changed) {
      return;
    }
  }
}

}  // namespace prefabc
