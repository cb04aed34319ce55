#include <prefab/core/detail/file_watch.hpp>

#include <chrono>
#include <limits>
#include <string>
#include <system_error>
#include <utility>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>

namespace prefab::detail {
namespace {

/// The coarsest file times in use, which are FAT's.
constexpr std::chrono::seconds file_time_step{2};
constexpr std::size_t largest_watched_file = std::numeric_limits<std::uint32_t>::max();

}  // namespace

FileWatch::FileWatch(std::filesystem::path path)
    : FileWatch(std::move(path), largest_watched_file) {
  changed();
}

FileWatch::FileWatch(std::filesystem::path path, std::size_t max_size)
    : path_(std::move(path)), max_size_(max_size) {}

FileWatch::Stamp FileWatch::stamp_now() const {
  std::error_code ignored;  // A file that is missing has a stamp of its own, and fails to read.
  const std::filesystem::file_time_type time = write_time(path_);
  return {time, file_size(path_, ignored),
          time < std::filesystem::file_time_type::clock::now() - file_time_step};
}

Result<std::string> FileWatch::read() {
  const Stamp stamp = stamp_now();
  Result<std::string> bytes = read_file(path_, max_size_);
  stamp_ = stamp;
  hash_ = bytes ? std::optional(std::hash<std::string>{}(*bytes)) : std::nullopt;
  return bytes;
}

std::optional<Result<std::string>> FileWatch::read_if_changed() {
  if (hash_ && stamp_now() == stamp_) return std::nullopt;
  const std::optional<std::size_t> before = hash_;
  Result<std::string> bytes = read();
  if (hash_ == before) return std::nullopt;
  return bytes;
}

}  // namespace prefab::detail
