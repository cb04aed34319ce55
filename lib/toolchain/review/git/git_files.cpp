#include <toolchain/review/git/git_files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;
using toolchain::FileInfo;
using EntryType = GitEntry::Type;

constexpr std::size_t largest_file = std::numeric_limits<std::uint32_t>::max();

bool is_lfs_pointer(std::string_view bytes) {
  return bytes.size() < 1024 && bytes.starts_with("version ") &&
         bytes.find("\noid sha256:") != std::string_view::npos;
}

}  // namespace

GitFiles::GitFiles(const Repository& repository, const std::optional<std::string>& id)
    : top_(repository.top()), is_working_tree_(!id) {
  std::error_code absent;
  ignores_case_ = fs::exists(top_ / ".GIT", absent);
  add_repository(repository, id);
}

void GitFiles::add_repository(Repository repository, const std::optional<std::string>& id) const {
  const Repository* kept = &repositories_.emplace_back(std::move(repository));
  const std::string prefix = to_utf8(kept->top() / "");
  const Item folder{{EntryType::folder}, kept};
  if (id) items_.emplace(to_utf8(kept->top()), folder);
  for (auto& [path, entry] : id ? kept->list(*id) : kept->list_index()) {
    if (!id && entry.type == EntryType::file && !entry.is_sparse) continue;
    for (std::size_t end = path.rfind('/'); entry.is_sparse && end != std::string::npos;
         end = path.rfind('/', end - 1)) {
      if (!items_.emplace(prefix + path.substr(0, end), Item{{EntryType::folder, {}, true}, kept})
               .second)
        break;
    }
    if (id && ignores_case_)
      by_folded_path_.emplace(toolchain::fold_case(prefix + path), prefix + path);
    items_[prefix + path] = {std::move(entry), kept};
  }
}

void GitFiles::enter_submodule(const fs::path& real, Item& item) const {
  if (std::exchange(item.is_entered, true)) return;
  if (std::error_code absent; !fs::exists(real / ".git", absent)) {
    unread_.emplace(real, item.entry.id);
    return;
  }
  Repository submodule(real);
  if (is_working_tree_) return add_repository(std::move(submodule), std::nullopt);
  if (submodule.has_tree(item.entry.id)) return add_repository(std::move(submodule), item.entry.id);
  throw Exception(
      {ErrorCode::io,
       fmt::format("the submodule '{}' does not have the commit {}; run 'git fetch' in it",
                   to_utf8(real.lexically_proximate(here_)), item.entry.id)});
}

fs::path GitFiles::as_git_has_it(const fs::path& real) const {
  if (!ignores_case_ || items_.contains(to_utf8(real))) return real;
  const auto other = by_folded_path_.find(toolchain::fold_case(to_utf8(real)));
  return other == by_folded_path_.end() ? real : from_utf8(other->second);
}

std::optional<GitFiles::Found> GitFiles::find(const fs::path& path, int links_left) const {
  if (path.is_relative()) return find(here_ / path, links_left);
  if (!path.has_relative_path()) return Found{path};
  if (const auto known = found_.find(path.native()); known != found_.end()) return known->second;
  std::optional<Found> found = find(path.parent_path(), links_left);
  if (const fs::path name = path.filename(); found && !name.empty() && name != ".") {
    // Only now, so that one that the search passes over need not be readable.
    if (found->item != nullptr && found->item->entry.type == EntryType::submodule)
      enter_submodule(found->real, items_.at(to_utf8(found->real)));
    found = step(name == ".." ? found->real.parent_path() : as_git_has_it(found->real / name),
                 links_left);
  }
  return found_[path.native()] = found;
}

/// For a path that has no link before its last name.
std::optional<GitFiles::Found> GitFiles::step(const fs::path& real, int links_left) const {
  const auto follow = [&](const fs::path& target) {
    return links_left == 0 ? std::nullopt : find(real.parent_path() / target, links_left - 1);
  };
  const auto known = items_.find(to_utf8(real));
  const Item* item = known == items_.end() ? nullptr : &known->second;
  const bool is_link = item != nullptr && item->entry.type == EntryType::link;
  if (is_working_tree_ || !toolchain::lies_in(real, top_)) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(real, error);
    if (fs::is_symlink(status)) return follow(fs::read_symlink(real, error));
    if (is_link && fs::is_regular_file(status)) {
      // A link that has been replaced by a true file names nothing.
      const Result<std::string> target = prefab::detail::read_file(real, 4096);
      if (target && target->find('\n') == std::string::npos) {
        if (auto found = follow(from_utf8(*target))) return found;
      }
    }
    const bool is_submodule = item != nullptr && item->entry.type == EntryType::submodule;
    if (status.type() != fs::file_type::not_found)
      return Found{real, is_submodule ? item : nullptr};
    if (item == nullptr || !item->entry.is_sparse) return std::nullopt;
  }
  if (item == nullptr) return std::nullopt;
  return is_link ? follow(from_utf8(blob_of(*item))) : Found{real, item};
}

