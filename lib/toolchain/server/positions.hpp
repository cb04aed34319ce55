// Between the protocol's names for files and places, and ours.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <toolchain/syntax/source.hpp>

namespace prefab::server {

#ifdef _WIN32
inline constexpr bool has_drive_letters = true;
#else
inline constexpr bool has_drive_letters = false;
#endif

/// A path with forward slashes, and any drive's letter in upper case. Nothing unless it is `file:`.
std::optional<std::string> path_of_uri(std::string_view uri, bool has_drives = has_drive_letters);
std::string uri_of_path(std::string_view path);

/// Both count from 0.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};

/// What a position's `character` counts.
enum class Units : std::uint8_t { utf8, utf16, utf32 };

/// A place past the end of its line, or of the text, counts as that end.
std::uint32_t offset_at(std::string_view text, Position position, Units units);

/// Quickest if it is asked for rising offsets.
class PositionFinder {
 public:
  PositionFinder(const toolchain::SourceText& source, Units units)
      : source_(&source), units_(units) {}
  Position operator()(std::uint32_t offset);

 private:
  const toolchain::SourceText* source_;
  Units units_;
  std::optional<std::pair<std::uint32_t, Position>> last_;
};

}  // namespace prefab::server
