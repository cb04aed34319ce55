#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace prefab::detail {

/// Notices, by polling, that a file's bytes have changed. It reads them only when the file's time
/// or size gives cause, so a quiet poll does not open the file.
class FileWatch {
 public:
  /// Takes the file as it is now, or its absence, as the starting point.
  explicit FileWatch(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  /// Whether the bytes differ from those at the last call. Becoming unreadable is a change, and so
  /// is becoming readable again.
  bool changed();

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;
    friend bool operator==(const Stamp&, const Stamp&) = default;
  };

  std::filesystem::path path_;
  Stamp stamp_;
  /// The stamp was too old, when the bytes were read, for a later write to leave it the same.
  bool is_settled_ = false;
  std::optional<std::size_t> hash_;
};

}  // namespace prefab::detail
