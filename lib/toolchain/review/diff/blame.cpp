#include <toolchain/review/diff/blame.hpp>

#include <algorithm>

#include <toolchain/review/alignment.hpp>

namespace prefab::review {
namespace {

void mark_all(const Node& node, std::vector<Location>& edits) {
  edits.push_back(node.where);
  for (const Node& item : node.items()) mark_all(item, edits);
  for (const Entry& entry : node.entries()) {
    edits.push_back(entry.key.where);
    mark_all(entry.value, edits);
  }
}

void mark_unpaired(std::span<const Entry> entries, std::span<const std::size_t> partners,
                   std::vector<Location>& edits) {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (partners[index] != unpaired) continue;
    edits.push_back(entries[index].key.where);
    mark_all(entries[index].value, edits);
  }
}

bool equal_nodes(const Node& left, const Node& right) {
  const auto equal_entries = [](const Entry& a, const Entry& b) {
    return a.key.text() == b.key.text() && equal_nodes(a.value, b.value);
  };
  return left.kind == right.kind && left.size == right.size && left.text() == right.text() &&
         std::equal(left.items().begin(), left.items().end(), right.items().begin(), equal_nodes) &&
         std::equal(left.entries().begin(), left.entries().end(), right.entries().begin(),
                    equal_entries);
}

std::string bases_text(std::span<const ResolvedPrefab* const> bases) {
  const std::string text = printable(names_of(bases));
  return bases.size() == 1 ? text : "[" + text + "]";
}

}  // namespace

Blame::Blame(const Project& before, const Project& after, std::deque<Rebase>& rebases)
    : before_(before), after_(after), rebases_(rebases) {
  if (before.sources.empty() || after.sources.empty()) return;
  const std::vector<const Definition*> old_prefabs(before.prefabs.begin(), before.prefabs.end());
  const std::vector<const Definition*> new_prefabs(after.prefabs.begin(), after.prefabs.end());
  const Alignment alignment = align_definitions(old_prefabs, new_prefabs);
  for (std::size_t index = 0; index < new_prefabs.size(); ++index) {
    const std::size_t partner = alignment.old_of[index];
    earlier_[after.prefabs[index]] = partner == unpaired ? nullptr : before.prefabs[partner];
  }
  // A deleted base is not marked: what matters is the `extends` that no longer names it.
  for (const ResolvedPrefab* prefab : after.dependency_order) {
    const ResolvedPrefab* earlier = earlier_[prefab];
    find_rebase(earlier == nullptr ? nullptr : earlier->syntax, *prefab->syntax);
    if (earlier == nullptr) {
      mark_all(*prefab->syntax->body, new_edits_);
    } else {
      compare(*earlier->syntax->body, *prefab->syntax->body);
    }
  }
  std::sort(old_edits_.begin(), old_edits_.end());
  std::sort(new_edits_.begin(), new_edits_.end());
}

bool Blame::is_edited_before(Location where) const {
  return std::binary_search(old_edits_.begin(), old_edits_.end(), where);
}

bool Blame::is_edited_after(Location where) const {
  return std::binary_search(new_edits_.begin(), new_edits_.end(), where);
}

/// Marks what differs, and returns whether anything does.
bool Blame::compare(const Node& before, const Node& after) {
  if (equal_nodes(before, after)) return false;
  if (before.is(NodeKind::map) && after.is(NodeKind::map)) return compare_maps(before, after);
  mark_all(before, old_edits_);
  mark_all(after, new_edits_);
  return true;
}

bool Blame::compare_maps(const Node& before, const Node& after) {
  const auto key_of = [](const Entry& entry) { return entry.key.text(); };
  Alignment alignment(before.size, after.size);
  alignment.pair_equal(keys_of<std::string_view>(before.entries(), key_of),
                       keys_of<std::string_view>(after.entries(), key_of));
  mark_unpaired(before.entries(), alignment.new_of, old_edits_);
  mark_unpaired(after.entries(), alignment.old_of, new_edits_);
  bool differs = before.size != after.size;
  for (std::size_t index = 0; index < after.size; ++index) {
    const std::size_t partner = alignment.old_of[index];
    if (partner == unpaired) {
      differs = true;
    } else if (compare(before.entries()[partner].value, after.entries()[index].value)) {
      differs = true;
      old_edits_.push_back(before.entries()[partner].key.where);
      new_edits_.push_back(after.entries()[index].key.where);
    }
  }
  return differs;
}

/// The answers for the bases of `after` are known already.
const Rebase* Blame::find_rebase(const EntitySyntax* before, const EntitySyntax& after) {
  const auto [known, is_new] = rebase_of_.emplace(&after, nullptr);
  const Rebase*& rebase = known->second;
  if (!is_new || before == nullptr) return rebase;
  const std::vector<const ResolvedPrefab*> old_bases = bases_in(*before, before_);
  const std::vector<const ResolvedPrefab*> new_bases = bases_in(after, after_);
  if (!std::equal(old_bases.begin(), old_bases.end(), new_bases.begin(), new_bases.end(),
                  [&](const auto* was, const auto* is) { return earlier_[is] == was; })) {
    return rebase = &rebases_.emplace_back(Rebase{after.extends ? after.extends : after.name.where,
                                                  bases_text(old_bases), bases_text(new_bases)});
  }
  for (const ResolvedPrefab* base : new_bases) {
    if (rebase == nullptr) rebase = rebase_of_[base->syntax];
  }
  return rebase;
}

const Rebase* Blame::nearest_rebase(const Place& before, const Place& after,
                                    const ResolvedPrefab& prefab) {
  // A child that has moved may lie deeper on one side.
  if (after.child == nullptr || before.child == nullptr) return rebase_of_[prefab.syntax];
  const Rebase* own = find_rebase(before.entity->declaration, *after.entity->declaration);
  return own != nullptr ? own : nearest_rebase(*before.parent, *after.parent, prefab);
}

/// An edited line of an old base may show only because what overrode it is gone. That loss then
/// says more about the difference than the line does.
std::optional<Cause> Blame::loss_behind(const Delta& delta, const Rebase* rebase) {
  const auto present_owner = [&](const Project& side, Location where) {
    return after_.find_prefab(side.owner_of(where)->name.text);
  };
  if (!delta.old_line || before_.owner_of(delta.old_line)->is_type() ||
      after_.owner_of(delta.new_line)->is_type())
    return std::nullopt;
  const ResolvedPrefab* base = present_owner(after_, delta.new_line);
  const ResolvedPrefab* overrider = present_owner(before_, delta.old_line);
  const auto derives = [&](const ResolvedPrefab* prefab) {
    return prefab != nullptr && prefab->rank > base->rank;
  };
  if (base == nullptr || earlier_[base] == nullptr) return std::nullopt;
  if (derives(overrider) && is_edited_before(delta.old_line)) return Cause{delta.old_line, true};
  if (overrider == nullptr && rebase != nullptr && derives(present_owner(after_, rebase->where))) {
    return Cause{rebase->where, false, rebase};
  }
  return std::nullopt;
}

Cause Blame::edit_behind(const Delta& delta, const Place& before, const Place& after,
                         const ResolvedPrefab& prefab) {
  if (earlier_.empty()) return {};
  if (delta.is_direct) return delta.cause();
  const Rebase* rebase = nearest_rebase(before, after, prefab);
  if (is_edited_after(delta.new_line)) return loss_behind(delta, rebase).value_or(delta.cause());
  if (is_edited_before(delta.old_line)) return {delta.old_line, true};
  return rebase == nullptr ? delta.cause() : Cause{rebase->where, false, rebase};
}

}  // namespace prefab::review
