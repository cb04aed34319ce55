#include <prefab/review/detail/blame.hpp>

#include <algorithm>

#include <prefab/review/detail/alignment.hpp>

namespace prefab::review::detail {
namespace {

void mark_all(const Node& node, std::set<Location>& edits) {
  edits.insert(node.where);
  for (const Node& item : node.items()) mark_all(item, edits);
  for (const Entry& entry : node.entries()) {
    edits.insert(entry.key.where);
    mark_all(entry.value, edits);
  }
}

void mark_unpaired(std::span<const Entry> entries, std::span<const std::size_t> partners,
                   std::set<Location>& edits) {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (partners[index] != unpaired) continue;
    edits.insert(entries[index].key.where);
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

std::vector<const ResolvedPrefab*> bases_in(const Node& body, const Project& project) {
  const Node* extends = body.find("extends");
  if (extends == nullptr) return {};
  return keys_of<const ResolvedPrefab*>(
      extends->one_or_more(), [&](const Node& name) { return project.find_prefab(name.text()); });
}

std::string bases_text(std::span<const ResolvedPrefab* const> bases) {
  std::string text;
  for (const ResolvedPrefab* base : bases)
    text += (text.empty() ? "" : ", ") + printable(base->name);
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
    find_rebase(earlier == nullptr ? nullptr : earlier->body, *prefab->body, prefab->where);
    if (earlier == nullptr) {
      mark_all(*prefab->body, new_edits_);
    } else {
      compare(*earlier->body, *prefab->body);
    }
  }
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
      old_edits_.insert(before.entries()[partner].key.where);
      new_edits_.insert(after.entries()[index].key.where);
    }
  }
  return differs;
}

/// The answers for the bases of `after` are known already.
const Rebase* Blame::find_rebase(const Node* before, const Node& after, Location otherwise) {
  const auto [known, is_new] = rebase_of_.emplace(&after, nullptr);
  const Rebase*& rebase = known->second;
  if (!is_new || before == nullptr) return rebase;
  const std::vector<const ResolvedPrefab*> old_bases = bases_in(*before, before_);
  const std::vector<const ResolvedPrefab*> new_bases = bases_in(after, after_);
  if (!std::equal(old_bases.begin(), old_bases.end(), new_bases.begin(), new_bases.end(),
                  [&](const auto* was, const auto* is) { return earlier_[is] == was; })) {
    const Node* extends = after.find("extends");
    return rebase = &rebases_.emplace_back(Rebase{extends == nullptr ? otherwise : extends->where,
                                                  bases_text(old_bases), bases_text(new_bases)});
  }
  for (const ResolvedPrefab* base : new_bases) {
    if (rebase == nullptr) rebase = rebase_of_[base->body];
  }
  return rebase;
}

Cause Blame::edit_behind(const Delta& delta, const Place& before, const Place& after,
                         const ResolvedPrefab& prefab) {
  if (earlier_.empty()) return {};
  const Cause own = delta.cause();
  if (delta.is_direct || is_edited_after(delta.new_line)) return own;
  if (is_edited_before(delta.old_line)) return {delta.old_line, true};
  const Rebase* rebase = nullptr;
  for (const Place *was = &before, *is = &after; rebase == nullptr && is->child != nullptr;
       was = was->parent, is = is->parent) {
    rebase = find_rebase(was->entity->declaration, *is->entity->declaration, is->child->where);
  }
  if (rebase == nullptr) rebase = rebase_of_[prefab.body];
  return rebase == nullptr ? own : Cause{rebase->where, false, rebase};
}

}  // namespace prefab::review::detail
