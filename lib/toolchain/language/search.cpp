#include <toolchain/language/search.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;

class FileFinder {
 public:
  FileFinder(Project& project, Reporter& reporter) : project_(project), reporter_(reporter) {}

  void add(Input input, bool is_context) {
    is_context_ = is_context;
    for (const fs::path& path : input.paths) add_path(path);
    for (Source& source : input.sources) {
      const std::size_t size = source.text.size();
      add_source(std::move(source.name), {}, size).text = std::move(source.text);
    }
  }

  std::vector<FoundSource> take_found() { return std::move(found_); }

 private:
  SourceText& add_source(std::string name, const fs::path& path, std::uintmax_t size) {
    SourceText& source = project_.sources.emplace_back();
    source.name = std::move(name);
    source.is_context = is_context_;
    found_.push_back({&source, static_cast<std::uint32_t>(project_.sources.size()), path, size});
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
    add_source(to_utf8(path), path, no_size ? 0 : size);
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
    bool has_source = false;
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_directory(error)) {
        if (is_searched_folder(entry.path()) && search(entry.path())) has_source = true;
      } else if (is_source_file(entry.path())) {
        has_source = true;
        // Reading a pipe that nobody named would wait for ever.
        entry.is_other(error) ? cannot_read(entry.path(), "it is not a file")
                              : add_file(entry.path());
      }
    }
    return has_source;
  }

  Project& project_;
  Reporter& reporter_;
  std::vector<FoundSource> found_;
  std::set<fs::path> seen_;
  bool is_context_ = false;
};

}  // namespace

bool is_source_file(const fs::path& path) {
  const std::string name = lower_case(to_utf8(path.filename()));
  // These two prefixes mark macOS's resource forks and Emacs's lock files.
  return (name.ends_with(".yaml") || name.ends_with(".yml")) && !name.starts_with("._") &&
         !name.starts_with(".#");
}

bool is_searched_folder(const fs::path& path) { return !to_utf8(path.filename()).starts_with('.'); }

std::vector<FoundSource> find_sources(Input input, Input context, Project& project,
                                      Reporter& reporter) {
  FileFinder finder(project, reporter);
  finder.add(std::move(input), false);
  finder.add(std::move(context), true);
  return finder.take_found();
}

}  // namespace prefab::toolchain
