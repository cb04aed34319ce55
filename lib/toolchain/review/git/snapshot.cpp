#include <toolchain/review/git/snapshot.hpp>

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/file_system.hpp>

namespace prefab::review {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

constexpr int most_links_in_a_path = 16;

}  // namespace

GitSnapshot::GitSnapshot(fs::path top, const std::string& id) : top_(std::move(top)) {
  add_tree(top_, id);
}

void GitSnapshot::add_tree(const fs::path& repository, const std::string& id) {
  const fs::path* kept = &*repositories_.insert(repository).first;
  items_[to_utf8(repository)] = {{GitEntry::Type::folder, id}, kept};
  const std::string prefix = to_utf8(repository / "");
  for (auto& [path, entry] : git_list(repository, id))
    items_[prefix + path] = {std::move(entry), kept};
}

bool GitSnapshot::is_inside(const fs::path& path) const {
  return std::mismatch(top_.begin(), top_.end(), path.begin(), path.end()).first == top_.end();
}

/// The same place with no links on the way, or nothing if the revision has nothing there.
std::optional<fs::path> GitSnapshot::resolve(const fs::path& path, int links_left) {
  fs::path real = path.root_path();
  for (const fs::path& name : path.relative_path()) {
    if (name.empty() || name == ".") continue;
    real = name == ".." ? real.parent_path() : real / name;
    if (!is_inside(real)) continue;
    const auto found = items_.find(to_utf8(real));
    if (found == items_.end()) return std::nullopt;
    const Item item = found->second;
    if (std::error_code absent; item.entry.type == GitEntry::Type::submodule) {
      if (fs::exists(real / ".git", absent)) add_tree(real, item.entry.id);
    } else if (item.entry.type == GitEntry::Type::link) {
      std::map<std::string, std::string> target{{item.entry.id, {}}};
      if (links_left == 0) return std::nullopt;
      git_read(*item.repository, target);
      const auto next =
          resolve(real.parent_path() / from_utf8(target.begin()->second), links_left - 1);
      if (!next) return std::nullopt;
      real = *next;
    }
  }
  return real;
}

bool GitSnapshot::has(const fs::path& path) {
  return resolve(path, most_links_in_a_path).has_value();
}

void GitSnapshot::gather(const fs::path& path) { gather(path, path, true); }

void GitSnapshot::gather(const fs::path& path, const fs::path& shown, bool is_named) {
  const std::optional<fs::path> real = resolve(path, most_links_in_a_path);
  if (!real) return;
  const auto found = items_.find(to_utf8(*real));
  std::error_code absent;
  const bool is_folder = found == items_.end() ? fs::is_directory(*real, absent)
                                               : found->second.entry.type != GitEntry::Type::file;
  const bool is_wanted = is_named || (is_folder ? toolchain::is_searched_folder(shown)
                                                : toolchain::is_source_file(shown));
  if (!is_wanted || !gathered_.insert(to_utf8(*real)).second) return;
  if (found == items_.end()) return outside.push_back(*real);
  if (!is_folder)
    return files.push_back({shown, *found->second.repository, found->second.entry.id});
  const std::string prefix = to_utf8(*real / "");
  for (auto next = items_.upper_bound(prefix);
       next != items_.end() && next->first.starts_with(prefix); ++next) {
    const std::string_view name = std::string_view(next->first).substr(prefix.size());
    if (name.find('/') == std::string_view::npos)
      gather(*real / from_utf8(name), shown / from_utf8(name), false);
  }
}

}  // namespace prefab::review
