#include <toolchain/review/diff/overriders.hpp>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace prefab::review {
namespace {

using PrefabNames = std::vector<std::string_view>;

/// The write that a formula of `base` builds on, or else the value itself.
const Value& foundation_of(const Value& value) {
  const auto is_base = [](const Operand& one) {
    return one.name == "base" && one.value != nullptr;
  };
  const Value* write = &value;
  while (write->overrode != nullptr && write->working != nullptr &&
         std::ranges::any_of(write->working->operands, is_base))
    write = write->overrode;
  return *write;
}

class OverriderFinder {
 public:
  /// `steps` are all the fields and keys that lead to a changed write.
  OverriderFinder(std::map<WriteKey, PrefabNames>& writes, std::set<std::string_view> steps)
      : writes_(writes), steps_(std::move(steps)) {}

  void visit(const ResolvedEntity& entity, std::string_view prefab) {
    const auto count = [&](const Value& value) {
      for (PrefabNames* names : hidden_in(value)) {
        if (names->empty() || names->back() != prefab) names->push_back(prefab);
      }
    };
    entity.components.for_each([&](std::string_view, const ResolvedComponent* component) {
      if (component->value != nullptr) count(*component->value);
    });
    entity.parameters.for_each(
        [&](std::string_view, const ResolvedParameter& parameter) { count(*parameter.value); });
    for (const ResolvedEvent* event : entity.events) count(*event->value);
    entity.children.for_each([&](std::string_view, const ResolvedChild* child) {
      if (child->entity != nullptr) visit(*child->entity, prefab);
    });
  }

 private:
  /// The changed writes that this value, or a part of it, has written over.
  const std::vector<PrefabNames*>& hidden_in(const Value& value) {
    const auto [known, is_new] = hidden_.try_emplace(&value);
    std::vector<PrefabNames*>& hidden = known->second;
    if (is_new) gather(value, hidden);
    return hidden;
  }

  void gather(const Value& value, std::vector<PrefabNames*>& hidden) {
    if (value.overrode == nullptr) return;
    if (PrefabNames* names = nearest_change(foundation_of(value).overrode)) hidden.push_back(names);
    if (value.form != Form::literal || is_sequence(value.type->kind)) return;
    if (value.type->kind == Kind::map && steps_.size() < value.weight) {
      for (const std::string_view key : steps_) {
        if (const Value* item = value.find_entry(key)) gather(*item, hidden);
      }
      return;
    }
    for_each_part(value, [&](const Value& part, const FieldModel*) { gather(part, hidden); });
  }

  PrefabNames* nearest_change(const Value* value) {
    std::vector<const Value*> passed;
    PrefabNames* found = nullptr;
    for (; value != nullptr; value = value->overrode) {
      if (const auto write = writes_.find(write_key(*value)); write != writes_.end()) {
        found = &write->second;
        break;
      }
      if (const auto known = nearest_.find(value); known != nearest_.end()) {
        found = known->second;
        break;
      }
      if (value->overrode != nullptr) passed.push_back(value);
    }
    for (const Value* above : passed) nearest_.emplace(above, found);
    return found;
  }

  std::map<WriteKey, PrefabNames>& writes_;
  std::set<std::string_view> steps_;
  std::unordered_map<const Value*, std::vector<PrefabNames*>> hidden_;
  std::unordered_map<const Value*, PrefabNames*> nearest_;
};

}  // namespace

const Value* changed_write(const Change& change) {
  const bool is_own = change.edit.where && !change.edit.is_old && change.edit.rebase == nullptr;
  return is_own ? change.delta->written : nullptr;
}

std::map<WriteKey, PrefabNames> find_overriders(const Diff& diff) {
  std::map<WriteKey, PrefabNames> writes;
  // The prefabs in which each field changes, and for each write the fields that it changes.
  using PrefabSet = std::set<std::string_view>;
  std::map<std::pair<std::string_view, std::vector<std::string_view>>, PrefabSet> changed;
  std::map<WriteKey, std::set<const PrefabSet*>> reached;
  std::set<std::string_view> steps;
  for (const Change& change : diff.expected)
    changed[{change.delta->name, change.delta->field}].insert(change.prefab);
  for (const Change& change : diff.changes) {
    PrefabSet& prefabs = changed[{change.delta->name, change.delta->field}];
    prefabs.insert(prefabs.end(), change.prefab);
    const Value* written = changed_write(change);
    if (written == nullptr) continue;
    steps.insert(change.delta->field.begin(), change.delta->field.end());
    writes.try_emplace(write_key(*written));
    reached[write_key(*written)].insert(&prefabs);
  }
  if (writes.empty()) return writes;
  OverriderFinder finder(writes, std::move(steps));
  for (const ResolvedPrefab* prefab : diff.compared) finder.visit(*prefab->root, prefab->name);
  // An edit to a list still shows through another, a nested copy may be reached, and an override
  // may use the same constant.
  for (auto& [key, names] : writes) {
    for (const PrefabSet* prefabs : reached[key])
      std::erase_if(names, [&](std::string_view name) { return prefabs->contains(name); });
  }
  return writes;
}

}  // namespace prefab::review
