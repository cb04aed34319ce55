#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <prefab/core/result.hpp>

namespace prefab::detail {

/// Paths are UTF-8 in messages and on the command line, whatever the platform's own encoding.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path from_utf8(std::string_view text);

/// The file's bytes. Fails with `ErrorCode::limit` if there are more than `max_size`.
Result<std::string> read_file(const std::filesystem::path& path, std::uint64_t max_size);
/// The same for a file that may be large, with no pass over the memory before it is read into.
struct FileBytes {
  std::shared_ptr<std::byte[]> bytes;
  std::size_t size = 0;
};
Result<FileBytes> read_large_file(const std::filesystem::path& path, std::uint64_t max_size);

/// Up to `size` bytes from `offset` on. Fewer, or none, if the file does not have or give them.
FileBytes read_file_part(const std::filesystem::path& path, std::uint64_t offset, std::size_t size);

/// Writes beside `path` and then renames, so that `path` holds either its old bytes or all the new
/// ones, whenever the disk fills up or the program is killed. A symbolic link is followed.
Result<> write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace prefab::detail
