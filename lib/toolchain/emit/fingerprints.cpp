#include <toolchain/emit/fingerprints.hpp>

#include <algorithm>
#include <bit>

#include <toolchain/language/print.hpp>

namespace prefab::toolchain {
namespace {

using Of = Fingerprint::Of;

struct Mixer {
  std::uint64_t state = 0;

  template <class... Parts>
  Mixer& add(const Parts&... parts) {
    ((state = key_below(state, parts)), ...);
    return *this;
  }
  Mixer& add_number(double number) { return add(std::bit_cast<std::uint64_t>(number)); }
  /// Never 0, which stands for none.
  std::uint64_t finish() const { return key_below(state, std::uint64_t{0}) | 1U; }
};

}  // namespace

Fingerprints::Fingerprints(const Project& project) : project_(project) {
  for (const auto& [name, constant] : project.constants) add_constant(constant);
  for (const ResolvedPrefab* prefab : project.dependency_order) add_prefab(*prefab);
  hashed_ = {};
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

void Fingerprints::add_constant(const Constant& constant) {
  const Key key{Of::constant, constant.name};
  Mixer mixer;
  mixer.add(hash(*constant.value));
  for (const Round* base = constant.base; base != nullptr; base = base->outer)
    mixer.add(hash(base->value));
  all_[key] = mixer.finish();
  add_reads(key, constant.declaration);
  for (const DefinitionSyntax* patch : constant.patches) add_reads(key, patch);
}

void Fingerprints::add_prefab(const ResolvedPrefab& prefab) {
  const Key key{Of::prefab, prefab.name};
  Mixer mixer;
  mixer.add(results_.emplace_back(hash(*prefab.root)), std::uint64_t{prefab.is_abstract},
            hash_lines(*prefab.syntax));
  add_reads(key, prefab.syntax->owner);
  for (const PrefabPatch& patch : prefab.patches) {
    mixer.add(hash_lines(*patch.syntax));
    add_reads(key, patch.syntax->owner);
  }
  for (const ResolvedPrefab* other : prefab.dependencies) {
    mixer.add(of({Of::prefab, other->name}));
    add_use(key, {Of::prefab, other->name});
  }
  all_[key] = mixer.finish();
}

/// Two prefabs that resolve alike may yet take a patch differently: one may write what the other
/// only inherits.
std::uint64_t Fingerprints::hash_lines(const EntitySyntax& entity) {
  Mixer mixer;
  mixer.add(entity.name.text);
  const auto add_names = [&](std::span<const Name> names) {
    mixer.add(std::uint64_t{names.size()});
    for (const Name& name : names) mixer.add(name.text);
  };
  add_names(entity.was);
  add_names(entity.bases);
  const Removals removals = entity.removals == nullptr ? Removals{} : *entity.removals;
  for (const auto names : {removals.components, removals.events, removals.children})
    add_names(names);
  for (const auto entries : {entity.arguments, entity.components, entity.events}) {
    mixer.add(std::uint64_t{entries.size()});
    for (const Entry& entry : entries) mixer.add(entry.key.text(), hash(entry.value));
  }
  for (const auto below : {entity.overrides, entity.children}) {
    mixer.add(std::uint64_t{below.size()});
    for (const EntitySyntax& inner : below) mixer.add(hash_lines(inner));
  }
  return mixer.finish();
}

std::uint64_t Fingerprints::hash(const Node& node) {
  Mixer mixer;
  mixer.add(static_cast<std::uint64_t>(node.kind), node.text());
  for (const Node& item : node.items()) mixer.add(hash(item));
  for (const Entry& entry : node.entries()) mixer.add(entry.key.text(), hash(entry.value));
  return mixer.finish();
}

std::uint64_t Fingerprints::hash(const ResolvedEntity& entity) {
  if (const auto known = hashed_.find(&entity); known != hashed_.end()) return known->second;
  Mixer mixer;
  for (const ResolvedParameter* parameter : entity.parameters_in_order()) {
    const FieldModel& declared = *parameter->declaration;
    mixer.add("parameter", declared.name, range_text(declared.range, Notation::yaml),
              hash(*parameter->value));
  }
  for (const ResolvedComponent* component : entity.components_by_name())
    mixer.add(hash(*component->value));
  for (const ResolvedEvent* event : entity.events) mixer.add(hash(*event->value));
  for (const ResolvedChild* child : entity.children_in_order()) {
    mixer.add("child", child->name, hash(*child->entity));
    for (const Name& old : child->entity->declaration->was) mixer.add(old.text);
  }
  return hashed_[&entity] = mixer.finish();
}

std::uint64_t Fingerprints::hash(const Value& value) {
  if (value.form == Form::literal && value.weight == 1) return hash_literal(value);
  if (const auto known = hashed_.find(&value); known != hashed_.end()) return known->second;
  Mixer mixer;
  mixer.add(static_cast<std::uint64_t>(value.form), value.type->name);
  if (value.form == Form::literal) mixer.add(hash_literal(value));
  if (value.form == Form::parameter) mixer.add(value.parameter->name, std::uint64_t{value.up});
  if (value.form == Form::part) mixer.add(hash(*value.whole), std::uint64_t{value.part_index()});
  if (value.form == Form::computed) {
    const Computation& computation = *value.computation;
    mixer.add(computation.formula == nullptr ? computation.draw.key : hash(*computation.formula));
    for (const Value* outcome : computation.draw.outcomes) mixer.add(hash(*outcome));
    for (const double weight : computation.draw.weights) mixer.add_number(weight);
  }
  return hashed_[&value] = mixer.finish();
}

std::uint64_t Fingerprints::hash_literal(const Value& value) {
  const Kind kind = value.type->kind;
  Mixer mixer;
  mixer.add(value.type->name);
  if (kind <= Kind::f64 || kind == Kind::enumeration || kind == Kind::flags) {
    mixer.add(value.bits);
  } else if (kind == Kind::string || kind == Kind::asset || kind == Kind::prefab ||
             kind == Kind::entity) {
    mixer.add(value.text(), std::uint64_t{value.is_path ? value.up + 1U : 0U});
  } else if (kind == Kind::map) {
    for (const auto& [key, entry] : value.entries()) mixer.add(key, hash(*entry));
  } else {
    if (kind == Kind::variant) mixer.add(std::uint64_t{value.tag()});
    for_each_part(value, [&](const Value& part, const FieldModel*) { mixer.add(hash(part)); });
  }
  return mixer.finish();
}

std::uint64_t Fingerprints::hash(const Expression& expression) {
  if (const auto known = hashed_.find(&expression); known != hashed_.end()) return known->second;
  Mixer mixer;
  mixer.add(static_cast<std::uint64_t>(expression.operation)).add_number(expression.number);
  if (expression.value != nullptr) mixer.add(hash(*expression.value));
  for (const Expression* operand : expression.operands) {
    if (operand != nullptr) mixer.add(hash(*operand));
  }
  return hashed_[&expression] = mixer.finish();
}

}  // namespace prefab::toolchain
