#include <toolchain/emit/hasher.hpp>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/print.hpp>

namespace prefab::toolchain {

std::string member_key(std::string_view type, std::string_view member) {
  return std::string(type).append(1, '.').append(member);
}

std::string_view Hasher::oldest_name(const TypeModel& type) {
  if (type.was.empty()) return type.name;
  if (premises_ != nullptr) premises_->emplace(Fingerprint::Of::oldest_name, type.name);
  return type.was.front().text;
}

std::string_view Hasher::oldest_name(const TypeModel& type, std::size_t member) {
  const bool is_field = !type.fields.empty();
  const std::string_view name = is_field ? type.fields[member].name : type.enumerators[member].text;
  const std::vector<Name>& was = is_field ? type.fields[member].was : type.enumerators[member].was;
  if (was.empty()) return name;
  if (premises_ != nullptr)
    premises_->emplace(Fingerprint::Of::oldest_name, member_key(type.name, name));
  return was.front().text;
}

std::uint64_t Hasher::hash_type(const TypeModel& type, Integers integers) {
  if (type.is_shared() || type.is_inline_container()) {
    return Mixer()
        .add(static_cast<std::uint64_t>(type.kind), hash_type(*type.item, integers))
        .finish();
  }
  const bool is_any_integer = integers == Integers::alike && prefab::detail::is_integer(type.kind);
  return Mixer().add(is_any_integer ? "an integer" : oldest_name(type)).finish();
}

/// Two prefabs that resolve alike may yet take a patch differently: one may write what the other
/// only inherits.
std::uint64_t Hasher::hash_lines(const EntitySyntax& entity) {
  Mixer mixer;
  mixer.add(entity.name.text);
  const Removals removals = entity.removals == nullptr ? Removals{} : *entity.removals;
  for (const auto names : {entity.was, entity.bases, removals.children}) {
    mixer.add(std::uint64_t{names.size()});
    for (const Name& name : names) mixer.add(name.text);
  }
  for (const auto types : {removals.components, removals.events}) {
    mixer.add(std::uint64_t{types.size()});
    for (const Name& name : types) {
      const TypeModel* type = schema_.find(name.text);
      mixer.add(type == nullptr ? name.text : oldest_name(*type));
    }
  }
  mixer.add(std::uint64_t{entity.arguments.size()});
  for (const Entry& entry : entity.arguments) mixer.add(entry.key.text(), hash(entry.value));
  for (const auto entries : {entity.components, entity.events}) {
    mixer.add(std::uint64_t{entries.size()});
    for (const Entry& entry : entries) mixer.add(hash_typed(entry));
  }
  for (const auto below : {entity.overrides, entity.children}) {
    mixer.add(std::uint64_t{below.size()});
    for (const EntitySyntax& inner : below) mixer.add(hash_lines(inner));
  }
  return mixer.finish();
}

std::uint64_t Hasher::hash_choices(const Node& body) {
  if (body.find("if") != nullptr || body.find("for") != nullptr) return hash_body(body);
  std::uint64_t sum = 0;
  for (const Node* below : {body.find("override"), body.find("children")}) {
    if (below == nullptr) continue;
    for (const Entry& entity : below->entries()) {
      if (const std::uint64_t inner = hash_choices(entity.value); inner != 0)
        sum += Mixer().add(entity.key.text(), inner).finish();
    }
  }
  return sum;
}

/// Of an entity or a parameter, before any loop is expanded. The order of its keys means nothing.
std::uint64_t Hasher::hash_body(const Node& body) {
  std::uint64_t sum = body.has_text() ? hash(body) : 0;
  for (const Entry& entry : body.entries()) {
    const std::string_view key = entry.key.text();
    if (key == "doc") continue;
    Mixer mixer;
    mixer.add(key);
    if (key == "components" || key == "events") {
      for (const Node& map : entry.value.one_or_more()) mixer.add(hash_by_types(map));
    } else if (key == "override" || key == "children" || key == "params") {
      for (const Entry& inner : entry.value.entries())
        mixer.add(inner.key.text(), hash_body(inner.value));
    } else {
      mixer.add(hash(entry.value));
    }
    sum += mixer.finish();
  }
  return Mixer().add(sum).finish();
}

std::uint64_t Hasher::hash_by_types(const Node& map) {
  Mixer mixer;
  mixer.add(map.text());
  for (const Entry& entry : map.entries()) mixer.add(hash_typed(entry));
  return mixer.finish();
}

std::uint64_t Hasher::hash_typed(const Entry& entry) {
  const TypeModel* type = schema_.find(entry.key.text());
  return Mixer()
      .add(type == nullptr ? entry.key.text() : oldest_name(*type), hash(entry.value, type))
      .finish();
}

/// A list, an edit such as `append` and a draw all lead on to values of the same type.
std::uint64_t Hasher::hash(const Node& node, const TypeModel* type) {
  while (type != nullptr && (type->kind == Kind::list || type->is_inline_container()))
    type = type->item;
  Mixer mixer;
  // Gives the type of what follows the word as a key.
  const auto add_word = [&](std::string_view word) -> const TypeModel* {
    if (type == nullptr || !type->members.contains(word)) {
      mixer.add(word);
      return type != nullptr && type->kind == Kind::map ? type->item : type;
    }
    const std::uint32_t member = type->members.at(word);
    mixer.add(oldest_name(*type, member));
    return type->fields.empty() ? nullptr : type->fields[member].type;
  };
  mixer.add(static_cast<std::uint64_t>(node.kind));
  add_word(node.text());
  for (const Node& item : node.items()) mixer.add(hash(item, type));
  for (const Entry& entry : node.entries())
    mixer.add(hash(entry.value, add_word(entry.key.text())));
  return mixer.finish();
}

std::uint64_t Hasher::hash(const ResolvedEntity& entity) {
  if (const auto known = hashed_.find(&entity); known != hashed_.end()) return known->second;
  Mixer mixer;
  for (const ResolvedParameter* parameter : entity.parameters_in_order()) {
    const FieldModel& declared = *parameter->declaration;
    mixer.add("parameter", declared.name, hash_type(*declared.type, Integers::apart),
              range_text(declared.range, Notation::yaml), hash(*parameter->value));
  }
  std::uint64_t components = 0;  // A sum, since a new name changes their order.
  for (const ResolvedComponent* component : entity.components_by_name())
    components += hash(*component->value);
  mixer.add(components);
  for (const ResolvedEvent* event : entity.events) mixer.add(hash(*event->value));
  for (const ResolvedChild* child : entity.children_in_order()) {
    mixer.add("child", child->name, hash(*child->entity));
    for (const Name& old : child->entity->declaration->was) mixer.add(old.text);
  }
  return hashed_[&entity] = mixer.finish();
}

std::uint64_t Hasher::hash(const Value& value) {
  if (value.form == Form::literal && value.weight == 1) return hash_literal(value);
  if (const auto known = hashed_.find(&value); known != hashed_.end()) return known->second;
  Mixer mixer;
  mixer.add(static_cast<std::uint64_t>(value.form), hash_type(*value.type, Integers::alike));
  if (value.form == Form::literal) mixer.add(hash_literal(value));
  if (value.form == Form::parameter) mixer.add(value.parameter->name, std::uint64_t{value.up});
  if (value.form == Form::part) {
    const TypeModel& whole = *value.whole->type;
    mixer.add(hash(*value.whole), whole.fields.empty()
                                      ? std::uint64_t{value.part_index()}
                                      : key_below(0, oldest_name(whole, value.part_index())));
  }
  if (value.form == Form::computed) {
    const Computation& computation = *value.computation;
    mixer.add(computation.formula == nullptr ? computation.draw.key : hash(*computation.formula));
    for (const Value* outcome : computation.draw.outcomes) mixer.add(hash(*outcome));
    for (const double weight : computation.draw.weights) mixer.add_number(weight);
  }
  return hashed_[&value] = mixer.finish();
}

std::uint64_t Hasher::hash_literal(const Value& value) {
  const Kind kind = value.type->kind;
  Mixer mixer;
  mixer.add(hash_type(*value.type, Integers::alike));
  if (kind <= Kind::f64) {
    mixer.add(value.bits);
  } else if (kind == Kind::enumeration || kind == Kind::flags) {
    mixer.add(hash_enumerators(value));
  } else if (kind == Kind::string || kind == Kind::asset || kind == Kind::prefab ||
             kind == Kind::entity) {
    mixer.add(value.text(), std::uint64_t{value.is_path ? value.up + 1U : 0U});
  } else if (kind == Kind::map) {
    for (const auto& [key, entry] : value.entries()) mixer.add(key, hash(*entry));
  } else if (kind == Kind::structure) {
    mixer.add(hash_fields(value));
  } else {
    if (kind == Kind::variant && value.tag() != 0)
      mixer.add(oldest_name(*value.type, value.tag() - 1));
    for_each_part(value, [&](const Value& part, const FieldModel*) { mixer.add(hash(part)); });
  }
  return mixer.finish();
}

std::uint64_t Hasher::hash_fields(const Value& value) {
  const TypeModel& type = *value.type;
  std::uint64_t sum = 0;
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const Value& part = *value.fixed[index];
    if (!is_default(part, type.fields[index])) {
      sum += Mixer().add(oldest_name(type, index), hash(part)).finish();
    } else if (premises_ != nullptr) {
      premises_->emplace(Fingerprint::Of::default_value,
                         member_key(type.name, type.fields[index].name));
      hash(part);  // For the premises of the default itself.
    }
  }
  return sum;
}

bool Hasher::is_default(const Value& value, const FieldModel& field) {
  return &value == field.default_value || hash(value) == hash(*field.default_value);
}

std::uint64_t Hasher::hash_enumerators(const Value& value) {
  const TypeModel& type = *value.type;
  const auto hash_one = [&](std::uint64_t bits) {
    const auto found = type.by_value.find(bits);
    return (found == type.by_value.end() ? Mixer().add(bits)
                                         : Mixer().add(oldest_name(type, found->second)))
        .finish();
  };
  if (type.kind == Kind::enumeration) return hash_one(value.bits);
  std::uint64_t sum = 0;
  for (std::uint64_t rest = value.bits; rest != 0; rest &= rest - 1)
    sum += hash_one(rest & ~(rest - 1));
  return sum;
}

std::uint64_t Hasher::hash(const Expression& expression) {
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
