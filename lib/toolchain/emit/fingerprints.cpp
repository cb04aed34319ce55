#include <toolchain/emit/fingerprints.hpp>

#include <set>

namespace prefab::toolchain {
namespace {

using Of = Fingerprint::Of;

/// The oldest comes first.
std::vector<std::string_view> all_names(const std::vector<Name>& was, std::string_view present) {
  std::vector<std::string_view> names;
  names.reserve(was.size() + 1);
  for (const Name& old : was) names.push_back(old.text);
  names.push_back(present);
  return names;
}

}  // namespace

Fingerprints::Fingerprints(const Project& project) : project_(project) {
  Hasher hasher(project.schema);
  for (const TypeModel* type : project.schema.definitions) add_type(*type, hasher);
  for (const auto& [name, constant] : project.constants) add_constant(constant, hasher);
  for (const ResolvedPrefab* prefab : project.dependency_order) add_prefab(*prefab, hasher);
  add_choices(hasher);
}

Premises Fingerprints::premises_of(std::vector<const ResolvedPrefab*> prefabs) const {
  Premises premises;
  Hasher hasher(project_.schema, &premises);
  for (std::set<const ResolvedPrefab*> seen; !prefabs.empty();) {
    const ResolvedPrefab& prefab = *prefabs.back();
    prefabs.pop_back();
    if (!seen.insert(&prefab).second) continue;
    hasher.hash(*prefab.root);
    hasher.hash_lines(*prefab.syntax);
    for (const PrefabPatch& patch : prefab.patches) hasher.hash_lines(*patch.syntax);
    prefabs.insert(prefabs.end(), prefab.dependencies.begin(), prefab.dependencies.end());
  }
  return premises;
}

std::uint64_t Fingerprints::of(Key key) const {
  const auto found = all_.find(key);
  return found == all_.end() ? 0 : found->second;
}

Fingerprints::Key Fingerprints::users_key(Key key) {
  return {key.first == Of::prefab ? Of::users_of_prefab : Of::users_of_constant, key.second};
}

const std::vector<Fingerprints::Key>& Fingerprints::list_in(const Lists& lists, Key key) {
  static const std::vector<Key> none;
  const auto found = lists.find(key);
  return found == lists.end() ? none : found->second;
}

void Fingerprints::add_use(Key user, Key used) {
  std::vector<Key>& users = users_[used];
  if (!users.empty() && users.back() == user) return;
  users.push_back(user);
  used_[user].push_back(used);
  all_[users_key(used)] +=
      Mixer().add(static_cast<std::uint64_t>(user.first), user.second).finish();
}

void Fingerprints::add_reads(Key user, const DefinitionSyntax* declaration) {
  const auto read = project_.constants_read.find(declaration);
  if (read == project_.constants_read.end()) return;
  for (const std::string_view name : read->second) add_use(user, {Of::constant, name});
}

/// A patch of a constant can bring in lines that an `if` or a `for` drops here, and that are
/// therefore in no prefab's fingerprint.
void Fingerprints::add_choices(Hasher& hasher) {
  for (const auto& [declaration, names] : project_.constants_read) {
    if (declaration == nullptr || declaration->section != Section::prefabs) continue;
    const std::uint64_t choices = hasher.hash_choices(*declaration->body);
    if (choices == 0) continue;
    for (const std::string_view name : names)
      all_[{Of::users_of_constant, name}] += Mixer().add(declaration->name.text, choices).finish();
  }
}

/// A layer asks by the names of its own time, so each is given under all that it has had.
void Fingerprints::add_type(const TypeModel& type, Hasher& hasher) {
  const std::vector<std::string_view> type_names = all_names(type.was, type.name);
  const auto add_member = [&](const std::vector<std::string_view>& names, const Value* value) {
    for (const std::string_view type_name : type_names) {
      for (const std::string_view name : names) {
        if (names.size() == 1 && value == nullptr) continue;
        const std::string_view key = member_keys_.emplace_back(member_key(type_name, name));
        if (names.size() > 1) all_[{Of::oldest_name, key}] = Mixer().add(names.front()).finish();
        if (value != nullptr) all_[{Of::default_value, key}] = hasher.hash(*value);
      }
    }
  };
  for (const std::string_view name : type_names) {
    if (!type.was.empty()) all_[{Of::oldest_name, name}] = Mixer().add(type_names.front()).finish();
  }
  for (const FieldModel& field : type.fields)
    add_member(all_names(field.was, field.name), field.default_value);
  for (const EnumeratorModel& one : type.enumerators)
    add_member(all_names(one.was, one.text), nullptr);
}

void Fingerprints::add_constant(const Constant& constant, Hasher& hasher) {
  const Key key{Of::constant, constant.name};
  Mixer mixer;
  mixer.add(hasher.hash(*constant.value));
  for (const Round* base = constant.base; base != nullptr; base = base->outer)
    mixer.add(hasher.hash(base->value));
  all_[key] = mixer.finish();
  add_reads(key, constant.declaration);
  for (const DefinitionSyntax* patch : constant.patches) add_reads(key, patch);
}

void Fingerprints::add_prefab(const ResolvedPrefab& prefab, Hasher& hasher) {
  const Key key{Of::prefab, prefab.name};
  Mixer mixer;
  mixer.add(results_.emplace_back(hasher.hash(*prefab.root)), std::uint64_t{prefab.is_abstract},
            hasher.hash_lines(*prefab.syntax));
  add_reads(key, prefab.syntax->owner);
  for (const PrefabPatch& patch : prefab.patches) {
    mixer.add(hasher.hash_lines(*patch.syntax));
    add_reads(key, patch.syntax->owner);
  }
  for (const ResolvedPrefab* other : prefab.dependencies) {
    mixer.add(of({Of::prefab, other->name}));
    add_use(key, {Of::prefab, other->name});
  }
  all_[key] = mixer.finish();
}

}  // namespace prefab::toolchain
