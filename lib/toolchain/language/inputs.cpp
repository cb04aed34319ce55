#include <toolchain/language/inputs.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <thread>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/search.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/parse.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// One source on its way to becoming documents.
struct ParseJob : FoundSource {
  Reporter reporter;
  std::optional<std::vector<Node>> roots;
  bool unreadable = false;
};

/// Judged by the outermost lines alone, so that it also works on a file with mistakes.
bool holds_only_prefabs(std::string_view text) {
  std::size_t margin = std::string_view::npos;
  bool has_prefabs = false;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos || indent > margin || line[indent] == '#') continue;
    const std::string_view content = line.substr(indent);
    margin = line.starts_with("---") || line.starts_with("...") ? std::string_view::npos : indent;
    if (content.starts_with("prefabs:")) {
      has_prefabs = true;
    } else if (content.find_first_of(":{") != std::string_view::npos && content.front() != '\t') {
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

Documents read_inputs(Input input, const ProjectOptions& options, Project& project,
                      Reporter& reporter) {
  std::vector<ParseJob> jobs;
  for (FoundSource& found : find_sources(std::move(input), options.context, project, reporter)) {
    jobs.push_back({std::move(found)});
  }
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

}  // namespace prefab::toolchain
