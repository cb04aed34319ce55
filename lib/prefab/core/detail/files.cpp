#include <prefab/core/detail/files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include <prefab/core/detail/platform_files.hpp>
#include <prefab/core/detail/platform_memory.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error io_error(std::string_view verb, const fs::path& path, std::string_view reason) {
  return {ErrorCode::io, fmt::format("cannot {} '{}': {}", verb, to_utf8(path), reason)};
}

Error too_large(const fs::path& path, std::uint64_t max_size) {
  return {ErrorCode::limit,
          fmt::format("'{}' is larger than the limit of {} bytes", to_utf8(path), max_size)};
}

std::error_code fill_and_close(File file, std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
    return last_error();
  }
  if (!sync_file(file.get()) || std::fclose(file.release()) != 0) return last_error();
  return {};
}

/// Gives the file's size. `grow(room)` gives that much memory, which starts with what was read.
template <class Grow>
Result<std::size_t> read_into(const fs::path& path, std::uint64_t limit, const Grow& grow) {
  const std::size_t max_size = within_reach(limit);
  std::error_code error;
  const File file = open_to_read(path, error);
  if (!file) return io_error("read", path, error.message());
  std::error_code no_size;  // A pipe has none, and is read to its end all the same.
  const std::uintmax_t size = fs::file_size(path, no_size);
  if (!no_size && size > max_size) return too_large(path, max_size);

  for (std::size_t used = 0, room = no_size ? 4096 : to_size(size) + 1;;
       room = std::min(used * 2 - 1, max_size) + 1) {
    used += std::fread(grow(room) + used, 1, room - used, file.get());
    if (std::ferror(file.get()) != 0) return io_error("read", path, last_error().message());
    if (used > max_size) return too_large(path, max_size);
    if (used < room) return used;
  }
}

}  // namespace

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  // MinGW's standard library takes the start of `\\server\share` for one separator written twice.
  const auto is_separator = [&](std::size_t at) {
    return path.native()[at] == '/' || path.native()[at] == fs::path::preferred_separator;
  };
  const bool lost_one = fs::path::preferred_separator == '\\' && text.size() > 1 &&
                        is_separator(0) && is_separator(1) && text[1] != '/';
  return std::string(lost_one ? "/" : "").append(text.begin(), text.end());
}

fs::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

Result<std::string> read_file(const fs::path& path, std::uint64_t max_size) {
  std::string bytes;
  const Result<std::size_t> size = read_into(path, max_size, [&](std::size_t room) {
    bytes.resize(room);
    return bytes.data();
  });
  if (!size) return size.error();
  bytes.resize(*size);
  return bytes;
}

Result<FileBytes> read_large_file(const fs::path& path, std::uint64_t max_size) {
  FileBytes file;
  const Result<std::size_t> size = read_into(path, max_size, [&](std::size_t room) {
    std::shared_ptr<std::byte[]> larger(new std::byte[room]);
    populate_pages(larger.get(), room);
    std::copy_n(file.bytes.get(), file.size, larger.get());
    file = {std::move(larger), room};
    return reinterpret_cast<char*>(file.bytes.get());
  });
  if (!size) return size.error();
  file.size = *size;
  return file;
}

FileBytes read_file_part(const fs::path& path, std::uint64_t offset, std::size_t size) {
  std::error_code ignored;
  const File file = open_to_read(path, ignored);
  if (!file || !std::in_range<long>(offset) ||
      std::fseek(file.get(), static_cast<long>(offset), SEEK_SET) != 0)
    return {};
  const std::shared_ptr<std::byte[]> bytes(new std::byte[size]);
  populate_pages(bytes.get(), size);
  return {bytes, std::fread(bytes.get(), 1, size, file.get())};
}

Result<> write_file(const fs::path& path, std::span<const std::byte> bytes) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    return io_error("write", path, fs::is_directory(old) ? "it is a folder" : "it is not a file");
  }
  if (error == std::errc::too_many_symbolic_link_levels) {
    return io_error("write", path, error.message());
  }
  // Not `canonical`, since what a link names need not exist yet.
  fs::path target = path;
  while (fs::is_symlink(target, error)) target = target.parent_path() / fs::read_symlink(target);
  const fs::path temporary =
      target.parent_path() / fmt::format(".prefab-{:08x}.tmp", std::random_device{}());
  File file = create_file(temporary, error);
  if (!file) return io_error("write", path, error.message());

  error = fill_and_close(std::move(file), bytes);
  if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  if (!error) error = replace_file(temporary, target);
  if (!error) return {};
  std::error_code ignored;
  fs::remove(temporary, ignored);
  return io_error("write", path, error.message());
}

}  // namespace prefab::detail
