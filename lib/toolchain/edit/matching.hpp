// Decides which entries a merged map or list has, and in what order. tree_merge.hpp writes them.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include <toolchain/edit/layout.hpp>
#include <toolchain/edit/meaning.hpp>

namespace prefab::toolchain {

/// An entry as one side has it.
struct Version {
  const Document* document = nullptr;
  const LaidEntry* entry = nullptr;  // Null if that side has none.
  /// How many columns its lines must move to the right, to stand in the result.
  std::ptrdiff_t shift = 0;
  bool is_in_block = false;
  bool is_first = false;

  explicit operator bool() const { return entry != nullptr; }
  const Node* node() const { return entry == nullptr ? nullptr : entry->node; }
  std::string_view key() const {
    return entry->key == nullptr ? std::string_view() : entry->key->text();
  }
  std::string meaning() const {
    return entry == nullptr ? "" : canonical(*document, node(), key());
  }

  std::string text(TextRange LaidEntry::* part) const {
    return entry == nullptr ? "" : text(entry->*part);
  }
  std::string text(TextRange range) const;
};

/// One entry of the result.
struct Slot {
  Three<Version> versions;
  bool is_disputed = false;  // Only one side has it, and that is a conflict.
  bool has_borrowed_lead = false;

  const Version& any() const { return versions[versions[1] ? 1 : 2]; }
  bool is_new() const { return !versions[0]; }
  /// If conflicts are settled for us (0) or for them (1).
  bool is_kept(std::size_t side) const { return !is_disputed || versions[1 + side]; }
};

/// The three forms of a map or a list.
struct Collection {
  Three<Layout> layouts;
  Three<Version> owners;
  bool is_block = false;
  std::ptrdiff_t column = 0;

  Version entry(std::size_t side, std::size_t index) const {
    const Layout& layout = layouts[side];
    const std::ptrdiff_t shift = layout.is_block ? column - layout.column : owners[side].shift;
    return {owners[side].document, &layout.entries[index], shift, layout.is_block, index == 0};
  }
};

/// The text of each comment of the base.
using Comments = std::unordered_set<std::string_view>;

/// Gives nothing if the map as a whole has been changed in two ways.
std::optional<std::vector<Slot>> match_keys(const Collection& collection,
                                            const Comments& old_comments);
/// Gives nothing unless both sides have only added items. One that both added is kept once.
std::optional<std::vector<Slot>> match_items(const Collection& collection);

}  // namespace prefab::toolchain
