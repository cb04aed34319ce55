#include <prefab/bundle/detail/type_records.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// The named type that `type` is, or is a container of. Null if that is built in.
const Type* named_within(const Type* type) {
  while (type != nullptr && type->detail.key == 0) type = type->item;
  return type;
}

std::string_view name_of(const Type* type) {
  return type == nullptr ? std::string_view() : type->name;
}

TypeRecord describe_type(const Type& type) {
  TypeRecord record{type.name, type.kind, type.role, type.storage, type.size};
  record.integer = name_of(type.item);
  for (const Field& field : type.fields) {
    record.fields.push_back({field.name, name_of(field.type), field.offset, field.range});
  }
  record.enumerators = type.enumerators;
  return record;
}

[[noreturn]] void stale(std::string_view problem) { refuse(ErrorCode::stale_bundle, problem); }

[[noreturn]] void differs(std::string_view subject, std::string_view baked, std::string_view now) {
  stale(fmt::format("{} is {} in the bundle, but {} in the game", subject, baked, now));
}

std::string member_name(const Type& type, std::string_view member) {
  return type.name + "." + (is_identifier(member) ? std::string(member) : quote(member));
}

const char* describe_kind(Kind kind, Role role) {
  switch (kind) {
    case Kind::enumeration: return "an enum";
    case Kind::flags: return "flags";
    case Kind::variant: return "a union";
    case Kind::opaque: return "a type with no schema";
    default:
      return role == Role::value ? "a struct" : role == Role::event ? "an event" : "a component";
  }
}

// The game may have more values, flags or cases: no baked value can be one of those.
void compare_enumerators(const TypeRecord& record, const Type& type) {
  const std::string_view integer = name_of(type.item);
  if (record.integer != integer) {
    differs("the integer that stores " + type.name, quote(record.integer), quote(integer));
  }
  const auto same = [](const Enumerator& baked, const Enumerator& now) {
    return baked.name == now.name && baked.value == now.value;
  };
  if (std::ranges::equal(record.enumerators, type.enumerators, same)) return;
  std::map<std::string_view, std::uint64_t> values;
  for (const Enumerator& now : type.enumerators) values.emplace(now.name, now.value);
  for (const Enumerator& baked : record.enumerators) {
    const auto now = values.find(baked.name);
    if (now == values.end()) stale("the game has no " + member_name(type, baked.name));
    if (now->second != baked.value) {
      differs(member_name(type, baked.name), std::to_string(static_cast<std::int64_t>(baked.value)),
              std::to_string(static_cast<std::int64_t>(now->second)));
    }
  }
}

void compare_fields(const TypeRecord& record, const Type& type) {
  const char* noun = type.kind == Kind::variant ? "case" : "field";
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    const FieldRecord& baked = record.fields[index];
    if (index == type.fields.size()) stale("the game has no " + member_name(type, baked.name));
    const Field& now = type.fields[index];
    if (baked.name != now.name) {
      differs(fmt::format("{} {} of {}", noun, index + 1, type.name), quote(baked.name),
              quote(now.name));
    }
    if (baked.type != name_of(now.type)) {
      differs(member_name(type, now.name), quote(baked.type), quote(name_of(now.type)));
    }
  }
  if (type.kind == Kind::structure && type.fields.size() > record.fields.size()) {
    stale(fmt::format("it lacks the game's {}",
                      member_name(type, type.fields[record.fields.size()].name)));
  }
}

const Type& find_counterpart(const Registry& registry, const TypeRecord& record) {
  const std::span<const Type* const> types = registry.types();
  const auto found = std::partition_point(
      types.begin(), types.end(), [&](const Type* type) { return type->name < record.name; });
  if (found == types.end() || (*found)->name != record.name) {
    stale("the game has no type " + quote(record.name));
  }
  const Type& type = **found;
  if (type.kind != record.kind || type.role != record.role) {
    differs(type.name, describe_kind(record.kind, record.role),
            describe_kind(type.kind, type.role));
  }
  compare_enumerators(record, type);
  compare_fields(record, type);
  return type;
}

void compare_layout(const TypeRecord& record, const Type& type) {
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    const Field& now = type.fields[index];
    if (const std::uint32_t baked = record.fields[index].offset; baked != now.offset) {
      differs("the offset of " + member_name(type, now.name), std::to_string(baked),
              std::to_string(now.offset));
    }
  }
  if (record.size != type.size) {
    differs("the size of " + type.name, std::to_string(record.size), std::to_string(type.size));
  }
}

/// A type that the bundle does not describe has not been compared, so nothing may use it.
void require_described(std::span<const Type* const> described, const Type* type) {
  const auto by_id = [](const Type* left, const Type* right) {
    return left->detail.id < right->detail.id;
  };
  const Type* named = named_within(type);
  if (named != nullptr && !std::binary_search(described.begin(), described.end(), named, by_id)) {
    damaged("it uses the type " + named->name + " without describing it");
  }
}

}  // namespace

std::vector<TypeRecord> describe_types(std::span<const Type* const> used) {
  std::map<std::string_view, const Type*> named;
  for (std::vector<const Type*> pending(used.begin(), used.end()); !pending.empty();) {
    const Type* type = named_within(pending.back());
    pending.pop_back();
    if (type == nullptr || !named.emplace(type->name, type).second) continue;
    for (const Field& field : type->fields) pending.push_back(field.type);
  }
  std::vector<TypeRecord> records;
  records.reserve(named.size());
  for (const auto& [name, type] : named) records.push_back(describe_type(*type));
  return records;
}

Schema schema_from(std::span<const TypeRecord> records) {
  SchemaSpec schema;
  for (const TypeRecord& record : records) {
    TypeSpec spec{.name = std::string(record.name),
                  .kind = record.kind,
                  .role = record.role,
                  .storage = record.storage,
                  .integer = std::string(record.integer),
                  .enumerators = record.enumerators};
    for (const FieldRecord& field : record.fields) {
      spec.fields.push_back({std::string(field.name), std::string(field.type), field.range});
    }
    schema.types.push_back(std::move(spec));
  }
  return Schema(std::move(schema));
}

TypeMap::TypeMap(const Registry& registry, const LoadedMetadata& metadata, Budget& budget) {
  std::vector<const Type*> described;
  for (const TypeRecord& record : metadata.types) {
    require_sound(described.empty() || described.back()->name < record.name,
                  "its types are not sorted");
    described.push_back(&find_counterpart(registry, record));
  }
  // Layouts come second, so that a changed field is reported and not the offsets that it moved.
  for (std::size_t index = 0; index < described.size(); ++index) {
    const TypeRecord& record = metadata.types[index];
    compare_layout(record, *described[index]);
    for (std::size_t field = 0; field < record.fields.size(); ++field) {
      const Field& now = described[index]->fields[field];
      require_described(described, now.type);
      ranges_differ_ = ranges_differ_ || now.range != record.fields[field].range;
    }
  }
  for (const std::string_view reference : metadata.references) {
    // The registry makes a type, with a name of its own, for each container in the expression.
    budget.spend(std::count(reference.begin(), reference.end(), '<') *
                 (sizeof(Type) + reference.size()));
    const Result<const Type*> type = registry.find(reference);
    if (!type || (*type)->name != reference) damaged("it refers to no type by " + quote(reference));
    require_described(described, *type);
    types_.push_back(*type);
  }
}

}  // namespace prefab::detail
