#include <toolchain/language/workspace.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include <prefab/bundle/detail/kept_sources.hpp>
#include <prefab/core/detail/files.hpp>
#include <toolchain/language/file_finder.hpp>
#include <toolchain/language/model/keys.hpp>
#include <toolchain/language/named_files.hpp>
#include <toolchain/language/overlaid_files.hpp>
#include <toolchain/language/read/definitions.hpp>
#include <toolchain/language/resolve/resolve.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/table.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

}  // namespace

/// One call of `load`.
class Workspace::Loader {
 public:
  Loader(Workspace& workspace, const ProjectOptions& options)
      : workspace_(workspace),
        options_(options),
        files_(*workspace.files_, workspace.overlays_),
        finder_(files_, project_.report, reporter_),
        named_(files_, project_.report, reporter_) {
    ++workspace.loads_;
  }

  Project run(Input input) {
    for (const Input& base : options_.read.bases) {
      add(base, {.base = base_count_++});
    }
    add(std::move(input), {});
    add(options_.context, {.is_context = true});
    parse_changed();
    reporter_.intercept = [this](const Problem& problem) {
      return problem.severity == Severity::error || !project_.is_in_base(problem.where);
    };
    for (const Kept* file : sources_) {
      if (file->document == nullptr) continue;
      reporter_.add_all(file->document->problems());
      project_.documents.push_back(file->document);
    }
    const fs::path& asset_root = options_.read.asset_root;
    if (!asset_root.empty()) named_.check_asset_root(asset_root);
    if (project_.report.status == Status::ok) {
      Context context(project_, options_, reporter_);
      context.has_unread_file = has_unread_file_;
      context.read_table = [this](const Name& path) { return read_table(path); };
      if (!asset_root.empty()) {
        context.check_asset = [&](const Name& path) {
          if (!project_.is_in_base(path.where)) named_.check_asset(asset_root, path);
        };
      }
      read_definitions(context);
      resolve_prefabs(context);
      if (reporter_.failed()) project_.report.status = Status::invalid;
    }
    project_.report.diagnostics = reporter_.diagnostics(project_.sources);
    return std::move(project_);
  }

 private:
  /// Where a file comes from.
  struct Origin {
    std::optional<int> base{};
    bool is_context = false;
    /// For a bundle's kept source, the only tables that it can name.
    std::shared_ptr<const MemoryFiles> sealed{};
  };

  void add_file(const std::string& name, std::string bytes, const Origin& origin) {
    if (starts_as_bundle(bytes)) return add_bundle(name, bytes, origin);
    if (check_size(name, bytes.size())) sources_.push_back(&keep(name, std::move(bytes), origin));
  }

  void add_bundle(const std::string& name, const std::string& bytes, Origin origin) {
    Result<std::vector<prefab::detail::KeptSource>> kept =
        prefab::detail::unpack_sources(std::as_bytes(std::span(bytes)), options_.read.limits.bytes);
    if (!kept) {
      const char* const advice =
          origin.base || origin.is_context
              ? "compile it with --keep-sources, or give its sources in its place"
              : "give its sources in its place; if only a schema has changed, 'prefabc migrate' "
                "converts it without them";
      reporter_
          .error({}, fmt::format("cannot {} the bundle '{}': {}",
                                 origin.base ? "build on" : "read sources from", name,
                                 kept.error().message))
          .help(kept.error().code == ErrorCode::not_found ? advice : "");
      has_unread_file_ = true;
      return;
    }
    const auto tables = std::make_shared<MemoryFiles>();
    origin.sealed = tables;
    for (prefab::detail::KeptSource& source : *kept) {
      const std::string full = name + '/' + source.name;
      if (!check_size(full, source.bytes.size())) continue;
      source.is_table ? tables->write(from_utf8(full), std::move(source.bytes))
                      : sources_.push_back(&keep(full, std::move(source.bytes), origin));
    }
  }

  void add(Input input, const Origin& origin) {
    const std::size_t first = project_.report.files.size();
    const std::vector<FileFinder::Found> found = finder_.find(input.paths);
    files_.will_read(std::span(project_.report.files).subspan(first));
    for (const auto& [path, size] : found) {
      if (!is_bundle_file(path) && !check_size(to_utf8(path), size)) continue;
      if (Result<std::string> bytes = files_.read(path)) {
        add_file(to_utf8(path), std::move(*bytes), origin);
      } else {
        if (bytes.error().code == ErrorCode::io) project_.report.status = Status::unreadable;
        reporter_.error({}, bytes.error().message);
        has_unread_file_ = true;
      }
    }
    for (Source& source : input.sources) {
      const std::string name = lower_case(source.name);
      if (name.ends_with(".csv") || name.ends_with(".tsv")) {
        if (check_size(source.name, source.text.size()))
          given_tables_.write(from_utf8(source.name), std::move(source.text));
      } else {
        add_file(source.name, std::move(source.text), origin);
      }
    }
  }

  const Table* read_table(const Name& written) {
    std::string relative(written.text);
    std::replace(relative.begin(), relative.end(), '\\', '/');
    const fs::path folder = from_utf8(project_.source_of(written.where).name).parent_path();
    const fs::path path = (folder / from_utf8(relative)).lexically_normal();
    const Origin origin = origins_.at(written.where.file);
    if (const auto known = tables_.find({origin.sealed.get(), path}); known != tables_.end()) {
      // A layer keeps each table that it names, even if a base names it too.
      if (known->second != nullptr && !origin.base)
        project_.base_files.erase(known->second->rows().where.file);
      return known->second;
    }
    std::optional<std::string> bytes =
        origin.sealed ? bytes_of_kept_table(*origin.sealed, path, written)
                      : bytes_of_table(folder, {relative, written.where}, path);
    if (!bytes) return nullptr;
    Kept& file = keep(to_utf8(path), std::move(*bytes), origin);
    if (file.table == nullptr) {
      file.table = std::make_shared<Table>(file.source, file.number);
      ++workspace_.parse_count_;
    }
    project_.tables.emplace(file.number, file.table);
    reporter_.add_all(file.table->problems());
    return tables_[{origin.sealed.get(), path}] =
               file.table->problems().failed() ? nullptr : file.table.get();
  }

