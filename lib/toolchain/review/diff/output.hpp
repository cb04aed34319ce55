// The three forms in which a diff is printed.
#pragma once

#include <toolchain/review/diff/change.hpp>
#include <toolchain/review/sink.hpp>

namespace prefab::review {

struct DiffStyle {
  bool all = false;    ///< Cuts nothing short.
  bool color = false;  ///< For text on a terminal.
};

/// The diff must be in JSON notation.
void write_diff_json(const Diff& diff, const Sink& sink);

/// The diff must be in YAML notation. If it is empty, so is the text.
std::string diff_text(const Diff& diff, const DiffStyle& style = {});
/// The same as a comment for a pull request. Unless `all` is set, it fits GitHub's limit on those.
std::string diff_markdown(const Diff& diff, const DiffStyle& style = {});

}  // namespace prefab::review
