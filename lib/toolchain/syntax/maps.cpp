#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <toolchain/syntax/parser.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::size_t few_keys = 16;

bool is_merge(const Entry& entry) {
  return entry.key.style == Style::plain && entry.key.text() == "<<";
}

/// The usual map, which needs no copy.
bool is_small_and_simple(std::span<const Entry> entries) {
  if (entries.size() > few_keys) return false;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    const auto is_same = [&](const Entry& other) { return other.key.text() == entry->key.text(); };
    if (!entry->key.has_text() || is_merge(*entry) || std::any_of(entries.begin(), entry, is_same))
      return false;
  }
  return true;
}

std::vector<Entry> with_distinct_keys(std::span<const Entry> written, bool is_root,
                                      Reporter& reporter) {
  std::unordered_map<std::string_view, Location> firsts(written.size());
  std::vector<Entry> kept;
  for (const Entry& entry : written) {
    const Node& key = entry.key;
    if (key.is(NodeKind::invalid)) continue;
    if (!key.has_text()) {
      reporter.error(key.where, key.is(NodeKind::empty)
                                    ? "a key is missing before the colon"
                                    : "a key must be text, not a list or a map");
      continue;
    }
    const auto [first, is_new] = firsts.emplace(key.text(), key.where);
    if (!is_new) {
      reporter
          .error(key.where, fmt::format("duplicate key {}: it is written twice", quote(key.text())))
          .help("merge the two entries into one, or rename one")
          .note(first->second, "the first is here");
    }
    // Dropping a repeated section would turn each use of its names into another error.
    if (is_new || is_root) kept.push_back(entry);
  }
  return kept;
}

/// A map's own keys win over merged ones, and an earlier merged map over a later one.
std::vector<Entry> with_merged_keys(std::span<const Entry> own, Reporter& reporter) {
  std::unordered_set<std::string_view> taken;
  for (const Entry& entry : own) taken.insert(entry.key.text());
  std::vector<Entry> all;
  for (const Entry& entry : own) {
    if (!is_merge(entry)) {
      all.push_back(entry);
      continue;
    }
    for (const Node& source : entry.value.one_or_more()) {
      if (!source.is(NodeKind::map) && !source.is(NodeKind::invalid)) {
        reporter.error(source.where, "the merge key '<<' takes a map or a list of maps")
            .help("name a map by its alias, as in '<<: *base'");
      }
      for (const Entry& merged : source.entries()) {
        if (taken.insert(merged.key.text()).second) all.push_back(merged);
      }
    }
  }
  return all;
}

}  // namespace

std::span<const Entry> effective_entries(std::span<const Entry> written, bool is_root, Arena& arena,
                                         Reporter& reporter) {
  if (is_small_and_simple(written)) return written;
  const std::vector<Entry> kept = with_distinct_keys(written, is_root, reporter);
  if (std::any_of(kept.begin(), kept.end(), is_merge))
    return arena.copy<Entry>(with_merged_keys(kept, reporter));
  return kept.size() == written.size() ? written : arena.copy<Entry>(kept);
}

}  // namespace prefab::toolchain
