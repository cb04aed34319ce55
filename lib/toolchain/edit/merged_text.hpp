#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace prefab::toolchain {

struct ConflictMarkers {
  std::size_t size = 7;
  std::string ours = "ours";
  std::string theirs = "theirs";
};

/// The outcome of a merge: text, of which some stretches have two versions.
class MergedText {
 public:
  /// Adds a conflict, unless the two are equal.
  void add(std::string_view ours, std::string_view theirs);
  void add(std::string_view text) { add(text, text); }
  void add(const MergedText& other);
  /// Merges by lines. Edits conflict if they touch or are adjacent, except that with `keeps_both`
  /// two insertions at one place follow each other.
  void add_by_lines(std::string_view base, std::string_view ours, std::string_view theirs,
                    bool keeps_both = false);

  bool has_conflict() const;
  /// With every conflict settled for us (0) or for them (1).
  std::string settled(std::size_t side) const;
  /// With markers around each conflict, which is widened to whole lines for that.
  std::string marked(const ConflictMarkers& markers, std::string_view line_end) const;

 private:
  struct Piece {
    std::array<std::string, 2> text;  // Outside a conflict, the second is empty.
    bool is_conflict = false;
  };

  std::vector<Piece> pieces_;
};

}  // namespace prefab::toolchain
