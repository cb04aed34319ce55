#include <prefab/core/detail/file_watch.hpp>

#include <chrono>
#include <string>
#include <system_error>
#include <utility>

#include <prefab/core/detail/files.hpp>

namespace prefab::detail {
namespace {

/// The coarsest file times in use, which are FAT's.
constexpr std::chrono::seconds file_time_step{2};
constexpr std::size_t largest_watched_file = std::size_t{1} << 32U;

}  // namespace

FileWatch::FileWatch(std::filesystem::path path) : path_(std::move(path)) { changed(); }

bool FileWatch::changed() {
  std::error_code ignored;  // A file that is missing has a stamp of its own, and fails to read.
  const Stamp stamp{last_write_time(path_, ignored), file_size(path_, ignored)};
  const bool is_settled =
      stamp.time < std::filesystem::file_time_type::clock::now() - file_time_step;
  if (hash_ && stamp == stamp_ && is_settled == is_settled_) return false;
  stamp_ = stamp;
  is_settled_ = is_settled;

  const Result<std::string> bytes = read_file(path_, largest_watched_file);
  const std::optional<std::size_t> before = std::exchange(hash_, std::nullopt);
  if (bytes) hash_ = std::hash<std::string>{}(*bytes);
  return hash_ != before;
}

}  // namespace prefab::detail
