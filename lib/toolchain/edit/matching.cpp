#include <toolchain/edit/matching.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include <toolchain/language/model/keys.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool has_new_comment(const Version& one, const Comments& old_comments) {
  const std::span<const TextRange> comments = one.document->comments();
  const auto first =
      std::ranges::lower_bound(comments, one.entry->lead.begin, {}, &TextRange::begin);
  const auto end = std::ranges::lower_bound(comments, one.entry->tail.end, {}, &TextRange::begin);
  return std::any_of(first, end, [&](TextRange comment) {
    return !old_comments.contains(trim(one.document->source().text(comment)));
  });
}

/// Puts what only `other` has after the entry that it follows there. Our new ones go first.
std::vector<Slot*> interleave(const std::vector<Slot*>& leading, const std::vector<Slot*>& other,
                              std::size_t leader) {
  std::unordered_map<const Slot*, std::vector<Slot*>> followers;
  const Slot* last = nullptr;
  for (Slot* slot : other) {
    if (!slot->versions[leader]) {
      followers[last].push_back(slot);
    } else if (!slot->is_new()) {
      last = slot;
    }
  }
  std::vector<Slot*> all;
  std::vector<Slot*> waiting = std::move(followers[nullptr]);
  const auto flush = [&] {
    for (Slot* slot : std::exchange(waiting, {})) all.push_back(slot);
  };
  for (Slot* slot : leading) {
    const bool is_shared = !slot->is_new() && slot->versions[3 - leader];
    if (is_shared || leader == 2) flush();
    all.push_back(slot);
    if (is_shared) waiting = std::move(followers[slot]);
  }
  flush();
  return all;
}

/// Whether `side` has, in place of a disputed key, a new one with its value or with it under `was`.
bool has_renamed(std::span<Slot* const> run, std::size_t side, bool goes_by_value) {
  std::unordered_set<std::string> values;
  std::unordered_set<std::string_view> keys;
  for (const Slot* slot : run) {
    if (!slot->is_disputed || slot->versions[side]) continue;
    const Version& old = slot->versions[0];
    keys.insert(old.key());
    if (goes_by_value && !old.node()->has_no_fields()) values.insert(old.meaning());
  }
  return !keys.empty() && std::ranges::any_of(run, [&](const Slot* slot) {
    const Version& own = slot->versions[side];
    if (!slot->is_new() || !own) return false;
    const Node* was = own.node()->find("was");
    return values.contains(own.meaning()) ||
           (was != nullptr && std::ranges::any_of(was->one_or_more(), [&](const Node& name) {
              return keys.contains(name.text());
            }));
  });
}

/// Where one side has renamed a key that the other has edited, all that the two do not share in
/// that place is disputed, so that each stays as it was written. Returns whether there is such a
/// place.
bool dispute_renames(const std::vector<Slot*>& slots, std::string_view map_key) {
  // An entity with another name and no `was` is another entity.
  const bool goes_by_value = map_key != "prefabs" && !holds_children(map_key);
  const auto is_shared = [](const Slot* slot) { return slot->versions[1] && slot->versions[2]; };
  bool has_one = false;
  for (auto begin = slots.begin(); begin != slots.end();) {
    const auto end = std::find_if(begin, slots.end(), is_shared);
    const std::span<Slot* const> run(begin, end);
    if (has_renamed(run, 1, goes_by_value) || has_renamed(run, 2, goes_by_value)) {
      for (Slot* slot : run) slot->is_disputed = true;
      has_one = true;
    }
    begin = std::find_if_not(end, slots.end(), is_shared);
  }
  return has_one;
}

bool is_on_one_line(const Version& one) {
  return one.text(&LaidEntry::value).find('\n') == std::string::npos;
}

/// Where both sides have put an entry under the same old comment, it is kept once.
void mark_borrowed_leads(std::vector<Slot>& slots, const Comments& old_comments) {
  std::unordered_set<std::string> taken;
  for (Slot& slot : slots) {
    if (!slot.is_new()) taken.clear();
    if (!slot.is_new() || (slot.versions[1] && slot.versions[2])) continue;
    const std::string lead = slot.any().text(&LaidEntry::lead);
    const std::size_t comment = lead.find('#');
    if (comment == std::string::npos ||
        !old_comments.contains(
            trim(lead.substr(comment, lead.find_first_of("\r\n", comment) - comment))))
      continue;
    if (slot.versions[1]) taken.insert(lead);
    slot.has_borrowed_lead = slot.versions[2] && taken.erase(lead) != 0;
  }
}

}  // namespace

