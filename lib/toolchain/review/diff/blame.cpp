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

/// The first place that `is_wanted`, among the operands and theirs in turn.
template <class IsWanted>
Location find_operand(const Working* working, const IsWanted& is_wanted) {
  std::vector<const Working*> waiting{working};
  std::set<const Working*> seen{nullptr};
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    if (!seen.insert(waiting[next]).second) continue;
    for (const Operand& operand : waiting[next]->operands) {
      if (is_wanted(operand.where)) return operand.where;
      waiting.push_back(operand.working);
    }
  }
  return {};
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
  compare_constants();
  std::unordered_map<std::string_view, const Node*> old_loops;
  for (const DefinitionSyntax& written : before.declarations) {
    if (written.name.text.find("$(") != std::string_view::npos)
      old_loops[written.name.text] = written.body;
  }
  std::set<std::pair<const Node*, const Node*>> compared;
  // A deleted base is not marked: what matters is the `extends` that no longer names it.
  for (const ResolvedPrefab* prefab : after.dependency_order) {
    const ResolvedPrefab* earlier = earlier_[prefab];
    find_rebase(earlier == nullptr ? nullptr : earlier->syntax, *prefab->syntax);
    const Node* old_body = earlier == nullptr ? nullptr : earlier->syntax->body;
    // A new round of a loop is no edit of the lines that all its rounds share.
    if (const auto loop = old_loops.find(prefab->syntax->owner->name.text); loop != old_loops.end())
      old_body = old_body == nullptr ? loop->second : old_body;
    if (!compared.emplace(old_body, prefab->syntax->body).second) continue;
    if (old_body == nullptr) {
      mark_all(*prefab->syntax->body, new_edits_);
    } else {
      compare(*old_body, *prefab->syntax->body);
    }
  }
  compare_patches();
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

void Blame::compare_patches() {
  for (const auto& [prefab, earlier] : earlier_) {
    const std::span<const PrefabPatch> old =
        earlier == nullptr ? std::span<const PrefabPatch>() : earlier->patches;
    const auto in_layer = [](std::span<const PrefabPatch> patches, const Project& side, int layer) {
      const auto found = std::ranges::find(patches, layer, [&](const PrefabPatch& one) {
        return side.layer_of(one.syntax->name.where);
      });
      return found == patches.end() ? nullptr : found->syntax->body;
    };
    for (const PrefabPatch& patch : prefab->patches) {
      if (const Node* was = in_layer(old, before_, after_.layer_of(patch.syntax->name.where))) {
        compare(*was, *patch.syntax->body);
      } else {
        mark_all(*patch.syntax->body, new_edits_);
      }
    }
    for (const PrefabPatch& patch : old) {
      if (in_layer(prefab->patches, after_, before_.layer_of(patch.syntax->name.where)) == nullptr)
        mark_all(*patch.syntax->body, old_edits_);
    }
  }
}

void Blame::compare_constants() {
  for (const auto& [name, constant] : after_.constants) {
    const Constant* earlier = before_.find_constant(name);
    if (earlier != nullptr && earlier->value != nullptr && constant.value != nullptr)
      compare_data(*earlier->value, *constant.value);
  }
}

/// Marks two nodes, or one that the other side lacks, as edited in all their parts.
void Blame::mark_data(const Node* before, const Node* after) {
  const std::size_t first_old = old_edits_.size();
  const std::size_t first_new = new_edits_.size();
  // A row has the place of its first cell, and its keys are the header's, which all rows share.
  const auto mark = [](const Node& node, std::vector<Location>& edits) {
    if (node.style != Style::cell || !node.is(NodeKind::map)) return mark_all(node, edits);
    for (const Entry& entry : node.entries()) edits.push_back(entry.value.where);
  };
  if (before != nullptr) mark(*before, old_edits_);
  if (after != nullptr) mark(*after, new_edits_);
  for (const Location where : std::span(old_edits_).subspan(first_old))
    old_data_.emplace(where, after == nullptr ? Location{} : after->where);
  new_data_.insert(new_edits_.begin() + static_cast<std::ptrdiff_t>(first_new), new_edits_.end());
}

