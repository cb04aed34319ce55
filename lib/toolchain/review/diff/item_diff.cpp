#include <toolchain/review/diff/item_diff.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace prefab::review {
namespace {

std::vector<std::string> item_texts(const Bound& list) {
  return keys_of<std::string>(list.value->items(),
                              [&](const Value* item) { return value_text(*item, *list.place); });
}

void add_flags_only_in(const Value& from, const Value& other, ChangeKind kind, Delta& delta) {
  const std::vector<std::string_view> others = enumerator_names(other);
  for (const std::string_view name : enumerator_names(from)) {
    if (std::find(others.begin(), others.end(), name) != others.end()) continue;
    delta.items.push_back({kind, std::string(name)});
  }
}

/// Each step down with what lies there on both sides. Nothing unless they have just the same steps.
std::vector<std::tuple<std::string, Bound, Bound>> matching_parts(const Bound& before,
                                                                  const Bound& after) {
  const Value& was = *before.value;
  const Value& is = *after.value;
  std::vector<std::tuple<std::string, Bound, Bound>> parts;
  if (before.varies() || after.varies() || was.type->kind != is.type->kind) return parts;
  const auto add = [&](std::string step, const Value* old_part, const Value* new_part) {
    parts.emplace_back(std::move(step), follow(*old_part, *before.place),
                       follow(*new_part, *after.place));
  };
  if (Judge::have_matching_payloads(was, is)) {
    add(step_text(is.active_case()->name), was.payload, is.payload);
  } else if (is.type->kind == Kind::map) {
    const auto entries = is.entries();
    for (const auto& [key, item] : entries) {
      if (const Value* partner = was.find_entry(key)) add(step_text(key), partner, item);
    }
    if (parts.size() != entries.size() || parts.size() != was.entries().size()) parts.clear();
  } else if (is.type->kind == Kind::structure) {
    if (!std::ranges::equal(was.type->fields, is.type->fields, {}, &FieldModel::name,
                            &FieldModel::name))
      return parts;
    for (std::size_t index = 0; index < is.items().size(); ++index)
      add(step_text(is.type->fields[index].name), was.items()[index], is.items()[index]);
  } else if (is_sequence(is.type->kind) && was.items().size() == is.items().size()) {
    for (std::size_t index = 0; index < is.items().size(); ++index)
      add(fmt::format("[{}]", index), was.items()[index], is.items()[index]);
  }
  return parts;
}

/// Whether one item is best told as an edit of the other: they have the same parts, of which one
/// differs, or no more than half of those that are written.
bool are_alike(Judge& judge, const Bound& before, const Bound& after) {
  std::size_t differing = 0;
  std::size_t kept = 0;
  for (const auto& [step, was, is] : matching_parts(before, after)) {
    if (judge.likeness(was, is) == Likeness::different) {
      ++differing;
    } else if (!is.value->is_default) {
      ++kept;
    }
  }
  return differing != 0 && differing <= std::max<std::size_t>(kept, 1);
}

void list_fields(Judge& judge, const Bound& before, const Bound& after, const std::string& steps,
                 Delta& delta) {
  if (judge.likeness(before, after) != Likeness::different) return;
  const auto parts = matching_parts(before, after);
  for (const auto& [step, was, is] : parts) list_fields(judge, was, is, steps + step, delta);
  if (!parts.empty()) return;
  delta.items.push_back({ChangeKind::changed, fmt::format("{}: {} -> {}", steps, value_text(before),
                                                          value_text(after))});
}

}  // namespace

std::optional<std::pair<Bound, Bound>> list_items(Judge& judge, const Bound& before,
                                                  const Bound& after, Delta& delta) {
  const std::vector<std::string> old_texts = item_texts(before);
  const std::vector<std::string> new_texts = item_texts(after);
  Alignment alignment(old_texts.size(), new_texts.size());
  alignment.pair_equal(views_of(old_texts), views_of(new_texts));
  const std::vector<bool> moved = alignment.moved();
  std::vector<Bound> removed;
  std::vector<Bound> added;
  for (std::size_t index = 0; index < old_texts.size(); ++index) {
    if (alignment.new_of[index] == unpaired) removed.push_back(before.item(index));
  }
  std::optional<std::pair<Bound, Bound>> first;
  std::vector<bool> is_edited(removed.size());
  std::size_t next = 0;  // The first removed item that a later added one may be an edit of.
  for (std::size_t index = 0; index < new_texts.size(); ++index) {
    if (alignment.old_of[index] != unpaired) continue;
    const Bound item = after.item(index);
    if (!first) first.emplace(removed.empty() ? item : removed.front(), item);
    constexpr std::size_t most_tries = 4;
    const std::size_t end = std::min(removed.size(), next + most_tries);
    std::size_t partner = next;
    while (partner < end && !are_alike(judge, removed[partner], item)) ++partner;
    if (partner == end) {
      added.push_back(item);
      continue;
    }
    list_fields(judge, removed[partner], item, fmt::format("[{}]", index), delta);
    is_edited[partner] = true;
    next = partner + 1;
  }
  std::vector<Bound> gone;
  for (std::size_t index = 0; index < removed.size(); ++index) {
    if (!is_edited[index]) gone.push_back(std::move(removed[index]));
  }
  removed = std::move(gone);
  // Without their defaults, items that differ in nothing else would look the same.
  const bool has_both = !removed.empty() && !added.empty();
  ValueStyle style{.is_brief = true};
  style.is_brief = !has_both || value_text(removed[0], style) != value_text(added[0], style);
  for (const Bound& item : removed)
    delta.items.push_back({ChangeKind::removed, value_text(item, style)});
  for (const Bound& item : added)
    delta.items.push_back({ChangeKind::added, value_text(item, style)});
  for (std::size_t index = 0; index < new_texts.size(); ++index) {
    if (!moved[index]) continue;
    delta.items.push_back({ChangeKind::moved, value_text(after.item(index), style) +
                                                  " moved to index " + std::to_string(index)});
  }
  return first;
}

void list_flags(const Value& before, const Value& after, Delta& delta) {
  add_flags_only_in(before, after, ChangeKind::removed, delta);
  add_flags_only_in(after, before, ChangeKind::added, delta);
}

}  // namespace prefab::review
