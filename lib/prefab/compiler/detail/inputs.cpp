#include <prefab/compiler/detail/inputs.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

#include <prefab/compiler/detail/limits.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/compiler/detail/yaml/parse.hpp>
#include <prefab/core/detail/files.hpp>

namespace prefab::compiler::detail {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;

/// One source on its way to becoming documents.
struct ParseJob {
  SourceText* source;
  std::uint32_t file;
  fs::path path;  // Empty for a source that is already in memory.
  std::uintmax_t size;
  Reporter reporter;
  std::optional<std::vector<Node>> roots;
  bool unreadable = false;
};

class FileFinder {
 public:
  FileFinder(Project& project, Reporter& reporter) : project_(project), reporter_(reporter) {}

  void add(Input input, bool is_context) {
    is_context_ = is_context;
    for (const fs::path& path : input.paths) add_path(path);
    for (Source& source : input.sources) {
      const std::size_t size = source.text.size();
      add_job(std::move(source.name), {}, size).text = std::move(source.text);
    }
  }

  std::vector<ParseJob> take_jobs() { return std::move(jobs_); }

 private:
  SourceText& add_job(std::string name, const fs::path& path, std::uintmax_t size) {
    SourceText& source = project_.sources.emplace_back();
    source.name = std::move(name);
    source.is_context = is_context_;
    jobs_.push_back({&source, static_cast<std::uint32_t>(project_.sources.size()), path, size});
    return source;
  }

  void cannot_read(const fs::path& path, std::string_view reason) {
    project_.report.status = Status::unreadable;
    reporter_.error({}, fmt::format("cannot read '{}': {}", to_utf8(path), reason));
  }

  /// A file or folder that is reached twice, by a link or on the command line, counts once.
  bool is_new(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return seen_.insert(error ? path : real).second;
  }

  void add_path(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) return cannot_read(path, error.message());
    if (!fs::is_directory(status)) return add_file(path);
    if (!search(path) && project_.report.status == Status::ok) {
      reporter_.error({},
                      fmt::format("the folder '{}' holds no .yaml or .yml file", to_utf8(path)));
    }
  }

  void add_file(const fs::path& path) {
    if (!is_new(path)) return;
    std::error_code no_size;
    const std::uintmax_t size = fs::file_size(path, no_size);
    project_.report.files.push_back(path);
    add_job(to_utf8(path), path, no_size ? 0 : size);
  }

  /// Returns false if the folder is known to hold no source.
  bool search(const fs::path& folder) {
    if (!is_new(folder)) return true;
    project_.report.folders.push_back(folder);
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
      entries.push_back(*next);
    }
    if (error) cannot_read(folder, error.message());
    std::sort(entries.begin(), entries.end());
    bool found = false;
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_directory(error)) {
        if (is_searched_folder(entry.path()) && search(entry.path())) found = true;
      } else if (is_source_file(entry.path())) {
        found = true;
        // Reading a pipe that nobody named would wait for ever.
        entry.is_other(error) ? cannot_read(entry.path(), "it is not a file")
                              : add_file(entry.path());
      }
    }
    return found;
  }

  Project& project_;
  Reporter& reporter_;
  std::vector<ParseJob> jobs_;
  std::set<fs::path> seen_;
  bool is_context_ = false;
};

/// Judged by the outermost lines alone, so that it also works on a file with mistakes.
bool holds_only_prefabs(std::string_view text) {
  std::size_t margin = std::string_view::npos;
  bool has_prefabs = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos || indent > margin || line[indent] == '#') continue;
    const std::string_view content = line.substr(indent);
    margin = line.starts_with("---") || line.starts_with("...") ? std::string_view::npos : indent;
    if (content.starts_with("prefabs:")) {
      has_prefabs = true;
    } else if (content.find(':') != std::string_view::npos && content.front() != '\t') {
      return false;
    }
  }
  return has_prefabs;
}

bool fetch_text(ParseJob& job) {
  if (!job.path.empty() && job.size <= max_file_size) {
    Result<std::string> bytes = prefab::detail::read_file(job.path, max_file_size);
    if (!bytes) {
      job.unreadable = bytes.error().code == ErrorCode::io;
      job.reporter.error({}, bytes.error().message);
      return false;
    }
    job.source->text = std::move(*bytes);
  }
  if (job.size <= max_file_size) return true;
  job.source->text.clear();
  job.reporter.error({}, fmt::format("'{}' is larger than the limit of {} MiB for one file",
                                     job.source->name, max_file_size >> 20U));
  return false;
}

void run_job(ParseJob& job, const ProjectOptions& options,
             const std::function<void(std::size_t)>& advance, Arena& arena) {
  if (!fetch_text(job)) return;
  std::string& text = job.source->text;
  const std::optional<SyntaxError> error = clean_text(text);
  if (options.schemas_only && holds_only_prefabs(text)) {
    job.roots.emplace();
  } else if (error) {
    job.reporter.error({job.file, static_cast<std::uint32_t>(error->offset)}, error->message)
        .help(error->help);
  } else {
    job.roots = parse_yaml(text, {job.file, options.read.limits.values / 1000, advance}, arena,
                           job.reporter);
  }
}

/// The largest files start first, so that no thread is left with one at the end.
void run_jobs(std::vector<ParseJob>& jobs, const ProjectOptions& options, Project& project) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](auto a, auto b) { return jobs[a].size > jobs[b].size; });
  std::atomic<std::size_t> next = 0;
  std::mutex progress_mutex;
  std::size_t done = 0;
  std::size_t total = 0;
  for (const ParseJob& job : jobs) total += job.size;
  const std::function<void(std::size_t)> advance = [&](std::size_t bytes) {
    if (!options.read.progress) return;
    const std::lock_guard lock(progress_mutex);
    done = std::min(done + bytes, total);
    options.read.progress("reading", done, total);
  };
  const auto work = [&](Arena* arena) {
    for (std::size_t index = next++; index < order.size(); index = next++) {
      run_job(jobs[order[index]], options, advance, *arena);
    }
  };
  const unsigned wanted =
      options.read.threads != 0 ? options.read.threads : std::thread::hardware_concurrency();
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(wanted, jobs.size())) {
    // With both policies, a system that has no thread to spare runs the work in `get`.
    others.push_back(std::async(std::launch::async | std::launch::deferred, work,
                                &project.arenas.emplace_back()));
  }
  work(&project.arenas.emplace_back());
  for (std::future<void>& other : others) other.get();
}

}  // namespace

bool is_source_file(const fs::path& path) {
  const std::string name = lower_case(to_utf8(path.filename()));
  // These two prefixes mark macOS's resource forks and Emacs's lock files.
  return (name.ends_with(".yaml") || name.ends_with(".yml")) && !name.starts_with("._") &&
         !name.starts_with(".#");
}

bool is_searched_folder(const fs::path& path) { return !to_utf8(path.filename()).starts_with('.'); }

Documents read_inputs(Input input, const ProjectOptions& options, Project& project,
                      Reporter& reporter) {
  FileFinder finder(project, reporter);
  finder.add(std::move(input), false);
  finder.add(options.context, true);
  std::vector<ParseJob> jobs = finder.take_jobs();
  run_jobs(jobs, options, project);

  Documents documents;
  for (ParseJob& job : jobs) {
    reporter.take_all(job.reporter);
    if (job.unreadable) project.report.status = Status::unreadable;
    if (job.roots) {
      documents.roots.insert(documents.roots.end(), job.roots->begin(), job.roots->end());
    } else {
      documents.unparsed.push_back(job.source->text);
    }
  }
  return documents;
}

}  // namespace prefab::compiler::detail
