// One file's text as its author saved it, and positions in it.
#pragma once

#include <compare>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/compiler/input.hpp>

namespace prefab::toolchain {

using compiler::Diagnostic;
using compiler::Input;
using compiler::Limits;
using compiler::Note;
using compiler::Progress;
using compiler::ReadOptions;
using compiler::Report;
using compiler::Severity;
using compiler::Source;
using compiler::SourceSpan;
using compiler::Status;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// An offset in a file's `SourceText::text`. Files count from 1, so the default is nowhere.
struct Location {
  std::uint32_t file = 0;
  std::uint32_t offset = 0;

  explicit operator bool() const { return file != 0; }
  friend auto operator<=>(Location, Location) = default;
};

/// The offsets from `begin` up to `end`.
struct TextRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - begin; }
  friend auto operator<=>(TextRange, TextRange) = default;
};

/// A mistake that makes text unreadable.
struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
  std::string help;
  /// The text up to this offset is part of the same mistake.
  std::size_t through = 0;
};

enum class Encoding : std::uint8_t { utf8, utf16_little_endian, utf16_big_endian };

/// It never changes, and any number of threads may use it.
class SourceText {
 public:
  SourceText(std::string file_name, std::string bytes);

  const std::string name;

  std::string_view bytes() const { return bytes_; }
  /// The bytes themselves, with their byte-order mark and line ends. Only UTF-16 is converted.
  std::string_view text() const { return encoding_ == Encoding::utf8 ? bytes_ : converted_; }
  std::string_view text(TextRange range) const { return text().substr(range.begin, range.size()); }
  Encoding encoding() const { return encoding_; }
  /// Why the file as a whole is not text, if it is not.
  std::optional<SyntaxError> check_encoding() const;
  /// UTF-8 text in this file's encoding.
  std::string encode(std::string_view text) const;
  /// What ends the first line; "\n" if there is only one.
  std::string_view line_end() const;

  /// The offset of a view into `text`. Nothing for a view of other memory.
  std::optional<std::uint32_t> offset_of(std::string_view part) const;
  std::uint32_t line_of(std::uint32_t offset) const;
  /// What stands before `offset` on its line, without a byte-order mark.
  std::string_view line_before(std::uint32_t offset) const;
  /// `size` bytes from `offset`, or with no size the word or quoted text that starts there.
  SourceSpan span_of(std::uint32_t offset, std::uint32_t size = 0) const;

 private:
  std::string bytes_;
  std::string converted_;
  Encoding encoding_ = Encoding::utf8;
  bool is_cut_short_ = false;  // The conversion stopped at what is not UTF-16.
  mutable std::once_flag indexed_;
  mutable std::vector<std::uint32_t> line_starts_;
};

/// Names the first byte of `text` that is not UTF-8.
std::optional<SyntaxError> check_utf8(std::string_view text);

}  // namespace prefab::toolchain
