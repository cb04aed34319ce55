#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <prefab/core/result.hpp>

namespace prefab::detail {

/// Notices, by polling, that a file's bytes have changed. It reads them only when the file's time
/// or size gives cause, so a quiet poll does not open the file.
class FileWatch {
 public:
  /// Takes the file as it is now, or its absence, as the starting point.
  explicit FileWatch(std::filesystem::path path);
  /// Reads nothing yet. A file of more than `max_size` bytes counts as unreadable.
  FileWatch(std::filesystem::path path, std::size_t max_size);

  const std::filesystem::path& path() const { return path_; }

  /// Whether the bytes differ from those at the last call. Becoming unreadable is a change, and so
  /// is becoming readable again.
  bool changed() { return read_if_changed().has_value(); }
  /// The same, giving the very bytes that were compared, or why there are none.
  std::optional<Result<std::string>> read_if_changed();
  /// Reads the file whatever its state, and takes that as the starting point.
  Result<std::string> read();

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;
    /// It is too old for a later write to leave it the same.
    bool is_settled = false;
    friend bool operator==(const Stamp&, const Stamp&) = default;
  };

  Stamp stamp_now() const;

  std::filesystem::path path_;
  std::size_t max_size_;
  Stamp stamp_;  ///< From just before the bytes were read.
  std::optional<std::size_t> hash_;
};

}  // namespace prefab::detail
