#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <prefab/bundle/detail/envelope.hpp>

namespace prefab::test {

/// Puts the sizes and the checksum right, as a forger would.
inline void repair_header(std::span<std::byte> bytes) {
  if (bytes.size() < sizeof(detail::Header)) return;
  auto header = detail::load<detail::Header>(bytes.data());
  const std::optional<std::uint64_t> end = detail::start_of_second_envelope(bytes);
  if (end && *end + sizeof(header) <= bytes.size()) {
    const auto size = static_cast<std::size_t>(*end);
    repair_header(bytes.subspan(size));
    bytes = bytes.first(size);
  }
  header.stored_size = bytes.size() - sizeof(header);
  if (header.compression == detail::Compression::none) header.body_size = header.stored_size;
  detail::store(bytes.data(), header);
  detail::write_checksum(bytes);
}

}  // namespace prefab::test