/// Unlike a prefab's, a constant's list is compared item by item, since each may make a prefab.
bool Blame::compare_data(const Node& before, const Node& after) {
  if (equal_nodes(before, after)) return false;
  if (before.kind != after.kind || after.has_text()) {
    mark_data(&before, &after);
  } else if (after.is(NodeKind::list)) {
    compare_data_lists(before, after);
  } else {
    const auto key_of = [](const Entry& entry) { return entry.key.text(); };
    Alignment alignment(before.size, after.size);
    alignment.pair_equal(keys_of<std::string_view>(before.entries(), key_of),
                         keys_of<std::string_view>(after.entries(), key_of));
    for (std::size_t index = 0; index < before.size; ++index) {
      if (alignment.new_of[index] == unpaired) mark_data(&before.entries()[index].value, nullptr);
    }
    for (std::size_t index = 0; index < after.size; ++index) {
      const auto& [key, value] = after.entries()[index];
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) mark_data(nullptr, &value);
      const bool differs =
          partner == unpaired || compare_data(before.entries()[partner].value, value);
      if (differs && key.style != Style::cell) new_edits_.push_back(key.where);
    }
  }
  if (after.style != Style::cell || after.is(NodeKind::list)) {
    old_data_.emplace(before.where, after.where);
    new_data_.insert(after.where);
  }
  return true;
}

/// Items are paired if they are equal, else by their first value, such as a row's name, else in
/// order.
void Blame::compare_data_lists(const Node& before, const Node& after) {
  Alignment alignment(before.size, after.size);
  const auto pair_by = [&](const auto& key_of) {
    alignment.pair_equal(views_of(keys_of<std::string>(before.items(), key_of)),
                         views_of(keys_of<std::string>(after.items(), key_of)));
  };
  pair_by([](const Node& item) {
    std::string text(item.text());
    for (const Entry& entry : item.entries()) text.append(entry.value.text()) += '\0';
    for (const Node& inner : item.items()) text.append(inner.text()) += '\0';
    return text;
  });
  pair_by([](const Node& item) { return outline_of(item); });
  if (before.size == after.size) pair_by([](const Node&) { return std::string(); });
  for (std::size_t index = 0; index < before.size; ++index) {
    if (alignment.new_of[index] == unpaired) mark_data(&before.items()[index], nullptr);
  }
  for (std::size_t index = 0; index < after.size; ++index) {
    const std::size_t partner = alignment.old_of[index];
    if (partner == unpaired) mark_data(nullptr, &after.items()[index]);
    if (partner != unpaired) compare_data(before.items()[partner], after.items()[index]);
  }
}

std::optional<Cause> Blame::edited_operand(const Working* before, const Working* after) const {
  if (old_data_.empty() && new_data_.empty()) return std::nullopt;
  if (const Location where =
          find_operand(after, [&](Location one) { return new_data_.contains(one); }))
    return Cause{where};
  const Location where =
      find_operand(before, [&](Location one) { return old_data_.contains(one); });
  if (!where) return std::nullopt;
  return old_data_.at(where) ? Cause{old_data_.at(where)} : Cause{where, true};
}

bool Blame::trace_to_operand(Delta& delta, const Working* before, const Working* after) const {
  const std::optional<Cause> cause = edited_operand(before, after);
  if (!cause) return false;
  if (cause->is_old) delta.old_line = cause->where;
  delta.new_line = cause->is_old ? Location{} : cause->where;
  return delta.is_direct = true;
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
    const std::optional<Cause> constant = edited_operand(nullptr, after.working);
    const Location line = after.extends ? after.extends : after.name.where;
    return rebase = &rebases_.emplace_back(Rebase{constant ? constant->where : line,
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
  if (!delta.old_line || before_.owner_of(delta.old_line)->section != Section::prefabs ||
      after_.owner_of(delta.new_line)->section != Section::prefabs)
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
