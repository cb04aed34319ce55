#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

struct Entry;

enum class NodeKind : std::uint8_t {
  empty,  ///< Nothing was written, as after `key:`. Its location is the key's.
  null,   ///< `null` or `~` without quotes. It keeps its text, since it may be a name.
  scalar,
  list,
  map,      ///< Keys have text and are distinct, and `<<` is merged in. Only a root repeats keys.
  invalid,  ///< Already reported. Readers pass over it without a word.
};

/// How a node is written.
enum class Style : std::uint8_t {
  plain,  ///< A scalar with no quotes.
  single_quoted,
  double_quoted,
  block,  ///< A scalar after `|` or `>`, or a list or a map that goes by indentation.
  flow,   ///< A list or a map between brackets.
  cell,   ///< It comes from a table, so its text is data and no more.
};

/// A piece of a YAML document. An alias is a copy of the node that it names, sharing what is below.
/// Asking a node for contents of another kind gives none.
struct Node {
  const void* data = nullptr;
  std::uint32_t size = 0;  ///< How many bytes of text, items or entries `data` points at.
  Location where;          ///< What a diagnostic points at: the anchor, if it has one.
  NodeKind kind = NodeKind::empty;
  Style style = Style::plain;
  bool is_alias = false;
  bool has_anchor = false;
  /// All its text, with quotes or brackets, after any anchor. For an alias that is `*name`, and for
  /// an empty node the place at which a value would go.
  TextRange range;

  /// A scalar that is not written out, such as a part of another, standing where `origin` does.
  static Node scalar(std::string_view text, const Node& origin) {
    Node node = origin;
    node.data = text.data();
    node.size = static_cast<std::uint32_t>(text.size());
    node.kind = NodeKind::scalar;
    return node;
  }

  bool is(NodeKind other) const { return kind == other; }
  bool is_nothing() const { return kind == NodeKind::empty || kind == NodeKind::null; }
  /// Nothing, or `{}`.
  bool has_no_fields() const { return is_nothing() || (is(NodeKind::map) && size == 0); }
  bool has_text() const { return kind == NodeKind::scalar || kind == NodeKind::null; }

  std::string_view text() const {
    return has_text() ? std::string_view(static_cast<const char*>(data), size) : std::string_view();
  }
  std::span<const Node> items() const {
    return {static_cast<const Node*>(data), is(NodeKind::list) ? size : 0};
  }
  /// For places that take a list or a single item.
  std::span<const Node> one_or_more() const {
    return is(NodeKind::list) ? items() : std::span<const Node>(this, 1);
  }
  std::span<const Entry> entries() const;
  /// A linear search, for maps with a few known keys.
  const Node* find(std::string_view key) const;
};

struct Entry {
  Node key;
  Node value;
};

inline std::span<const Entry> Node::entries() const {
  return {static_cast<const Entry*>(data), is(NodeKind::map) ? size : 0};
}

inline const Node* Node::find(std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.key.text() == key) return &entry.value;
  }
  return nullptr;
}

/// Whether they say the same, in whatever style and place.
inline bool equal_nodes(const Node& left, const Node& right) {
  const auto equal_entries = [](const Entry& a, const Entry& b) {
    return a.key.text() == b.key.text() && equal_nodes(a.value, b.value);
  };
  return left.kind == right.kind && left.size == right.size && left.text() == right.text() &&
         std::equal(left.items().begin(), left.items().end(), right.items().begin(), equal_nodes) &&
         std::equal(left.entries().begin(), left.entries().end(), right.entries().begin(),
                    equal_entries);
}

}  // namespace prefab::toolchain
