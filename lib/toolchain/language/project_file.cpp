#include <toolchain/language/project_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/document.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

class ProjectFileReader {
 public:
  ProjectFileReader(const FileSystem& files, const fs::path& path, ProjectFile& project,
                    Reporter& reporter)
      : files_(files), folder_(path.parent_path()), project_(project), reporter_(reporter) {}

  std::vector<fs::path> bases;

  void read(const Document& document) {
    constexpr std::array<std::string_view, 3> keys{"sources", "asset_root", "bases"};
    const std::span<const Node> roots = document.roots();
    if (roots.size() > 1) reporter_.error(roots[1].where, "a project file is one YAML document");
    const Node root = roots.empty() ? Node{.where = {1, 0}} : roots.front();
    for (const auto& [key, value] : root.entries()) {
      if (root.find(key.text()) != &value) {
        reporter_.error(key.where, fmt::format("the key {} is written twice", quote(key.text())));
      } else if (key.text() == "sources") {
        for (const Node& item : value.one_or_more())
          project_.sources.push_back(path_in(item, false));
      } else if (key.text() == "bases") {
        for (const Node& item : value.one_or_more()) bases.push_back(path_in(item, false));
      } else if (key.text() == "asset_root") {
        project_.asset_root = path_in(value, true);
      } else {
        reporter_.error(key.where, fmt::format("a project file has no key {}", quote(key.text())))
            .help(Suggestion(key.text()).offer_all(keys).help());
      }
    }
    if (project_.sources.empty() && !reporter_.failed()) {
      reporter_.error(root.where, "the project file names no sources")
          .help("write, for example, 'sources: [schemas, prefabs]'");
    }
  }

 private:
  /// An asset root is looked for only by the commands that use it.
  fs::path path_in(const Node& node, bool may_be_absent) {
    if (!node.is(NodeKind::scalar) || node.text().empty()) {
      if (!node.is(NodeKind::invalid)) reporter_.error(node.where, "expected a path");
      return {};
    }
    std::string text(node.text());
    std::replace(text.begin(), text.end(), '\\', '/');
    fs::path path = (folder_ / from_utf8(text)).lexically_normal();
    if (may_be_absent) return path;
    if (const Result<FileInfo> info = files_.info(path); !info) {
      reporter_
          .error(node.where,
                 fmt::format("cannot read {}: {}", quote(to_utf8(path)), info.error().message))
          .help(help_for_missing(text, path));
      project_.report.folders.push_back(path);  // So that a watch sees it appear.
    }
    return path;
  }

  std::string help_for_missing(std::string_view text, const fs::path& path) const {
    if (text.find('*') != std::string_view::npos) return "name the folder; all of it is searched";
    if (text.find(',') != std::string_view::npos)
      return "a list needs brackets: [schemas, prefabs]";
    std::vector<std::string> names;
    if (const auto beside = files_.list(path.parent_path() / ".")) {
      for (const fs::path& other : *beside) names.push_back(to_utf8(other.filename()));
    }
    const std::string name = to_utf8(path.filename());
    Suggestion suggestion(name);
    return suggestion.offer_all(names).closest().empty() ? "" : suggestion.help();
  }

  const FileSystem& files_;
  fs::path folder_;
  ProjectFile& project_;
  Reporter& reporter_;
};