  std::optional<std::string> bytes_of_kept_table(const MemoryFiles& tables, const fs::path& path,
                                                 const Name& written) {
    if (Result<std::string> bytes = tables.read(path)) return std::move(*bytes);
    reporter_
        .error(written.where,
               fmt::format("the table {} is not among the sources that its bundle keeps",
                           quote(written.text)))
        .help("those cannot name a file outside themselves");
    return std::nullopt;
  }

  std::optional<std::string> bytes_of_table(const fs::path& folder, const Name& relative,
                                            const fs::path& path) {
    if (Result<std::string> given = given_tables_.read(path)) return std::move(*given);
    return named_.read_table(folder, relative);
  }

  bool check_size(std::string_view name, std::uintmax_t size) {
    if (size <= max_file_size) return true;
    reporter_.error({}, fmt::format("'{}' is larger than the limit of {} MiB for one file", name,
                                    max_file_size >> 20U));
    has_unread_file_ = true;
    return false;
  }

  /// Makes a file part of the project. It has a document if these bytes were parsed before.
  Kept& keep(const std::string& name, std::string bytes, const Origin& origin) {
    auto& kept = workspace_.kept_;
    auto [place, end] = kept.equal_range(name);
    while (place != end && place->second.load == workspace_.loads_) ++place;
    if (place == end) place = kept.emplace(name, Kept{static_cast<std::uint32_t>(kept.size() + 1)});
    Kept& file = place->second;
    const std::uint64_t allowance = options_.read.limits.values / 1000;
    if (!file.source || file.source->bytes() != bytes || file.alias_allowance != allowance)
      file = {file.number, std::make_shared<SourceText>(name, std::move(bytes)), {}, allowance};
    file.load = workspace_.loads_;
    project_.sources.resize(kept.size());
    project_.sources[file.number - 1] = file.source;
    origins_[file.number] = origin;
    if (origin.is_context) project_.context_files.insert(file.number);
    if (origin.base) project_.base_files[file.number] = *origin.base;
    return file;
  }

  /// The largest files start first, so that no thread is left with one at the end.
  void parse_changed() {
    if (options_.schemas_only) {
      std::erase_if(sources_, [](Kept* file) { return holds_no_types(file->source->text()); });
    }
    const auto size_of = [](const Kept* file) { return file->source->text().size(); };
    std::vector<Kept*> changed;
    std::size_t total = 0;
    for (Kept* file : sources_) {
      if (file->document != nullptr) continue;
      changed.push_back(file);
      total += size_of(file);
    }
    workspace_.parse_count_ += changed.size();
    std::sort(changed.begin(), changed.end(),
              [&](const Kept* a, const Kept* b) { return size_of(a) > size_of(b); });

    std::mutex progress_mutex;
    std::size_t done = 0;
    const std::function<void(std::size_t)> advance = [&](std::size_t bytes) {
      if (!options_.read.progress) return;
      const std::lock_guard lock(progress_mutex);
      done = std::min(done + bytes, total);
      options_.read.progress("reading", done, total);
    };
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t index = next++; index < changed.size(); index = next++) {
        Kept& file = *changed[index];
        file.document = std::make_shared<Document>(
            file.source, ParseSettings{file.number, file.alias_allowance, advance});
      }
    };
    const unsigned wanted =
        options_.read.threads != 0 ? options_.read.threads : std::thread::hardware_concurrency();
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min<std::size_t>(wanted, changed.size())) {
      // With both policies, a system that has no thread to spare runs the work in `get`.
      others.push_back(std::async(std::launch::async | std::launch::deferred, work));
    }
    work();
    for (std::future<void>& other : others) other.get();
  }

  Workspace& workspace_;
  const ProjectOptions& options_;
  OverlaidFiles files_;
  Project project_;
  Reporter reporter_;
  FileFinder finder_;
  NamedFiles named_;
  std::vector<Kept*> sources_;  // In the order in which they were given.
  MemoryFiles given_tables_;
  std::map<std::pair<const MemoryFiles*, fs::path>, const Table*> tables_;
  std::map<std::uint32_t, Origin> origins_;  // By file number.
  int base_count_ = 0;
  bool has_unread_file_ = false;
};

void Workspace::set_overlay(const fs::path& path, std::string text) {
  overlays_.write(path, std::move(text));
}

void Workspace::remove_overlay(const fs::path& path) { overlays_.remove(path); }

Project Workspace::load(Input input, const ProjectOptions& options) {
  std::shared_ptr<Project> below;
  if (!options.read.bases.empty() && !options.schemas_only && !options.trusts_bases) {
    below = std::make_shared<Project>(Loader(*this, options).run({}));
    if (!below->report) return std::move(*below);
  }
  Project project = Loader(*this, options).run(std::move(input));
  project.below = std::move(below);
  for (auto& [name, file] : kept_) {
    if (file.load != loads_) file = {file.number};
  }
  return project;
}

}  // namespace prefab::toolchain
