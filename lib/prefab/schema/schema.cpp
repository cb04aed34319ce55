#include <prefab/schema/schema.hpp>

#include <algorithm>

namespace prefab {

std::string Schema::opaque_name(std::string_view cpp_name, detail::TypeKey key) const {
  std::size_t namesakes = 0;
  for (const detail::Binding& binding : spec_.bindings) {
    if (binding.key != key && binding.cpp_name == cpp_name && binding.name.starts_with(cpp_name))
      ++namesakes;
  }
  return std::string(cpp_name) + (namesakes == 0 ? "" : " #" + std::to_string(namesakes + 1));
}

}  // namespace prefab

namespace prefab::detail {

SpecEditor::SpecEditor(SchemaSpec& schema, Binding binding, Kind kind, Role role, Storage storage)
    : schema_(&schema), type_(schema.types.size()), binding_(schema.bindings.size()) {
  schema.types.push_back({.name = binding.name, .kind = kind, .role = role, .storage = storage});
  schema.bindings.push_back(std::move(binding));
}

void SpecEditor::add_field(std::string_view name, CppMember member, const FieldOptions& options) {
  expect(spec().kind == Kind::structure, "field() is for structs, components and events");
  spec().fields.push_back({std::string(name),
                           options.type.empty() ? member.type : std::string(options.type),
                           {options.min, options.max}});
  schema_->bindings[binding_].members.push_back(std::move(member));
}

void SpecEditor::add_case(std::string_view name, std::string_view type) {
  expect(spec().kind == Kind::variant, "alternative() is for unions");
  spec().fields.push_back({std::string(name), std::string(type), {}});
}

void SpecEditor::add_enumerator(std::string_view name, std::uint64_t value) {
  spec().enumerators.push_back({std::string(name), value});
}

void SpecEditor::add_old_name(std::string_view name, std::string_view member) {
  spec().old_names.push_back({std::string(name), std::string(member)});
}

void SpecEditor::set_default(const std::byte* value, std::size_t size) {
  spec().defaults.emplace_back(
      [bytes = std::vector(value, value + size)](const Registry& /*registry*/, std::byte* to) {
        std::copy(bytes.begin(), bytes.end(), to);
      });
}

void SpecEditor::add_defaults(void (*call)(void (*)(), const Registry&, std::byte*),
                              void (*function)()) {
  spec().defaults.emplace_back(
      [call, function](const Registry& registry, std::byte* to) { call(function, registry, to); });
}

}  // namespace prefab::detail
