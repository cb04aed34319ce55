// One YAML file as a tree that loses nothing of it.
//
// The tree gives the values, with aliases and `<<` worked out, and each node knows the text that it
// was read from. All else stays in that text, which the document keeps: an edit replaces a node's
// range (edit.hpp), and no other byte has to be printed again.
//
// Parsing never fails. A mistake of syntax costs the definition that holds it, which is an entry of
// a map that is itself an entry of the root. That stretch is `lost`, and the rest is read.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <toolchain/syntax/arena.hpp>
#include <toolchain/syntax/node.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

struct ParseSettings {
  std::uint32_t file = 1;  ///< As in `Location`.
  /// Aliases may add this many nodes, and 16 more for each node that is written out.
  std::uint64_t alias_allowance = Limits{}.values / 1000;
  /// Told of each further stretch of the text that the parser takes, by its size.
  std::function<void(std::size_t)> advance;
};

/// Text that a mistake of syntax has left out of the tree.
struct LostText {
  TextRange range;
  /// If it is just one definition, its key. Else empty.
  std::string_view key;
};

/// It never changes, and any number of threads may read it. Its nodes live as long as it does.
class Document {
 public:
  explicit Document(std::shared_ptr<const SourceText> source, const ParseSettings& settings = {});

  const SourceText& source() const { return *source_; }
  /// One for each part of the file between `---` lines.
  std::span<const Node> roots() const { return tree_.roots; }
  /// In order, each from its `#` to the end of its line.
  std::span<const TextRange> comments() const { return tree_.comments; }
  std::span<const LostText> lost() const { return tree_.lost; }
  const Reporter& problems() const { return tree_.problems; }

  /// A map's entries as they stand in the text: with `<<`, and with keys that are repeated.
  std::span<const Entry> written_entries(const Node& map) const;

  /// What parsing makes.
  struct Tree {
    Arena arena;
    std::vector<Node> roots;
    std::vector<TextRange> comments;
    std::vector<LostText> lost;
    Reporter problems;
    /// By where a map's range begins and ends, if they are not its `entries`.
    std::map<TextRange, std::span<const Entry>> written;
  };

 private:
  std::shared_ptr<const SourceText> source_;
  Tree tree_;
};

}  // namespace prefab::toolchain
