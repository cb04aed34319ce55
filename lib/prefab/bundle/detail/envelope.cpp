#include <prefab/bundle/detail/envelope.hpp>

#include <fmt/format.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <string_view>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/detail/budget.hpp>
#include <prefab/bundle/detail/checksum.hpp>
#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/platform_memory.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {
namespace {

std::uint64_t checksum_of(std::span<const std::byte> file) {
  const std::uint64_t seed = hash_bytes(file.first(offsetof(Header, checksum)), 0);
  return hash_bytes(file.subspan(sizeof(Header)), seed);
}

std::shared_ptr<std::byte[]> allocate_body(std::size_t size) {
  return std::unique_ptr<std::byte[]>(new std::byte[size]);
}

void throw_if_out_of_memory(std::size_t zstd_result) {
  if (ZSTD_getErrorCode(zstd_result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
}

/// `file` has room for a header, and then the body. So has the result.
std::vector<std::byte> compress(std::span<const std::byte> file, int level) {
  const std::span<const std::byte> body = file.subspan(sizeof(Header));
  const std::size_t bound = ZSTD_compressBound(body.size());
  const std::shared_ptr<std::byte[]> frame = allocate_body(bound);
  const std::size_t size = ZSTD_compress(frame.get(), bound, body.data(), body.size(), level);
  throw_if_out_of_memory(size);
  if (ZSTD_isError(size) != 0) {
    refuse(ErrorCode::failed, fmt::format("zstd failed: {}", ZSTD_getErrorName(size)));
  }
  std::vector<std::byte> compressed(sizeof(Header) + size);
  std::memcpy(compressed.data() + sizeof(Header), frame.get(), size);
  return compressed;
}

/// Positions and angles hardly compress, and zstd's entropy coding of them takes half the time that
/// a level needs to load. Its negative levels leave that out, so a large bundle takes one of those
/// if it costs little room, unless a higher level than the default asks for the smallest file.
std::vector<std::byte> compress_for_loading(std::span<const std::byte> file, int level) {
  constexpr std::size_t large = std::size_t{1} << 20U;
  std::vector<std::byte> smallest = compress(file, level);
  if (smallest.size() < large || level > BakeOptions().level) return smallest;
  std::vector<std::byte> fastest = compress(file, -1);
  return std::move(fastest.size() <= smallest.size() + smallest.size() / 8 ? fastest : smallest);
}

// The output grows only once the frame has really filled it. zstd's streaming decoder would
// allocate whatever window the frame declares, so each try decodes in one go, from the start.
std::shared_ptr<std::byte[]> decompress(std::span<const std::byte> frame, std::size_t declared) {
  require_sound(ZSTD_findFrameCompressedSize(frame.data(), frame.size()) == frame.size(),
                "its body is not one zstd frame");
  constexpr std::uint64_t first_room = 256 * 1024;
  const std::uint64_t likely = std::uint64_t{frame.size()} * 64;
  for (std::uint64_t wanted = first_room + likely;; wanted *= 8) {
    const std::size_t room = std::min(within_reach(wanted), declared);
    std::shared_ptr<std::byte[]> body = allocate_body(room);
    if (room == declared) populate_pages(body.get(), std::min(room, within_reach(likely)));
    const std::size_t size = ZSTD_decompress(body.get(), room, frame.data(), frame.size());
    if (size == declared) return body;
    throw_if_out_of_memory(size);
    require_sound(room < declared && ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall,
                  "its body does not decompress to the size in its header");
  }
}

void check_magic(std::span<const std::byte> file) {
  const std::string_view text(objects_at<char>(file.data()), file.size());
  const std::string_view magic(bundle_magic.data(), bundle_magic.size());
  require_sound(!text.empty(), "it is empty");
  require_sound(!text.starts_with("version https://git-lfs"),
                "it is a Git LFS pointer; run 'git lfs pull'");
  require_sound(magic.starts_with(text.substr(0, magic.size())),
                "it does not start as a bundle does, and may be another kind of file");
}

std::span<const std::byte> first_envelope(std::span<const std::byte> file) {
  const std::optional<std::uint64_t> end = start_of_second_envelope(file);
  const bool has_second =
      end && *end < file.size() && starts_envelope(file.subspan(to_size(*end)), file.size() - *end);
  return has_second ? file.first(to_size(*end)) : file;
}

Header read_header(std::span<const std::byte> file) {
  check_magic(file);
  require_sound(file.size() >= sizeof(Header), "it is cut short within its header");
  const auto header = load<Header>(file.data());
  if (header.version > format_version) {
    refuse(ErrorCode::newer_format,
           fmt::format("the bundle has format version {}, and this release reads up to version {}; "
                       "update prefab, or compile the bundle again",
                       header.version, format_version));
  }
  if (const std::size_t stored = file.size() - sizeof(Header); stored != header.stored_size) {
    damaged(fmt::format("it is {}: its header gives {} stored bytes, and there are {}",
                        stored < header.stored_size ? "cut short" : "too long", header.stored_size,
                        stored));
  }
  require_sound(header.checksum == checksum_of(file), "its checksum is wrong");
  require_sound(header.version != 0, "it has format version 0");
  require_sound(header.compression <= Compression::zstd, "its compression is unknown");
  return header;
}

}  // namespace

std::optional<std::uint64_t> start_of_second_envelope(std::span<const std::byte> head) {
  if (head.size() < sizeof(Header)) return std::nullopt;
  const auto header = load<Header>(head.data());
  if (header.version < 2 || header.stored_size >> 62U != 0) return std::nullopt;
  return sizeof(Header) + header.stored_size;
}

bool starts_envelope(std::span<const std::byte> head, std::uint64_t size) {
  return start_of_second_envelope(head) == size && load<Header>(head.data()).magic == bundle_magic;
}

std::span<const std::byte> second_envelope(std::span<const std::byte> file) {
  return file.subspan(sizeof(Header) + to_size(read_header(first_envelope(file)).stored_size));
}

void write_checksum(std::span<std::byte> file) {
  store(file.data() + offsetof(Header, checksum), checksum_of(first_envelope(file)));
}

std::vector<std::byte> pack(std::span<const std::byte> metadata,
                            std::span<const std::span<const std::byte>> streams, int level,
                            std::uint32_t version) {
  const std::size_t streams_start = sizeof(Header) + align_up(metadata.size(), 8);
  std::size_t size = streams_start;
  for (const std::span<const std::byte> stream : streams) size += stream.size();
  std::vector<std::byte> file;
  file.reserve(size);
  file.resize(streams_start);
  copy_bytes(file.data() + sizeof(Header), metadata.data(), metadata.size());
  for (const std::span<const std::byte> stream : streams) {
    file.insert(file.end(), stream.begin(), stream.end());
  }

  if (level != 0) file = compress_for_loading(file, level);
  store(file.data(), Header{.version = version,
                            .compression = level == 0 ? Compression::none : Compression::zstd,
                            .stored_size = file.size() - sizeof(Header),
                            .body_size = size - sizeof(Header),
                            .metadata_size = metadata.size()});
  write_checksum(file);
  return file;
}

Body unpack(std::span<const std::byte> file, std::shared_ptr<const void> owner,
            std::uint64_t max_bytes) {
  max_bytes = within_reach(max_bytes);
  file = first_envelope(file);
  const Header header = read_header(file);
  if (header.body_size > max_bytes) {
    past_max_bytes(fmt::format("the bundle, which declares {} bytes,", header.body_size),
                   max_bytes);
  }
  const bool is_plain = header.compression == Compression::none;
  require_sound(header.metadata_size <= header.body_size && header.body_size % 8 == 0 &&
                    (!is_plain || header.body_size == header.stored_size),
                "the sizes in its header contradict each other");
  const std::size_t body_size = to_size(header.body_size);
  const std::size_t metadata_size = to_size(header.metadata_size);

  std::span<const std::byte> body = file.subspan(sizeof(Header));
  if (!is_plain || owner == nullptr || std::bit_cast<std::uintptr_t>(body.data()) % 8 != 0) {
    const std::shared_ptr<std::byte[]> own =
        is_plain ? allocate_body(body.size()) : decompress(body, body_size);
    if (is_plain) {
      populate_pages(own.get(), body.size());
      copy_bytes(own.get(), body.data(), body.size());
    }
    body = {own.get(), body_size};
    owner = own;
  }
  return {header, body.first(metadata_size), body.subspan(align_up(metadata_size, 8)),
          std::move(owner)};
}

}  // namespace prefab::detail
