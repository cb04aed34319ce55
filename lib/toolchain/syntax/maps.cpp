#include <toolchain/syntax/maps.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool is_merge(const Entry& entry) { return !entry.key.quoted && entry.key.text() == "<<"; }

}  // namespace

std::span<const Entry> MapBuilder::entries_of(std::span<const Node> nodes, bool is_root) {
  entries_.clear();
  for (std::size_t at = 0; at + 1 < nodes.size(); at += 2) {
    if (check_key(nodes[at])) entries_.push_back({nodes[at], nodes[at + 1]});
  }
  drop_repeated_keys(is_root);
  if (std::any_of(entries_.begin(), entries_.end(), is_merge)) merge();
  return entries_;
}

bool MapBuilder::check_key(const Node& key) {
  if (!key.has_text() && !key.is(NodeKind::invalid)) {
    reporter_.error(key.where, key.is(NodeKind::empty) ? "a key is missing before the colon"
                                                       : "a key must be text, not a list or a map");
  }
  return key.has_text();
}

void MapBuilder::drop_repeated_keys(bool is_root) {
  constexpr std::size_t few = 16;
  const bool many = entries_.size() > few;
  std::unordered_map<std::string_view, Location> firsts;
  if (many) firsts.reserve(entries_.size());
  std::size_t kept = 0;
  for (const Entry& entry : entries_) {
    const std::string_view key = entry.key.text();
    Location first;
    if (many) {
      const auto [found, is_new] = firsts.emplace(key, entry.key.where);
      if (!is_new) first = found->second;
    }
    for (std::size_t other = 0; !many && !first && other < kept; ++other) {
      if (entries_[other].key.text() == key) first = entries_[other].key.where;
    }
    if (first) {
      reporter_
          .error(entry.key.where, fmt::format("duplicate key {}: it is written twice", quote(key)))
          .help("merge the two entries into one, or rename one")
          .note(first, "the first is here");
    }
    // Dropping a repeated section would turn each use of its names into another error.
    if (!first || is_root) entries_[kept++] = entry;
  }
  entries_.resize(kept);
}

/// A map's own keys win over merged ones, and an earlier merged map over a later one.
void MapBuilder::merge() {
  std::unordered_set<std::string_view> taken;
  for (const Entry& entry : entries_) taken.insert(entry.key.text());
  for (const Entry& entry : std::exchange(entries_, {})) {
    if (!is_merge(entry)) {
      entries_.push_back(entry);
      continue;
    }
    for (const Node& source : entry.value.one_or_more()) {
      if (!source.is(NodeKind::map) && !source.is(NodeKind::invalid)) {
        reporter_.error(source.where, "the merge key '<<' takes a map or a list of maps")
            .help("name a map by its alias, as in '<<: *base'");
      }
      for (const Entry& merged : source.entries()) {
        if (taken.insert(merged.key.text()).second) entries_.push_back(merged);
      }
    }
  }
}

}  // namespace prefab::toolchain