const std::string& GitFiles::blob_of(const Item& item) const {
  if (!blobs_.contains(item.entry.id)) {
    std::map<std::string, std::string> blob{{item.entry.id, {}}};
    item.repository->read(blob);
    blobs_.merge(blob);
  }
  return blobs_.at(item.entry.id);
}

Result<FileInfo> GitFiles::info(const fs::path& path) const {
  const std::optional<Found> found = find(path);
  if (!found) return toolchain::no_such_file();
  if (found->item == nullptr) return toolchain::disk()->info(found->real);
  if (found->item->entry.type != EntryType::file)
    return FileInfo{FileInfo::Type::folder, 0, found->real};
  // Until it has been read, its size would cost a process.
  const auto blob = blobs_.find(found->item->entry.id);
  return FileInfo{FileInfo::Type::file, blob == blobs_.end() ? 0 : blob->second.size(),
                  found->real};
}

Result<std::vector<fs::path>> GitFiles::list(const fs::path& folder) const {
  const std::optional<Found> found = find(folder);
  if (!found) return toolchain::no_such_file();
  const bool is_submodule =
      found->item != nullptr && found->item->entry.type == EntryType::submodule;
  if (is_submodule) enter_submodule(found->real, items_.at(to_utf8(found->real)));
  std::set<fs::path> paths;
  if (found->item == nullptr || (is_submodule && is_working_tree_)) {
    Result<std::vector<fs::path>> on_disk = toolchain::disk()->list(found->real);
    if (!on_disk && !is_submodule) return on_disk;
    for (std::size_t index = 0; on_disk && index < on_disk->size(); ++index)
      paths.insert(folder / (*on_disk)[index].filename());
  }
  const std::string prefix = to_utf8(found->real / "");
  for (auto next = items_.upper_bound(prefix);
       next != items_.end() && next->first.starts_with(prefix); ++next) {
    const std::string_view name = std::string_view(next->first).substr(prefix.size());
    if (name.find('/') == std::string_view::npos &&
        (!is_working_tree_ || next->second.entry.is_sparse))
      paths.insert(folder / from_utf8(name));
  }
  return std::vector(paths.begin(), paths.end());
}

Result<std::string> GitFiles::read(const fs::path& path) const {
  const auto failure = [&](std::string_view reason) {
    return Error{ErrorCode::io, fmt::format("cannot read '{}': {}", to_utf8(path), reason)};
  };
  const std::optional<Found> found = find(path);
  if (!found) return failure(toolchain::no_such_file().message);
  if (found->item != nullptr && found->item->entry.type != EntryType::file)
    return failure("it is a folder");
  Result<std::string> bytes = found->item == nullptr
                                  ? prefab::detail::read_file(found->real, largest_file)
                                  : Result<std::string>(blob_of(*found->item));
  if (!bytes || !is_lfs_pointer(*bytes)) return bytes;
  return failure(found->item == nullptr
                     ? "it is only a Git LFS pointer; run 'git lfs pull'"
                     : "it is in Git LFS, so the revision has only a pointer to it; check out both "
                       "versions and compare those");
}

void GitFiles::will_read(std::span<const fs::path> paths) const {
  std::map<const Repository*, std::map<std::string, std::string>> wanted;
  for (const fs::path& path : paths) {
    const std::optional<Found> found = find(path);
    if (!found || found->item == nullptr || found->item->entry.type != EntryType::file) continue;
    if (!blobs_.contains(found->item->entry.id))
      wanted[found->item->repository][found->item->entry.id];
  }
  for (auto& [repository, blobs] : wanted) {
    repository->read(blobs);
    blobs_.merge(blobs);
  }
}

}  // namespace prefab::review
