// The three forms in which a diff is printed.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <toolchain/review/diff/digest.hpp>
#include <toolchain/review/sink.hpp>

namespace prefab::review {

struct DiffStyle {
  bool all = false;    ///< Cuts nothing short. Give `make_digest` the same.
  bool color = false;  ///< For text on a terminal.
  std::string lead;    ///< Goes before the headline. It must hold no text of a user's.
  /// For Markdown. GitHub refuses a comment of more than 65,536 characters.
  std::size_t most_characters = 60'000;
};

/// The entries of diffs in JSON notation, written out so that their sides need not be kept.
struct JsonEntries {
  std::multimap<std::string, std::string> changes;  ///< By their prefabs' names.
  std::vector<std::string> types;
  std::set<std::string> skipped;  ///< Names, which several layers may have.

  void add(const Diff& diff);
};

/// The diffs must be in JSON notation. With `more`, they make one document.
void write_diff_json(std::span<const Diff> diffs, const Sink& sink, JsonEntries more = {});

/// If the diff is empty, so is the text.
std::string diff_text(const Digest& digest, const DiffStyle& style = {});
/// The same as a comment for a pull request. Unless `all` is set, it keeps to `most_characters`.
std::string diff_markdown(const Digest& digest, const DiffStyle& style = {});

}  // namespace prefab::review
