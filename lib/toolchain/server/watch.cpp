#include <toolchain/server/watch.hpp>

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include <prefab/core/detail/file_watch.hpp>
#include <toolchain/language/project_file.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto poll_interval = 20ms;
constexpr std::size_t paths_per_poll = 110;
constexpr std::size_t most_recent_paths = 16;
/// An editor may empty or remove a file before it writes it, so that state has to last longer.
constexpr auto wait_while_empty = 200ms;
/// The coarsest file times in use, which are FAT's.
constexpr auto file_time_step = 2s;

std::set<fs::path> searched_entries(const fs::path& folder) {
  std::set<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) ? is_searched_folder(entry->path())
                                     : is_source_file(entry->path())) {
      entries.insert(entry->path());
    }
  }
  return entries;
}

}  // namespace

class SourceWatch::Watched {
 public:
  /// What counts as a change, beside coming and going.
  enum class Aspect { bytes, entries, presence };
  using Key = std::pair<fs::path::string_type, Aspect>;

  Watched(fs::path path, Aspect aspect) : path_(std::move(path)), aspect_(aspect) {
    if (aspect == Aspect::bytes) {
      file_.emplace(path_);
    } else {
      changed();
    }
  }

  Key key() const { return {path_.native(), aspect_}; }

  bool changed() {
    if (file_) return file_->changed();
    std::error_code absent;
    const fs::file_time_type time = last_write_time(path_, absent);
    const bool came_or_went = std::exchange(is_there_, !absent) != !absent;
    if (aspect_ == Aspect::presence || (time == time_ && is_settled_)) return came_or_went;
    time_ = time;
    is_settled_ = time < fs::file_time_type::clock::now() - file_time_step;
    const std::set<fs::path> before = std::exchange(entries_, searched_entries(path_));
    return came_or_went || entries_ != before;
  }

  bool is_empty_or_gone() const {
    std::error_code absent;
    return file_ && (fs::file_size(path_, absent) == 0 || absent);
  }

 private:
  fs::path path_;
  Aspect aspect_;
  std::optional<prefab::detail::FileWatch> file_;
  bool is_there_ = false;
  fs::file_time_type time_;
  bool is_settled_ = false;  // The time is too old for a later change to leave it the same.
  std::set<fs::path> entries_;
};

SourceWatch::SourceWatch() = default;
SourceWatch::~SourceWatch() = default;

Baked SourceWatch::settled(const std::function<Baked()>& build) {
  for (;;) {
    Baked result;
    try {
      result = build();
    } catch (const prefab::Exception& exception) {
      add_error(result.report, exception.error());
    }
    if (follow(result.report) && !poll_all()) return result;
  }
}

bool SourceWatch::follow(const Report& report) {
  using enum Watched::Aspect;
  std::map<Watched::Key, std::unique_ptr<Watched>> earlier;
  for (std::unique_ptr<Watched>& watched : std::exchange(all_, {}))
    earlier[watched->key()].swap(watched);
  bool knew_all = true;
  const auto keep = [&](const fs::path& path, Watched::Aspect aspect) {
    const auto [place, is_new] = earlier.try_emplace({path.native(), aspect});
    if (is_new) place->second = std::make_unique<Watched>(path, aspect);
    if (place->second) all_.push_back(std::move(place->second));
    knew_all = knew_all && !is_new;
  };
  for (const fs::path& path : report.files) keep(path, bytes);
  for (const fs::path& path : report.folders) keep(path, entries);
  for (const fs::path& path : report.assets) keep(path, presence);
  // These decide what the sources are, if the command line does not.
  keep(project_file_name, presence);
  for (const char* folder : default_folders) keep(folder, presence);
  std::erase_if(recent_,
                [&](const Watched* watched) { return earlier.at(watched->key()) != nullptr; });
  return knew_all;
}

bool SourceWatch::poll(Watched& watched) {
  if (!watched.changed()) return false;
  std::erase(recent_, &watched);
  recent_.push_front(&watched);
  if (recent_.size() > most_recent_paths) recent_.pop_back();
  return true;
}

bool SourceWatch::poll_all() {
  bool any = false;
  for (const std::unique_ptr<Watched>& watched : all_) any = poll(*watched) || any;
  return any;
}

bool SourceWatch::poll_some() {
  for (Watched* watched : recent_) {
    if (poll(*watched)) return true;
  }
  for (std::size_t count = 0; count < std::min(paths_per_poll, all_.size()); ++count) {
    if (poll(*all_[next_++ % all_.size()])) return true;
  }
  return false;
}

bool SourceWatch::wait(const std::function<bool()>& is_wanted) {
  for (auto waited = poll_interval;; waited += poll_interval) {
    std::this_thread::sleep_for(poll_interval);
    if (poll_some()) break;
    if (waited % 1s == 0s && is_wanted && is_wanted()) return false;
  }
  do {
    std::this_thread::sleep_for(recent_.front()->is_empty_or_gone() ? wait_while_empty
                                                                    : poll_interval / 2);
  } while (poll_all());
  return true;
}

}  // namespace prefab::toolchain