std::string Version::text(TextRange range) const {
  const std::string_view all = document->source().text();
  if (shift == 0) return std::string(document->source().text(range));
  std::string moved;
  for (std::uint32_t at = range.begin; at < range.end;) {
    const std::uint32_t end = std::min(next_line(all, at), range.end);
    std::string_view line = all.substr(at, end - at);
    if ((at == 0 || all[at - 1] == '\n') && line != "\n" && line != "\r\n") {
      const auto indent =
          static_cast<std::ptrdiff_t>(std::min(line.find_first_not_of(' '), line.size()));
      moved.append(std::max<std::ptrdiff_t>(indent + shift, 0), ' ');
      line.remove_prefix(indent);
    }
    moved += line;
    at = end;
  }
  return moved;
}

std::optional<std::vector<Slot>> match_keys(const Collection& collection,
                                            const Comments& old_comments) {
  std::unordered_map<std::string_view, Slot> by_key;
  Three<std::vector<Slot*>> orders;
  for (std::size_t side = 0; side < 3; ++side) {
    for (std::size_t index = 0; index < collection.layouts[side].entries.size(); ++index) {
      const Version version = collection.entry(side, index);
      orders[side].push_back(&by_key[version.key()]);
      orders[side].back()->versions[side] = version;
    }
  }
  // Most likely a union, whose case has been changed in two ways.
  if (by_key.size() == 3 &&
      std::ranges::all_of(orders, [](const auto& order) { return order.size() == 1; }))
    return std::nullopt;
  Three<std::vector<Slot*>> common = orders;
  for (std::vector<Slot*>& order : common)
    std::erase_if(order, [](const Slot* slot) {
      return !slot->versions[0] || !slot->versions[1] || !slot->versions[2];
    });
  if (winner(common) == 0 && collection.owners[1] &&
      has_ordered_entries(collection.owners[1].key()))
    return std::nullopt;
  const std::size_t leader = winner(common) == 2 ? 2 : 1;

  const std::vector<Slot*> all = interleave(orders[leader], orders[3 - leader], leader);
  const auto is_deleted = [](const Slot* slot) {
    return !slot->is_new() && !(slot->versions[1] && slot->versions[2]);
  };
  for (Slot* slot : all) {
    slot->is_disputed = is_deleted(slot) && (slot->any().meaning() != slot->versions[0].meaning() ||
                                             has_new_comment(slot->any(), old_comments));
  }
  // Markers take whole lines, so there the rest of the map would be shown as neither wrote it.
  if (dispute_renames(all, collection.owners[1] ? collection.owners[1].key() : "") &&
      std::ranges::all_of(collection.owners, is_on_one_line))
    return std::nullopt;
  std::vector<Slot> slots;
  for (const Slot* slot : all) {
    if (slot->is_disputed || !is_deleted(slot)) slots.push_back(*slot);
  }
  mark_borrowed_leads(slots, old_comments);
  return slots;
}

std::optional<std::vector<Slot>> match_items(const Collection& collection) {
  const std::size_t count = collection.layouts[0].entries.size();
  std::vector<std::vector<Slot>> gaps(count + 1);
  std::vector<Slot> kept(count);
  std::vector<std::string> meanings;
  meanings.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    kept[index].versions[0] = collection.entry(0, index);
    meanings.push_back(kept[index].versions[0].meaning());
  }
  std::map<std::string, std::size_t> our_additions;
  for (const std::size_t side : {1U, 2U}) {
    std::size_t next = 0;
    for (std::size_t index = 0; index < collection.layouts[side].entries.size(); ++index) {
      const Version item = collection.entry(side, index);
      const std::string meaning = item.meaning();
      if (next < count && meaning == meanings[next]) {
        kept[next++].versions[side] = item;
      } else if (side == 2 && our_additions[meaning] != 0) {
        --our_additions[meaning];
      } else {
        our_additions[meaning] += side == 1 ? 1 : 0;
        gaps[next].emplace_back().versions[side] = item;
      }
    }
    if (next != count) return std::nullopt;
  }
  std::vector<Slot> slots;
  for (std::size_t index = 0; index <= count; ++index) {
    slots.insert(slots.end(), gaps[index].begin(), gaps[index].end());
    if (index < count) slots.push_back(kept[index]);
  }
  return slots;
}

}  // namespace prefab::toolchain
