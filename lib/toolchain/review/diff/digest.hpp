// A diff as a person wants it: each edit once, with all that it reaches. The text and Markdown
// forms only lay this out. All text in it is on one line and free of control characters.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// `sign` is '+', '-' or '~'. A line belongs to the last one that is less deep.
struct DigestLine {
  char sign;
  std::string text;
  std::size_t depth = 0;
};

/// Edits that all reach the same entities.
struct DigestRun {
  std::vector<DigestLine> lines;
  /// One for each prefab. Empty if they reach only the prefab in which they are written.
  std::vector<std::string> reached;
  /// The prefabs that inherit the edit, but write over it.
  std::vector<std::string> overriders;
  bool is_in_schema = false;  ///< The edit is to a schema, which has users and no descendants.
};

/// The edits to one prefab or type; between bundles, those that reach the same prefabs.
struct DigestGroup {
  std::string position;  ///< "file:line", or empty.
  std::string title;
  std::size_t prefab_count = 0;
  std::vector<DigestRun> runs;
};

/// Whole prefabs of one file. Between bundles there is one such list, with no file.
struct DigestFile {
  std::string file;
  std::vector<std::string> prefabs;
};

struct Digest {
  std::string layer;  ///< Its name, if the diff is a layer's.
  bool is_empty = false;
  std::string headline;
  std::vector<std::string> skipped;
  /// The types, then the edits that reach the most prefabs, and last what is in new prefabs.
  std::vector<DigestGroup> groups;
  bool is_cut = false;  ///< Some new prefabs have no group.
  std::vector<DigestFile> removed;
  std::vector<DigestFile> added;
  /// "Old -> New", for each removed prefab that has the values of an added one.
  std::vector<std::string> lookalikes;
};

/// The diff must be in YAML notation. Unless `all` is set, long lists of edits and items are cut
/// short; lists of prefabs never are.
Digest make_digest(const Diff& diff, bool all);

/// What stands before each list of names. Only the last holds text of a user's.
std::string reach_text(const DigestRun& run);
std::string overriders_text(const DigestRun& run);
std::string skipped_text(const Digest& digest);
std::string lookalikes_text(const Digest& digest);
std::string file_text(const DigestFile& file);

std::size_t count_prefabs(const std::vector<DigestFile>& files);
/// How many of the first names to show in about `width` characters. It may be
/// exceeded to show three.
std::size_t count_few(const std::vector<std::string>& names, std::size_t width);

}  // namespace prefab::review
