#include <toolchain/language/project_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/document.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

bool lies_within(const FileSystem& files, const fs::path& inner, const fs::path& outer) {
  const Result<FileInfo> part = files.info(inner);
  const Result<FileInfo> whole = files.info(outer);
  return part && whole && lies_in(part->identity, whole->identity);
}

/// By identity, and whether their bases are still being read.
using SeenFiles = std::map<fs::path, bool>;

class ProjectFileReader {
 public:
  ProjectFileReader(const FileSystem& files, const fs::path& path, ProjectFile& project,
                    const SeenFiles& seen, Reporter& reporter)
      : files_(files),
        folder_(path.parent_path()),
        project_(project),
        seen_(seen),
        reporter_(reporter) {}

  std::vector<fs::path> bases;

  void read(const Document& document) {
    constexpr std::array<std::string_view, 4> keys{"sources", "asset_root", "bases", "layers"};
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
        for (const Node& item : value.one_or_more()) add_base(item);
      } else if (key.text() == "layers") {
        project_.has_layers_key = true;
      } else if (key.text() == "asset_root") {
        project_.asset_root = path_in(value, true);
      } else {
        reporter_.error(key.where, fmt::format("a project file has no key {}", quote(key.text())))
            .help(Suggestion(key.text()).offer_all(keys).help());
      }
    }
    if (const Node* layers = root.find("layers")) {
      for (const Node& item : layers->one_or_more()) add_layer(item);
    }
    if (project_.sources.empty() && !reporter_.failed()) {
      reporter_.error(root.where, "the project file names no sources")
          .help("write, for example, 'sources: [schemas, prefabs]'");
    }
  }

 private:
  void add_base(const Node& node) {
    const Result<FileInfo> info = files_.info(bases.emplace_back(path_in(node, false)));
    const auto seen = info ? seen_.find(info->identity) : seen_.end();
    if (seen == seen_.end() || !seen->second) return;
    reporter_.error(node.where,
                    fmt::format("a cycle of bases: {} builds on this project", quote(node.text())));
  }

  void add_layer(const Node& node) {
    fs::path path = path_in(node, false);
    if (is_project_file(path) || !path.has_filename()) path = path.parent_path();
    if (reporter_.failed()) return;
    if (path.empty()) path = ".";
    const auto overlaps = [&](const fs::path& other) {
      return lies_within(files_, path, other) || lies_within(files_, other, path);
    };
    if (std::ranges::any_of(project_.sources, overlaps)) {
      reporter_
          .error(node.where, fmt::format("the layer {} overlaps the sources", quote(node.text())))
          .help("a file belongs to the project or to a layer, not to both");
    }
    const Result<FileInfo> info = files_.info(path);
    if (info && info->type != FileInfo::Type::folder && is_bundle_file(path)) {
      reporter_.error(node.where, fmt::format("the layer {} is a bundle", quote(node.text())))
          .help("list the folder or the file that it is baked from");
    }
    const fs::path name = folder_.empty() ? path : path.lexically_proximate(folder_);
    if (info && std::ranges::count(project_.layers, info->identity, &ListedLayer::identity) == 0)
      project_.layers.push_back({to_utf8(name), path, info->identity, project_.sources});
  }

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
  const SeenFiles& seen_;
  Reporter& reporter_;
};

void add_base(ProjectFile& project, const FileSystem& files, const fs::path& base, SeenFiles& seen);

ProjectFile read_project_file(const FileSystem& files, const fs::path& path, SeenFiles& seen) {
  const Result<FileInfo> info = files.info(path);
  const fs::path& identity = info ? info->identity : path;
  // One that is reached again adds nothing.
  if (!seen.emplace(identity, true).second) return {};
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
  ProjectFileReader reader(files, path, project, seen, reporter);
  reader.read(document);
  if (reporter.failed()) project.report.status = Status::invalid;
  project.report.diagnostics = reporter.diagnostics({&source, 1});
  for (const fs::path& base : reader.bases) {
    if (project.report) add_base(project, files, base, seen);
  }
  seen[identity] = false;
  return project;
}

void add_base(ProjectFile& project, const FileSystem& files, const fs::path& base,
              SeenFiles& seen) {
  if (!is_project_file(base)) return project.bases.push_back({{base}});
  const ProjectFile other = read_project_file(files, base, seen);
  add_report(project.report, other.report);
  project.bases.insert(project.bases.end(), other.bases.begin(), other.bases.end());
  project.bases.push_back({other.sources});
  for (const auto* layers : {&other.layers_of_bases, &other.layers})
    project.layers_of_bases.insert(project.layers_of_bases.end(), layers->begin(), layers->end());
}

bool builds_on_its_ground(const FileSystem& files, const ProjectFile& own,
                          const ListedLayer& layer) {
  return std::ranges::all_of(layer.ground, [&](const fs::path& source) {
    return std::ranges::any_of(own.bases, [&](const compiler::Input& base) {
      return holds_sources(files, base, {{}, {source}});
    });
  });
}

/// Another of the project's layers that lies among this one's sources, or null.
const ListedLayer* find_inner_layer(const FileSystem& files, const ProjectFile& project,
                                    const ProjectFile& own, const ListedLayer& layer) {
  for (const fs::path& source : own.sources) {
    const Result<FileInfo> info = files.info(source);
    for (const ListedLayer& other : project.layers) {
      if (info && other.identity != layer.identity && lies_in(other.identity, info->identity))
        return &other;
    }
  }
  return nullptr;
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

ProjectFile read_layer(const FileSystem& files, const ProjectFile& project,
                       const ListedLayer& layer) {
  const fs::path file = layer.path / project_file_name;
  ProjectFile own{{}, {layer.path}, {}, {{project.sources}}};
  const bool has_file = static_cast<bool>(files.info(file));
  if (has_file) own = read_project_file(files, file);
  if (!own.report) return own;
  if (own.asset_root.empty()) own.asset_root = project.asset_root;
  const auto base = std::ranges::find_if(
      own.bases, [&](const compiler::Input& one) { return holds_sources(files, one, project); });
  if (base == own.bases.end() || (has_file && !builds_on_its_ground(files, own, layer))) {
    add_error(own.report,
              {ErrorCode::invalid_source,
               fmt::format("the layer {} does not build on the project that lists it",
                           quote(layer.name))},
              fmt::format("name that project's file under 'bases' in {}", quote(to_utf8(file))));
  } else if (!own.layers.empty()) {
    add_error(own.report,
              {ErrorCode::invalid_source,
               fmt::format("the layer {} lists layers of its own", quote(layer.name))},
              "list them all in the project that they build on");
  } else if (const ListedLayer* inner = find_inner_layer(files, project, own, layer)) {
    add_error(own.report,
              {ErrorCode::invalid_source,
               fmt::format("the layer {} lies among the sources of the layer {}",
                           quote(inner->name), quote(layer.name))},
              "a file belongs to one layer; to build on another, name that under 'bases'");
  } else {
    // The command line may have added to both. What is named twice is read once.
    base->paths = project.sources;
    own.bases.insert(base, project.bases.begin(), project.bases.end());
  }
  return own;
}

bool holds_sources(const FileSystem& files, const compiler::Input& base,
                   const ProjectFile& project) {
  return std::ranges::any_of(base.paths, [&](const fs::path& path) {
    return std::ranges::any_of(
        project.sources, [&](const fs::path& source) { return lies_within(files, source, path); });
  });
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
