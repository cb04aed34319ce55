// The outside of a bundle: its header, checksum and compression.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace prefab::detail {

/// As in PNG, the first byte is not ASCII and the last two are a line end, so that a transfer as
/// text shows at once.
inline constexpr std::array<char, 8> bundle_magic{'\x89', 'P', 'F', 'B', 'N', 'D', '\r', '\n'};

enum class Compression : std::uint32_t { none, zstd };

struct Header {
  std::array<char, 8> magic = bundle_magic;
  std::uint32_t version = 0;
  Compression compression = Compression::none;
  std::uint64_t stored_size = 0;
  std::uint64_t body_size = 0;
  std::uint64_t metadata_size = 0;
  std::uint64_t checksum = 0;
};
static_assert(sizeof(Header) == 48);

struct Body {
  Header header;
  std::span<const std::byte> metadata;
  std::span<const std::byte> streams;   ///< Aligned to 8 bytes.
  std::shared_ptr<const void> storage;  ///< Keeps both alive.
};

/// A whole file. `streams` are joined, and each is a multiple of 8 bytes long.
std::vector<std::byte> pack(std::span<const std::byte> metadata,
                            std::span<const std::span<const std::byte>> streams, int level,
                            std::uint32_t version);

/// Sets the checksum of a file that is at least a header long.
void write_checksum(std::span<std::byte> file);

/// From format 2 on, a bundle may be followed by a second envelope, which has its kept sources.
/// This is where that would start, going by the first bytes of a file. Nothing if it cannot have
/// one.
std::optional<std::uint64_t> start_of_second_envelope(std::span<const std::byte> head);
/// Whether `head` is the start of an envelope that is `size` bytes long.
bool starts_envelope(std::span<const std::byte> head, std::uint64_t size);
/// Checks the first. Empty if there is no second.
std::span<const std::byte> second_envelope(std::span<const std::byte> file);

/// The body points into `file` if that has an `owner`, is aligned and is not compressed.
Body unpack(std::span<const std::byte> file, std::shared_ptr<const void> owner,
            std::uint64_t max_bytes);

}  // namespace prefab::detail
