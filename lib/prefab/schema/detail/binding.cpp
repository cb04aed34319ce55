#include <prefab/schema/detail/binding.hpp>

#include <fmt/format.h>

#include <prefab/schema/detail/expression.hpp>
#include <prefab/schema/detail/traits.hpp>

namespace prefab::detail {
namespace {

bool describes(const Registry& registry, std::string_view expression, const Type& type) {
  if (const std::optional<CppReference> reference = parse_cpp_reference(expression)) {
    if (find_by_key(registry, reference->key) == &type) return true;
    // A class that shows nothing of its insides is taken on trust as a vector or a colour only.
    if (reference->fallback.empty()) {
      return is_vector(type.kind) && find_by_key(registry, reference->key) == nullptr;
    }
    if (is_vector(type.kind))
      return reference->fallback == fmt::format("vec{}", type.fields.size());
    return find_by_key(registry, reference->key) == nullptr &&
           describes(registry, reference->fallback, type);
  }
  if (const std::optional<Container> container = parse_container(expression)) {
    if (is_vector(type.kind)) return expression == fmt::format("array<f32,{}>", type.fields.size());
    return container->kind == type.kind && container->count == type.count &&
           describes(registry, container->item, *type.item);
  }
  if (type.kind == Kind::enumeration || type.kind == Kind::flags) {
    return expression == integer_expression(true, type.size) ||
           expression == integer_expression(false, type.size);
  }
  return expression == type.name;
}

std::string member_type_name(const Registry& registry, const CppMember& member) {
  if (const Result<const Type*> type = registry.find(member.type)) return (*type)->name;
  if (member.type.find("reordered") != std::string::npos)
    return "a vector not in the order x, y, z, w";
  return fmt::format("a type of {} bytes that is not bound to it", member.size);
}

Error mismatch(const Binding& binding, const std::string& how) {
  return {ErrorCode::invalid_schema,
          fmt::format("{} does not match {}: {}", binding.cpp_name, binding.name, how)};
}

Result<> check_members(const Registry& registry, const Binding& binding, const Type& type) {
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const Field& field = type.fields[index];
    if (index == binding.members.size()) {
      return mismatch(binding, fmt::format("no member is given for the field '{}'", field.name));
    }
    const CppMember& member = binding.members[index];
    if (!can_stand_for(registry, member.type, member.size, *field.type)) {
      return mismatch(binding, fmt::format("the field '{}' is {}, but its member is {}", field.name,
                                           field.type->name, member_type_name(registry, member)));
    }
    if (member.offset != field.offset) {
      return mismatch(binding,
                      fmt::format("the field '{}' is at offset {}, but its member is at {}",
                                  field.name, field.offset, member.offset));
    }
  }
  if (binding.members.size() == type.fields.size()) return {};
  return mismatch(binding, fmt::format("{} members are given for {} fields", binding.members.size(),
                                       type.fields.size()));
}

}  // namespace

bool can_stand_for(const Registry& registry, std::string_view expression, std::size_t size,
                   const Type& type) {
  return size == type.size && describes(registry, expression, type);
}

Result<> check_binding(const Registry& registry, const Binding& binding) {
  const Type& type = *find_by_key(registry, binding.key);
  if (type.kind == Kind::structure && !binding.is_generated) {
    if (Result<> members = check_members(registry, binding, type); !members) return members;
  }
  const bool is_empty_struct = type.kind == Kind::structure && type.fields.empty();
  if (binding.size != (is_empty_struct ? 0 : type.size)) {
    return mismatch(binding, fmt::format("it takes {} bytes, not {}", binding.size, type.size));
  }
  if (binding.alignment != type.alignment) {
    return mismatch(binding, fmt::format("it is aligned to {} bytes, not {}", binding.alignment,
                                         type.alignment));
  }
  return {};
}

}  // namespace prefab::detail
