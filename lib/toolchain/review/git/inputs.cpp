#include <toolchain/review/git/inputs.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/language/left_out.hpp>
#include <toolchain/review/git/git_files.hpp>

namespace prefab::review {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;

/// Adds what a search of `path` takes. A folder that cannot be listed stands for itself.
void find_sources(const FileSystem& files, const fs::path& path, bool is_named,
                  std::set<fs::path>& seen, std::vector<fs::path>& sources) {
  const Result<FileInfo> info = files.info(path);
  if (!info) return;
  const bool is_folder = info->type == FileInfo::Type::folder;
  const bool is_wanted = is_named || (is_folder ? is_searched_folder(path) : is_source_file(path));
  if (!is_wanted || !seen.insert(info->identity).second) return;
  if (!is_folder) return sources.push_back(path);
  Result<std::vector<fs::path>> inside = files.list(path);
  if (!inside) return sources.push_back(path);
  std::sort(inside->begin(), inside->end());
  for (const fs::path& next : *inside) find_sources(files, next, false, seen, sources);
}

class GitSides {
 public:
  const Repository repository = Repository::around(prefab::detail::real_path("."));

  /// With no `id` it is the working tree.
  void add(std::string name, const std::optional<std::string>& id) {
    auto files = std::make_shared<GitFiles>(repository, id);
    sides_.push_back({{{}, files, std::move(name)}, files.get(), !id});
  }

  std::vector<SideInput> read(const std::vector<fs::path>& paths) {
    if (paths.empty()) add_nearest_project();
    for (const fs::path& path : paths) add_named(path);
    check_submodules();
    std::vector<SideInput> inputs;
    inputs.reserve(sides_.size());
    for (GitSide& side : sides_) inputs.push_back(std::move(side.input));
    const auto is_empty = [](const SideInput& side) {
      return side.input.paths.empty() && side.problems;
    };
    if (std::all_of(inputs.begin(), inputs.end(), is_empty))
      refuse("a .yaml or .yml file in those folders", inputs.front(), inputs.back());
    return inputs;
  }

 private:
  struct GitSide {
    SideInput input;
    const GitFiles* files;
    bool is_working_tree;
    std::set<fs::path> seen;
  };

  [[noreturn]] static void refuse(std::string_view what, const SideInput& first,
                                  const SideInput& last) {
    throw Exception(
        {ErrorCode::io, fmt::format("neither {} nor {} has {}", first.name, last.name, what)});
  }

  fs::path from_here(const fs::path& path) const { return path.lexically_proximate(here_); }

  bool any_has(const fs::path& path) const {
    return std::any_of(sides_.begin(), sides_.end(),
                       [&](const GitSide& side) { return bool(side.files->info(path)); });
  }

  static void add_path(GitSide& side, const fs::path& path) {
    std::vector<fs::path> sources;
    find_sources(*side.files, path, true, side.seen, sources);
    std::vector<fs::path>& paths = side.input.input.paths;
    if (side.is_working_tree && !sources.empty()) return paths.push_back(path);
    for (const fs::path& source : sources) paths.push_back(source.lexically_normal());
  }

  static void add_project(GitSide& side, const fs::path& path) {
    const ProjectFile project = read_project_file(*side.files, path);
    side.input.problems = project.report;
    side.input.bases = project.bases;
    side.input.layers.insert(side.input.layers.end(), project.layers.begin(), project.layers.end());
    for (const fs::path& source : project.sources) add_path(side, source);
  }

  void add_named(const fs::path& path) {
    fs::path full = (here_ / path).lexically_normal();
    // An absolute path may come to the working tree by way of a link.
    if (path.has_root_path()) full = prefab::detail::real_path(path);
    if (!toolchain::lies_in(full, repository.top())) {
      throw Exception({ErrorCode::io, fmt::format("{} is outside the repository; pass it with -I",
                                                  quote(to_utf8(path)))});
    }
    if (!any_has(full)) refuse(quote(to_utf8(path)), sides_.front().input, sides_.back().input);
    for (GitSide& side : sides_) {
      if (is_project_file(full) && side.files->info(full)) {
        add_project(side, from_here(full));
      } else {
        add_path(side, from_here(full));
      }
    }
  }

