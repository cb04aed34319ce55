// What the standard library does with files in another way on each system, or badly on one.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace prefab::detail {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// These three open a file in binary mode, or give null and set `error`.

/// The file can be replaced while it is open, and the reader then goes on with the old bytes.
File open_to_read(const std::filesystem::path& path, std::error_code& error);
/// The file must not exist yet.
File create_file(const std::filesystem::path& path, std::error_code& error);
/// For writing and reading back. It is gone once it is closed.
File create_scratch_file(std::error_code& error);

/// Waits until what was written has reached the disk. Returns false and sets `errno` on failure.
bool sync_file(std::FILE* file);

/// Renames `from` over `to`, which another program may be reading.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// When a file was last written, as finely as the file system keeps it. The least time if it is
/// missing.
std::filesystem::file_time_type write_time(const std::filesystem::path& path);

/// Sets a file's time to now, as finely as the file system keeps it. A failure is ignored.
void touch_file(const std::filesystem::path& path);

/// One spelling for all the paths of a file: absolute, with no links, and with the letter case that
/// the disk has. The end of the path need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace prefab::detail