/// Goes by the text, since parsing would cost as much as reading the project.
bool has_prefabs_section(std::string_view text) {
  constexpr std::string_view key = "prefabs";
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

/// Looks at the nearest entries only, since a folder of art or of tools may be vast. Build folders
/// and other projects do not count.
bool holds_prefabs(const FileSystem& files, const fs::path& start) {
  constexpr std::size_t most_entries = 500;
  std::deque<fs::path> paths{start};
  for (std::size_t index = 0; index < std::min(paths.size(), most_entries); ++index) {
    const fs::path& path = paths[index];
    const bool is_source = is_source_file(path);
    if (!is_source && !is_searched_folder(path)) continue;
    const Result<FileInfo> info = files.info(path);
    if (info && info->type == FileInfo::Type::file && is_source) {
      Result<std::string> bytes = files.read(path);
      if (bytes && has_prefabs_section(SourceText({}, std::move(*bytes)).text())) return true;
    }
    if (!info || info->type != FileInfo::Type::folder || files.info(path / project_file_name) ||
        files.info(path / "CMakeCache.txt"))
      continue;
    if (Result<std::vector<fs::path>> inside = files.list(path)) {
      std::sort(inside->begin(), inside->end(), [](const fs::path& a, const fs::path& b) {
        return std::pair(!is_source_file(a), a.native()) <
               std::pair(!is_source_file(b), b.native());
      });
      paths.insert(paths.end(), inside->begin(), inside->end());
    }
  }
  return false;
}

using SeenFiles = std::set<fs::path>;
void add_base(ProjectFile& project, const FileSystem& files, const fs::path& base, SeenFiles& seen);

ProjectFile read_project_file(const FileSystem& files, const fs::path& path, SeenFiles& seen) {
  // One that is reached again, even by a cycle, adds nothing.
  if (const auto info = files.info(path); info && !seen.insert(info->identity).second) return {};
  ProjectFile project{{.files = {path}}};
  Result<std::string> bytes = files.read(path);
  if (!bytes) {
    add_error(project.report, bytes.error());
    return project;
  }
  const std::shared_ptr<const SourceText> source =
      std::make_shared<SourceText>(to_utf8(path), std::move(*bytes));
  const Document document(source);
  Reporter reporter;
  reporter.add_all(document.problems());
  ProjectFileReader reader(files, path, project, reporter);
  reader.read(document);
  if (reporter.failed()) project.report.status = Status::invalid;
  project.report.diagnostics = reporter.diagnostics({&source, 1});
  for (const fs::path& base : reader.bases) {
    if (project.report) add_base(project, files, base, seen);
  }
  return project;
}

void add_base(ProjectFile& project, const FileSystem& files, const fs::path& base,
              SeenFiles& seen) {
  if (!is_project_file(base)) return project.bases.push_back({{base}});
  const ProjectFile other = read_project_file(files, base, seen);
  add_report(project.report, other.report);
  project.bases.insert(project.bases.end(), other.bases.begin(), other.bases.end());
  project.bases.push_back({other.sources});
}

}  // namespace

ProjectFile read_project_file(const FileSystem& files, const fs::path& path) {
  SeenFiles seen;
  return read_project_file(files, path, seen);
}

void add_base(ProjectFile& project, const FileSystem& files, const fs::path& base) {
  SeenFiles seen;
  add_base(project, files, base, seen);
}

std::optional<fs::path> find_project_file(const fs::path& start) {
  std::error_code absent;
  fs::path way_up;
  for (fs::path folder = start;; folder = folder.parent_path(), way_up /= "..") {
    if (fs::exists(folder / project_file_name, absent)) return way_up / project_file_name;
    const auto is_there = [&](const char* name) { return fs::exists(folder / name, absent); };
    if (std::ranges::any_of(default_folders, is_there) || !folder.has_relative_path())
      return std::nullopt;
  }
}

std::vector<fs::path> find_left_out(const FileSystem& files, const fs::path& folder) {
  Result<std::vector<fs::path>> paths = files.list(folder);
  if (!paths) return {};
  Spellings spellings(files);
  std::set<std::string> read;
  for (const char* name : default_folders) {
    if (files.info(folder / name)) read.insert(spellings.as_listed(folder, name));
  }
  std::erase_if(*paths, [&](const fs::path& path) {
    return read.contains(to_utf8(path.filename())) || !holds_prefabs(files, path);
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

void add_report(Report& report, const Report& earlier) {
  const auto prepend = [](auto& items, const auto& more) {
    items.insert(items.begin(), more.begin(), more.end());
  };
  prepend(report.diagnostics, earlier.diagnostics);
  prepend(report.files, earlier.files);
  prepend(report.folders, earlier.folders);
  report.status = std::max(report.status, earlier.status);
}

}  // namespace prefab::toolchain
