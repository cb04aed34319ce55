#include <prefab/schema/registry.hpp>

#include <fmt/format.h>

#include <cstring>
#include <map>

#include <prefab/schema/detail/binding.hpp>
#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/literals.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/type_table.hpp>
#include <prefab/schema/schema.hpp>

namespace prefab {
namespace {

void fill_defaults(const Registry& registry, const detail::SchemaSpec& schema) {
  detail::TypeTable& table = table_of(registry);
  for (const detail::Binding& binding : schema.bindings) {
    Type& type = table.edit(*find_by_key(registry, binding.key));
    type.detail.default_value.assign(type.size, std::byte{0});
    detail::write_implied(type, type.detail.default_value.data(), false);
  }
  for (const detail::TypeSpec& spec : schema.types) {
    if (spec.defaults.empty()) continue;
    Type& type = table.edit(*table.find(spec.name).value());
    type.detail.default_value.resize(type.size);
    for (const auto& fill : spec.defaults) fill(registry, type.detail.default_value.data());
    detail::intern_literals(registry, type, type.detail.default_value.data());
  }
}

}  // namespace

Registry::Registry()
    : table_(std::make_unique<detail::TypeTable>(keys_)), pool_(std::make_unique<detail::Pool>()) {}

Registry::~Registry() = default;

Result<std::unique_ptr<Registry>> detail::make_registry(const Schema& schema) {
  const detail::SchemaSpec& spec = spec_of(schema);
  std::unique_ptr<Registry> registry(new Registry);
  if (const Result<> added = registry->table_->add(spec); !added) return added.error();
  for (const detail::Binding& binding : spec.bindings) {
    if (const Result<> bound = check_binding(*registry, binding); !bound) return bound.error();
  }
  fill_defaults(*registry, spec);
  return registry;
}

std::span<const Type* const> Registry::types() const { return table_->named(); }

Result<const Type*> Registry::find(std::string_view name) const { return table_->find(name); }

Text Registry::text(std::string_view text) const {
  return Text(intern(std::as_bytes(std::span(text)), text.size()));
}

PrefabRef Registry::prefab(std::string_view name) const {
  return name.empty() ? PrefabRef() : PrefabRef(pool_->slot(name));
}

const detail::Blob* Registry::intern(std::span<const std::byte> items, std::size_t count) const {
  return pool_->intern(items, count);
}

const detail::Blob* Registry::intern_map(std::span<const std::byte> entries,
                                         std::size_t stride) const {
  std::map<std::string_view, const std::byte*> by_key;
  for (std::size_t at = 0; at < entries.size(); at += stride) {
    by_key[detail::load<Text>(&entries[at]).view()] = &entries[at];
  }
  std::vector<std::byte> sorted;
  for (const auto& [key, entry] : by_key) sorted.insert(sorted.end(), entry, entry + stride);
  return intern(sorted, by_key.size());
}

Error Registry::unknown_type(std::string_view cpp_name) {
  return {ErrorCode::not_found,
          fmt::format("the C++ type {} is not in the schema; declare it there with component(), "
                      "event(), opaque() or bind() before making the library",
                      cpp_name)};
}

}  // namespace prefab
