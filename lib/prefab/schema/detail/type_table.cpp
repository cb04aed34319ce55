#include <prefab/schema/detail/type_table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_set>

#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/cpp_types.hpp>
#include <prefab/schema/detail/expression.hpp>
#include <prefab/schema/detail/lay_out.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <prefab/schema/disabled.hpp>

namespace prefab::detail {
namespace {

Error schema_error(std::string message) { return {ErrorCode::invalid_schema, std::move(message)}; }

Error too_deep() {
  return schema_error(fmt::format("types are nested past the limit of {} levels", max_type_depth));
}

template <class Member>
Result<> check_member_names(const TypeSpec& spec, const std::vector<Member>& members) {
  // Most types have a few members, and comparing those costs less than a set of them.
  constexpr std::size_t few = 32;
  std::unordered_set<std::string_view> seen;
  for (const Member& member : members) {
    const auto is_namesake = [&](const Member& other) { return other.name == member.name; };
    const bool is_repeated = members.size() <= few
                                 ? std::any_of(members.data(), &member, is_namesake)
                                 : !seen.insert(member.name).second;
    if (!is_identifier(member.name) || is_repeated) {
      return schema_error(
          fmt::format("{} has {}, which is {}", spec.name, quote(member.name),
                      is_identifier(member.name) ? "there twice" : "no identifier"));
    }
  }
  return {};
}

Result<> define_enumerators(Type& type, const TypeSpec& spec) {
  if (!is_integer(type.item->kind))
    return schema_error(type.name + " must be stored as an integer");
  if (type.kind == Kind::enumeration && spec.enumerators.empty()) {
    return schema_error("the enum " + type.name + " has no values");
  }
  const std::uint32_t spare_bits = 64 - type.item->size * 8;
  type.enumerators.reserve(spec.enumerators.size());
  type.detail.by_value.reserve(spec.enumerators.size());
  for (Enumerator enumerator : spec.enumerators) {
    const std::uint64_t top = enumerator.value << spare_bits;
    if (type.kind == Kind::flags && !std::has_single_bit(top)) {
      return schema_error(fmt::format("the flag {}.{} is not one bit", type.name, enumerator.name));
    }
    enumerator.value =
        is_signed(type.item->kind)
            ? static_cast<std::uint64_t>(static_cast<std::int64_t>(top) >> spare_bits)
            : top >> spare_bits;
    type.detail.by_value.push_back(static_cast<std::uint32_t>(type.enumerators.size()));
    type.enumerators.push_back(std::move(enumerator));
  }
  std::ranges::sort(type.detail.by_value, {}, [&](std::uint32_t index) {
    return std::pair(type.enumerators[index].value, index);
  });
  return check_member_names(spec, spec.enumerators);
}

}  // namespace

TypeTable::TypeTable(KeyMap<const Type>& keys) : keys_(keys) { add_built_ins(); }

Type& TypeTable::create(std::string name, Kind kind) {
  Type& type = entries_.emplace_back().type;
  type.name = std::move(name);
  type.kind = kind;
  type.detail.id = static_cast<std::uint32_t>(entries_.size() - 1);
  by_name_.emplace(type.name, &type);
  return type;
}

void TypeTable::add_built_ins() {
  for (const BuiltIn& built_in : built_ins) {
    Type& type = create(std::string(built_in.name), built_in.kind);
    type.size = built_in.size;
    type.alignment = built_in.alignment;
    type.detail.traits = built_in.traits;
    for (const char lane : built_in.lanes) {
      const auto offset = static_cast<std::uint32_t>(type.fields.size() * sizeof(float));
      type.fields.push_back({std::string(1, lane), by_name_.at("f32"), offset, {}});
    }
    entries_.back().state = State::complete;
  }
}

Result<> TypeTable::add(const SchemaSpec& schema) {
  std::vector<const TypeSpec*> specs;
  specs.reserve(schema.types.size());
  by_name_.reserve(2 * schema.types.size());
  for (const TypeSpec& spec : schema.types) specs.push_back(&spec);
  std::sort(specs.begin(), specs.end(),
            [](const TypeSpec* left, const TypeSpec* right) { return left->name < right->name; });

  for (const TypeSpec* spec : specs) {
    if (Result<> declared = declare(*spec); !declared) return declared;
  }
  if (Result<> added = add_disabled(); !added) return added;
  for (const Binding& binding : schema.bindings) {
    if (Result<> added = add_key(binding); !added) return added;
  }
  for (std::size_t index = 0; index < specs.size(); ++index) {
    if (Result<> defined = define(edit(*named_[index]), *specs[index]); !defined) return defined;
  }
  for (const Entry& entry : entries_) {
    if (Result<> done = complete(entry.type, 0); !done) return done;
    if (Result<> done = complete_shared_items(entry.type); !done) return done;
  }
  return {};
}

// It is a component like any other, but none of the schema's own types.
Result<> TypeTable::add_disabled() {
  const Binding binding = binding_of<Disabled>(type_name<Disabled>());
  Result<> declared =
      declare({.name = binding.name, .kind = Kind::opaque, .role = Role::component});
  if (!declared) return declared;
  named_.pop_back();
  return add_key(binding);
}

Result<> TypeTable::declare(const TypeSpec& spec) {
  if (spec.kind != Kind::opaque && !is_identifier(spec.name)) {
    return schema_error(fmt::format("the type name {} is no identifier", quote(spec.name)));
  }
  const TypeKey key = make_key(spec.name, ~std::uint64_t{0});
  if (by_name_.contains(spec.name) || keys_.find(key) != nullptr) {
    return schema_error(fmt::format("the type {} is defined twice", spec.name));
  }
  if (spec.role != Role::value && spec.kind != Kind::structure && spec.kind != Kind::opaque) {
    return schema_error(spec.name + " is a component or an event, so it must be a struct");
  }
  Type& type = create(spec.name, spec.kind);
  type.role = spec.role;
  type.storage = spec.storage;
  type.detail.key = key;
  type.detail.old_names = spec.old_names;
  keys_.insert(key, &type);
  named_.push_back(&type);
  return {};
}

Result<> TypeTable::add_key(const Binding& binding) {
  const auto found = by_name_.find(binding.name);
  if (found == by_name_.end() || found->second->detail.key == 0) {
    return schema_error(fmt::format("{} is bound to {}, but the schema has no such type",
                                    binding.cpp_name, quote(binding.name)));
  }
  Type& type = edit(*found->second);
  const Type* earlier = keys_.find(binding.key);
  if (earlier == nullptr) keys_.insert(binding.key, &type);
  if (earlier != nullptr && earlier != &type) {
    return schema_error(
        fmt::format("{} is bound to both {} and {}", binding.cpp_name, earlier->name, type.name));
  }
  if (type.kind == Kind::opaque && type.name.starts_with(binding.cpp_name)) {
    type.size = binding.size;
    type.alignment = binding.alignment;
  }
  return {};
}

Result<> TypeTable::define(Type& type, const TypeSpec& spec) {
  if (type.kind == Kind::enumeration || type.kind == Kind::flags) {
    const Result<const Type*> integer = resolve(spec.integer, 0);
    if (!integer) return schema_error(type.name + ": " + integer.error().message);
    type.item = *integer;
    return define_enumerators(type, spec);
  }
  if (Result<> names = check_member_names(spec, spec.fields); !names) return names;
  type.fields.reserve(spec.fields.size());
  for (const FieldSpec& field : spec.fields) {
    Field& added = type.fields.emplace_back(Field{field.name, nullptr, 0, field.range});
    if (type.kind == Kind::variant && field.type.empty()) continue;
    const Result<const Type*> resolved = resolve(field.type, 0);
    if (!resolved) {
      return schema_error(
          fmt::format("{}.{}: {}", type.name, field.name, resolved.error().message));
    }
    added.type = *resolved;
  }
  return {};
}

Result<const Type*> TypeTable::resolve(std::string_view expression, std::uint32_t depth) {
  if (const auto found = by_name_.find(expression); found != by_name_.end()) return found->second;
  if (depth > max_type_depth) return too_deep();
  if (const std::optional<CppReference> reference = parse_cpp_reference(expression)) {
    if (const Type* bound = keys_.find(reference->key)) return bound;
    if (by_name_.contains(reference->fallback)) return by_name_.at(reference->fallback);
    return schema_error("its C++ type is not in the schema; declare that type too");
  }
  const std::optional<Container> container = parse_container(expression);
  if (!container) return Error{ErrorCode::not_found, "there is no type " + quote(expression)};
  Result<const Type*> item = resolve(container->item, depth + 1);
  if (!item) return item;

  std::string name = container_expression(expression.substr(0, expression.find('<')), (*item)->name,
                                          container->count);
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  Type& type = create(std::move(name), container->kind);
  type.item = *item;
  type.count = container->count;
  return &type;
}

Result<> TypeTable::complete(const Type& type, std::uint32_t depth) {
  State& state = entries_[type.detail.id].state;
  if (state == State::complete) return {};
  if (state == State::in_progress) {
    return schema_error(type.name + " holds itself; only a shared list or a map can do that");
  }
  if (depth > max_type_depth) return too_deep();
  state = State::in_progress;
  Result<> done = complete_parts(type, depth);
  if (done) done = lay_out(edit(type));
  if (done && type.detail.depth > max_type_depth) done = too_deep();
  state = done ? State::complete : State::declared;
  return done;
}

Result<> TypeTable::complete_parts(const Type& type, std::uint32_t depth) {
  if (type.kind == Kind::array || type.kind == Kind::inline_list) {
    return complete(*type.item, depth + 1);
  }
  for (const Field& field : type.fields) {
    if (field.type == nullptr) continue;
    if (Result<> done = complete(*field.type, depth + 1); !done) return done;
  }
  return {};
}

// A shared container's own layout does not depend on its items, which is what lets a type hold
// itself through one. So they are completed apart.
Result<> TypeTable::complete_shared_items(const Type& type) {
  for (const Type* outer = &type; outer->item != nullptr; outer = outer->item) {
    if (outer->kind != Kind::list && outer->kind != Kind::map) continue;
    if (Result<> done = complete(*outer->item, 0); !done) return done;
    if (Result<> fits = check_as_part(*outer->item); !fits) return fits;
    if (has(*outer->item, has_entity)) {
      return schema_error(outer->name +
                          " is shared, so it cannot hold an entity; give it a capacity");
    }
  }
  return {};
}

Result<const Type*> TypeTable::find(std::string_view expression) {
  const std::scoped_lock lock(mutex_);
  Result<const Type*> type = resolve(expression, 0);
  if (!type) return type;
  if (Result<> done = complete(**type, 0); !done) return done.error();
  if (Result<> done = complete_shared_items(**type); !done) return done.error();
  return type;
}

}  // namespace prefab::detail
