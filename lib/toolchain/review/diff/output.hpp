// The three forms in which a diff is printed.
#pragma once

#include <span>

#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/sink.hpp>

namespace prefab::review {

struct DiffStyle {
  bool all = false;    ///< Cuts nothing short.
  bool color = false;  ///< For text on a terminal.
  std::string lead;    ///< Goes before the headline. It must hold no text of a user's.
  /// For Markdown. GitHub refuses a comment of more than 65,536 characters.
  std::size_t most_characters = 60'000;
};

/// The diffs must be in JSON notation. They make one document.
void write_diff_json(std::span<const Diff> diffs, const Sink& sink);

/// The diff must be in YAML notation. If it is empty, so is the text.
std::string diff_text(const Diff& diff, const DiffStyle& style = {});
/// The same as a comment for a pull request. Unless `all` is set, it keeps to `most_characters`.
std::string diff_markdown(const Diff& diff, const DiffStyle& style = {});

}  // namespace prefab::review
