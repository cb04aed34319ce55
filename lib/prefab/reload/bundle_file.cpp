#include <prefab/reload/bundle_file.hpp>

#include <algorithm>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <prefab/bundle/detail/arrival.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/file_watch.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {

struct BundleFile::State {
  struct File {
    std::string name() const { return detail::quote(detail::to_utf8(watch.path())); }

    detail::FileWatch watch;
    LoadOptions options;                           ///< `replaces` is the version that is loaded.
    std::shared_ptr<const std::string> waiting{};  ///< A newer one that is not.
  };

  /// Why the files that wait did not fit the library, which may change while they stay the same.
  struct Refusal {
    ErrorCode reason;
    std::uint64_t retirements;  ///< The library's count, from before the attempt.
  };

  std::uint64_t retirements() const {
    return pool_of(library.registry()).retirements.load(std::memory_order_acquire);
  }

  std::list<File>::iterator find(const std::filesystem::path& path) {
    return std::find_if(files.begin(), files.end(),
                        [&](const File& file) { return file.watch.path() == path; });
  }

  std::ptrdiff_t count_waiting() const {
    return std::count_if(files.begin(), files.end(),
                         [](const File& file) { return file.waiting != nullptr; });
  }

  Result<> read_changed_files() {
    for (File& file : files) {
      std::optional<Result<std::string>> bytes = file.watch.read_if_changed();
      if (!bytes) continue;
      file.waiting = nullptr;
      refusal.reset();
      if (!*bytes) return bytes->error();
      file.waiting = std::make_shared<const std::string>(std::move(**bytes));
    }
    return {};
  }

  detail::Arrival arrival_of(const File& file,
                             const std::shared_ptr<const std::string>& bytes) const {
    detail::Arrival arrival = detail::read_arrival(
        library.registry(), std::as_bytes(std::span(*bytes)), bytes, file.options);
    arrival.file = detail::to_utf8(file.watch.path());
    return arrival;
  }

  Result<bool> load_waiting_files() {
    std::vector<detail::Arrival> arrivals;
    std::string names;
    for (File& file : files) {
      if (file.waiting == nullptr) continue;
      Result<detail::Arrival> arrival =
          detail::catch_refusal([&] { return arrival_of(file, file.waiting); });
      if (!arrival) {
        if (arrival.error().code != ErrorCode::out_of_memory) file.waiting = nullptr;
        return detail::cannot_load(file.name(), arrival.error());
      }
      arrivals.push_back(std::move(*arrival));
      names += (names.empty() ? "" : " with ") + file.name();
    }
    if (arrivals.empty()) return false;

    const Result<std::vector<Bundle>> loaded = detail::catch_refusal(
        [&] { return install_together(library, arrivals.data(), arrivals.size()); });
    if (!loaded) return detail::cannot_load(names, loaded.error());
    auto next = loaded->begin();
    for (File& file : files) {
      if (std::exchange(file.waiting, nullptr) != nullptr) file.options.replaces = *next++;
    }
    return true;
  }

  Library& library;
  std::list<File> files{};
  std::optional<Refusal> refusal{};
};

BundleFile::BundleFile(Library& library) : state_(new State{library}) {}
BundleFile::BundleFile(BundleFile&&) noexcept = default;
BundleFile& BundleFile::operator=(BundleFile&&) noexcept = default;
BundleFile::~BundleFile() = default;

Result<BundleFile> BundleFile::open(Library& library, const std::filesystem::path& path,
                                    const LoadOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<BundleFile> {
    BundleFile file(library);
    if (const Result<Bundle> loaded = file.add_layer(path, options); !loaded) return loaded.error();
    return file;
  });
}

Result<Bundle> BundleFile::add_layer(const std::filesystem::path& path,
                                     const LoadOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<Bundle> {
    // In a list of its own, so that nothing is left to fail once the bundle is loaded.
    std::list<State::File> added;
    added.push_back({detail::FileWatch(path, detail::most_to_read(options)), options});
    State::File& file = added.back();
    if (state_->find(path) != state_->files.end())
      return Error{ErrorCode::already_exists, file.name() + " is loaded already"};
    Result<std::string> read = file.watch.read();
    if (!read) return read.error();
    const auto bytes = std::make_shared<const std::string>(std::move(*read));
    Result<Bundle> loaded = detail::catch_refusal([&] {
      detail::Arrival arrival = state_->arrival_of(file, bytes);
      return install_together(state_->library, &arrival, 1).front();
    });
    if (!loaded) return detail::cannot_load(file.name(), loaded.error());
    file.options.replaces = *loaded;
    state_->files.splice(state_->files.end(), added);
    return loaded;
  });
}

Result<> BundleFile::remove_layer(const std::filesystem::path& path) {
  const auto file = state_->find(path);
  if (file == state_->files.end() || file == state_->files.begin()) {
    return Error{ErrorCode::not_found,
                 "no layer was added with the path " + detail::quote(detail::to_utf8(path))};
  }
  Result<> unloaded = state_->library.unload(file->options.replaces);
  if (unloaded) state_->files.erase(file);
  return unloaded;
}

Result<bool> BundleFile::poll() {
  return detail::catching_bad_alloc([&]() -> Result<bool> {
    if (const Result<> read = state_->read_changed_files(); !read) return read.error();
    const std::uint64_t retirements = state_->retirements();
    const std::optional<State::Refusal> earlier = state_->refusal;
    if (earlier && earlier->retirements == retirements &&
        earlier->reason != ErrorCode::out_of_memory)
      return false;
    state_->refusal.reset();
    const std::ptrdiff_t waiting = state_->count_waiting();
    Result<bool> loaded = state_->load_waiting_files();
    if (loaded) return loaded;
    const ErrorCode reason = loaded.error().code;
    // If a bad file has dropped out, the others get their turn at the next poll.
    if (state_->count_waiting() == waiting) state_->refusal = State::Refusal{reason, retirements};
    if (earlier && earlier->reason == reason) return false;
    return loaded;
  });
}

const Bundle& BundleFile::bundle() const { return state_->files.front().options.replaces; }

}  // namespace prefab
