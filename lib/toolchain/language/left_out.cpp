#include <toolchain/language/left_out.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/source.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;

/// Goes by the text, since parsing would cost as much as reading the project.
bool has_section(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + key.size());
    const bool starts_root_key = before.empty() || before == byte_order_mark ||
                                 before.ends_with('\n') || before.ends_with('\r') || before == "{";
    if ((starts_root_key && after.starts_with(':')) ||
        (before.ends_with('"') && after.starts_with("\":")))
      return true;
  }
  return false;
}

/// Looks for what a project does not read. With no project, that is all that has prefabs.
class PrefabSearch {
 public:
  explicit PrefabSearch(const FileSystem& files, const ProjectFile* project = nullptr)
      : files_(files), project_(project) {
    if (project == nullptr) return;
    for (const fs::path& source : project->sources) skip(source);
    for (const compiler::Input& base : project->bases) {
      for (const fs::path& path : base.paths) skip(path);
    }
  }

  void skip(const fs::path& path) {
    if (const Result<FileInfo> info = files_.info(path)) skipped_.push_back(info->identity);
  }

  /// The first such file, or nothing. It looks at the nearest entries only, since a folder of art
  /// or of tools may be vast.
  fs::path first_in(const fs::path& start) const {
    constexpr std::size_t most_entries = 500;
    std::deque<fs::path> paths{start};
    for (std::size_t index = 0; index < std::min(paths.size(), most_entries); ++index) {
      const fs::path& path = paths[index];
      const bool is_source = is_source_file(path);
      if (!is_source && !is_searched_folder(path) && path != ".") continue;
      const Result<FileInfo> info = files_.info(path);
      if (!info || is_skipped(*info)) continue;
      if (info->type == FileInfo::Type::file && is_source && has_prefabs(path))
        return path.lexically_normal();
      if (info->type != FileInfo::Type::folder || is_foreign(path)) continue;
      if (Result<std::vector<fs::path>> inside = files_.list(path)) {
        std::sort(inside->begin(), inside->end(), [](const fs::path& a, const fs::path& b) {
          return std::pair(!is_source_file(a), a.native()) <
                 std::pair(!is_source_file(b), b.native());
        });
        paths.insert(paths.end(), inside->begin(), inside->end());
      }
    }
    return {};
  }

 private:
  bool is_skipped(const FileInfo& info) const {
    return std::ranges::any_of(skipped_,
                               [&](const fs::path& one) { return lies_in(info.identity, one); });
  }

  bool has_prefabs(const fs::path& file) const {
    Result<std::string> bytes = files_.read(file);
    if (!bytes) return false;
    const SourceText source({}, std::move(*bytes));
    return has_section(source.text(), "prefabs") ||
           (project_ != nullptr && has_section(source.text(), "patches"));
  }

  /// A build folder, or another project that does not build on this one.
  bool is_foreign(const fs::path& folder) const {
    if (files_.info(folder / "CMakeCache.txt")) return true;
    if (!files_.info(folder / project_file_name)) return false;
    if (project_ == nullptr) return true;
    const ProjectFile other = read_project_file(files_, folder / project_file_name);
    return std::ranges::none_of(other.bases, [&](const compiler::Input& base) {
      return holds_sources(files_, base, *project_);
    });
  }

  const FileSystem& files_;
  const ProjectFile* project_;
  std::vector<fs::path> skipped_;  // Identities.
};

}  // namespace

std::vector<fs::path> find_left_out(const FileSystem& files, const fs::path& folder) {
  Result<std::vector<fs::path>> paths = files.list(folder);
  if (!paths) return {};
  Spellings spellings(files);
  std::set<std::string> read;
  for (const char* name : default_folders) {
    if (files.info(folder / name)) read.insert(spellings.as_listed(folder, name));
  }
  std::erase_if(*paths, [&](const fs::path& path) {
    return read.contains(to_utf8(path.filename())) || PrefabSearch(files).first_in(path).empty();
  });
  std::sort(paths->begin(), paths->end());
  return std::move(*paths);
}

Report warn_of_left_out(const FileSystem& files, const fs::path& folder) {
  Report report;
  for (const fs::path& path : find_left_out(files, folder)) {
    Diagnostic& warning = report.diagnostics.emplace_back();
    warning.severity = Severity::warning;
    warning.message =
        fmt::format("the prefabs in {} are left out: only 'schemas' and 'prefabs' are read",
                    quote(to_utf8(path.lexically_normal())));
    warning.help = fmt::format(
        "list the project's sources in a file '{}', as in 'sources: [schemas, prefabs, {}]'",
        project_file_name, printable(to_utf8(path.filename())));
  }
  return report;
}

Report warn_of_unlisted(const FileSystem& files, const fs::path& file, const ProjectFile& project,
                        bool follows_layers) {
  Report report;
  if (!project.report) return report;
  const auto warn = [&](const fs::path& found, const char* help) {
    if (found.empty()) return;
    Diagnostic& warning = report.diagnostics.emplace_back();
    warning.severity = Severity::warning;
    warning.message = fmt::format("{} is left out: it is not among the sources of {}",
                                  quote(to_utf8(found)), quote(to_utf8(file)));
    warning.help = help;
  };
  PrefabSearch search(files, &project);
  std::set<fs::path> folders_of_layers;
  for (const ListedLayer& layer : project.layers) {
    if (!follows_layers) break;
    search.skip(layer.path);
    for (const fs::path& source : read_layer(files, project, layer).sources) search.skip(source);
    if (prefab::detail::from_utf8(layer.name).has_parent_path())
      folders_of_layers.insert(layer.path.parent_path());
  }
  if (file.is_relative() && file.has_parent_path()) {
    warn(search.first_in("."),
         follows_layers
             ? "list its folder there, under 'sources' or, for a level or a mod, 'layers'"
             : "list its folder under 'sources' there; for a level or a mod, give its "
               "folder as the PATH, and the project file with --base");
  }
  if (!follows_layers || !report.diagnostics.empty()) return report;
  for (const fs::path& folder : folders_of_layers)
    warn(search.first_in(folder), "list it there under 'layers', or move it away from the others");
  if (project.has_layers_key) return report;
  if (Result<std::vector<fs::path>> beside = files.list(file.parent_path() / ".")) {
    std::sort(beside->begin(), beside->end());
    for (const fs::path& path : *beside) {
      warn(search.first_in(path),
           "list each level or mod there, as in 'layers: [levels/crypt, mods/hard]'; "
           "'layers: []' says that there is none");
    }
  }
  return report;
}

Report warn_of_layers_above(const FileSystem& files, const ProjectFile& project) {
  Report report;
  for (const ListedLayer& layer : project.layers_of_bases) {
    const auto is_this = [&](const compiler::Input& base) {
      return holds_sources(files, base, project);
    };
    const fs::path file = layer.path / project_file_name;
    if (!files.info(file) || std::ranges::none_of(read_project_file(files, file).bases, is_this))
      continue;
    Diagnostic& warning = report.diagnostics.emplace_back();
    warning.severity = Severity::warning;
    warning.message =
        fmt::format("the layer {} is left out, though it builds on this one", quote(layer.name));
    warning.help = "run the command in the folder of the project that lists it";
  }
  return report;
}

}  // namespace prefab::toolchain