  void add_nearest_project() {
    fs::path folder = here_;
    while (!any_has(folder / project_file_name) && !any_has(folder / "schemas") &&
           !any_has(folder / "prefabs")) {
      if (folder == repository.top() || !folder.has_relative_path()) {
        refuse(
            "'prefab.project', 'schemas' or 'prefabs' in or above the current folder, and no PATH "
            "is given",
            sides_.front().input, sides_.back().input);
      }
      folder = folder.parent_path();
    }
    for (GitSide& side : sides_) {
      if (side.files->info(folder / project_file_name)) {
        add_project(side, from_here(folder / project_file_name));
        continue;
      }
      for (const char* name : default_folders) add_path(side, from_here(folder / name));
      if (side.is_working_tree) side.input.problems = warn_of_left_out(*disk(), from_here(folder));
    }
    if (const fs::path file = from_here(folder / project_file_name); disk()->info(file)) {
      add_report(sides_.back().input.problems,
                 warn_of_unlisted(*disk(), file, read_project_file(*disk(), file), true));
    }
  }

  /// One that cannot be read may be left out only if it is the same on all sides.
  void check_submodules() const {
    for (const GitSide& side : sides_) {
      for (const auto& [path, id] : side.files->unread_submodules()) {
        for (const GitSide& other : sides_) {
          const auto theirs = other.files->unread_submodules().find(path);
          if (theirs != other.files->unread_submodules().end() && theirs->second == id) continue;
          throw Exception(
              {ErrorCode::io,
               fmt::format("the submodule {} is not the same in {} as in {}, and is not "
                           "checked out; run 'git submodule update --init'",
                           quote(to_utf8(from_here(path))), side.input.name, other.input.name)});
        }
      }
    }
  }

  fs::path here_ = prefab::detail::real_path(".");
  std::vector<GitSide> sides_;
};

}  // namespace

std::vector<SideInput> git_range_inputs(const std::string& range,
                                        const std::vector<fs::path>& paths) {
  GitSides sides;
  const std::size_t dots = range.find("..");
  const auto or_head = [](const std::string& end) { return end.empty() ? "HEAD" : end; };
  const std::string left = or_head(range.substr(0, dots));
  const std::string left_id = sides.repository.resolve(left);
  if (dots == std::string::npos) {
    sides.add(quote(left), left_id);
    sides.add("the working tree", std::nullopt);
    return sides.read(paths);
  }
  const bool from_base = range.compare(dots, 3, "...") == 0;
  const std::string right = or_head(range.substr(dots + (from_base ? 3 : 2)));
  const std::string right_id = sides.repository.resolve(right);
  sides.add(from_base ? "the merge base of " + quote(range) : quote(left),
            from_base ? sides.repository.merge_base(left_id, right_id, range) : left_id);
  sides.add(quote(right), right_id);
  return sides.read(paths);
}

std::vector<SideInput> git_merge_inputs(const std::string& revision,
                                        const std::vector<fs::path>& paths) {
  GitSides sides;
  const std::string id = sides.repository.resolve(revision);
  const std::vector<std::string> parents = sides.repository.parents(id);
  if (parents.size() != 2) {
    throw Exception({ErrorCode::io, fmt::format("{} is not a merge of two branches: it has {}{}",
                                                quote(revision), counted(parents.size(), "parent"),
                                                parents.empty() ? ", as in a shallow clone" : "")});
  }
  const std::string range = fmt::format("{0}^1...{0}^2", revision);
  sides.add("the merge base of " + quote(range),
            sides.repository.merge_base(parents[0], parents[1], range));
  sides.add(quote(revision + "^1"), parents[0]);
  sides.add(quote(revision + "^2"), parents[1]);
  sides.add(quote(revision), id);
  return sides.read(paths);
}

Input read_from_disk(const std::vector<fs::path>& paths) {
  const std::shared_ptr<const FileSystem> files = disk();
  std::set<fs::path> seen;
  std::vector<fs::path> sources;
  for (const fs::path& path : paths) {
    if (!files->info(path)) sources.push_back(path);  // Reading it will say why.
    find_sources(*files, path, true, seen, sources);
  }
  Input input;
  for (const fs::path& path : sources)
    input.sources.push_back({to_utf8(path), files->read(path).value()});
  return input;
}

}  // namespace prefab::review
