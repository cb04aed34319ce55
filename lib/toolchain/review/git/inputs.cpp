#include <toolchain/review/git/inputs.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include <prefab/core/detail/files.hpp>
#include <toolchain/review/git/snapshot.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;
using toolchain::quote;

class GitSides {
 public:
  explicit GitSides(const std::string& range)
      : here_(fs::canonical(".")), top_(git_top_level(here_)) {
    const std::size_t dots = range.find("..");
    const bool from_base = dots != std::string::npos && range.compare(dots, 3, "...") == 0;
    const auto or_head = [](const std::string& end) { return end.empty() ? "HEAD" : end; };
    const std::string left = or_head(range.substr(0, dots));
    std::string left_id = git_resolve(here_, left);
    pair_ = {{quote(left)}, {"the working tree"}};
    if (dots != std::string::npos) {
      const std::string right = or_head(range.substr(dots + (from_base ? 3 : 2)));
      const std::string right_id = git_resolve(here_, right);
      after_.emplace(top_, right_id);
      pair_.after.name = quote(right);
      if (from_base) left_id = git_merge_base(here_, left_id, right_id, range);
      if (from_base) pair_.before.name = "the merge base of " + quote(range);
    }
    before_.emplace(top_, left_id);
  }

  InputPair read(const std::vector<fs::path>& paths) {
    if (paths.empty()) gather_nearest_project();
    for (const fs::path& path : paths) gather_named(path);
    for (const std::optional<GitSnapshot>* snapshot : {&before_, &after_}) {
      if (!*snapshot) continue;
      for (const GitSnapshot::File& file : (*snapshot)->files) blobs_[file.repository][file.id];
    }
    for (auto& [repository, blobs] : blobs_) git_read(repository, blobs);
    fill(pair_.before.input, *before_);
    if (after_) fill(pair_.after.input, *after_);
    const auto is_empty = [](const NamedInput& side) {
      return side.input.paths.empty() && side.input.sources.empty();
    };
    if (is_empty(pair_.before) && is_empty(pair_.after))
      refuse("a .yaml or .yml file in those folders");
    return std::move(pair_);
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw Exception({ErrorCode::io, fmt::format("neither {} nor {} has {}", pair_.before.name,
                                                pair_.after.name, what)});
  }

  fs::path from_here(const fs::path& path) const { return path.lexically_proximate(here_); }

  /// Returns false if neither side has it.
  bool gather(const fs::path& path) {
    std::error_code absent;
    const bool is_after = after_ ? after_->has(path) : fs::exists(path, absent);
    before_->gather(path);
    if (after_) after_->gather(path);
    if (!after_ && is_after && !(fs::is_directory(path, absent) && fs::is_empty(path, absent))) {
      pair_.after.input.paths.push_back(from_here(path));
    }
    return is_after || before_->has(path);
  }

  void gather_named(const fs::path& path) {
    fs::path full = (here_ / path).lexically_normal();
    // An absolute path may come to the working tree by way of a link.
    if (path.is_absolute()) full = fs::weakly_canonical(path);
    if (*full.lexically_proximate(top_).begin() == "..") {
      throw Exception({ErrorCode::io, fmt::format("{} is outside the repository; pass it with -I",
                                                  quote(to_utf8(path)))});
    }
    if (!gather(full)) refuse(quote(to_utf8(path)));
  }

  void gather_nearest_project() {
    for (fs::path folder = here_;; folder = folder.parent_path()) {
      const bool has_schemas = gather(folder / "schemas");
      if (gather(folder / "prefabs") || has_schemas) return;
      if (folder == top_ || !folder.has_relative_path()) break;
    }
    refuse("'schemas' or 'prefabs' in or above the current folder, and no PATH is given");
  }

  void fill(compiler::Input& input, const GitSnapshot& snapshot) {
    input.paths = snapshot.outside;
    for (const GitSnapshot::File& file : snapshot.files) {
      input.sources.push_back({to_utf8(from_here(file.path)), blobs_[file.repository][file.id]});
    }
  }

  fs::path here_;
  fs::path top_;
  std::optional<GitSnapshot> before_;
  std::optional<GitSnapshot> after_;                              // Nothing for the working tree.
  std::map<fs::path, std::map<std::string, std::string>> blobs_;  // By repository and id.
  InputPair pair_;
};

}  // namespace

InputPair read_git_inputs(const std::string& range, const std::vector<fs::path>& paths) {
  return GitSides(range).read(paths);
}

}  // namespace prefab::review
