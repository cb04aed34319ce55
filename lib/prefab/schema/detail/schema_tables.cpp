#include <prefab/schema/detail/schema_tables.hpp>

#include <algorithm>

#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {
namespace {

TypeSpec spec_from(const TypeRow& row, std::span<const MemberRow> members,
                   std::span<const Range> ranges) {
  TypeSpec spec{.name = row.name,
                .kind = row.kind,
                .role = row.role,
                .storage = row.storage,
                .integer = row.integer};
  if (spec.integer.empty()) {
    spec.fields.reserve(members.size());
    for (const MemberRow& member : members)
      spec.fields.push_back({member.name, member.type,
                             member.value == 0 ? Range() : ranges[to_size(member.value - 1)]});
  } else {
    spec.enumerators.reserve(members.size());
    for (const MemberRow& member : members) spec.enumerators.push_back({member.name, member.value});
  }
  if (row.initial != nullptr) {
    // The tables are static, so the row lasts as long as the code that it points at.
    spec.defaults.emplace_back([&row](const Registry& registry, std::byte* to) {
      std::copy_n(static_cast<const std::byte*>(row.initial), row.size, to);
      if (row.fill != nullptr) row.fill(registry, to);
    });
  }
  return spec;
}

}  // namespace

Schema schema_from_tables(std::span<const TypeRow> types, std::span<const MemberRow> members,
                          std::span<const Range> ranges, std::span<const OldNameRow> old_names) {
  SchemaSpec schema;
  schema.types.reserve(types.size());
  schema.bindings.reserve(types.size());
  for (const TypeRow& row : types) {
    schema.types.push_back(spec_from(row, members.first(row.member_count), ranges));
    members = members.subspan(row.member_count);
    schema.bindings.push_back({.name = row.name,
                               .cpp_name = row.cpp_name,
                               .key = row.key(),
                               .size = row.size,
                               .alignment = row.alignment,
                               .is_generated = true});
  }
  for (const OldNameRow& row : old_names)
    schema.types[row.type].old_names.push_back({row.name, row.member});
  return Schema(std::move(schema));
}

}  // namespace prefab::detail
