#include <prefab/event/detail/event_keys.hpp>

namespace prefab::detail {

const Type& component_type(const Registry& registry, TypeKey key, std::string_view cpp_name) {
  const Type* type = find_by_key(registry, key);
  if (type == nullptr) throw_error(unknown_type_error(registry, cpp_name));
  if (type->role != Role::component) {
    throw_error({ErrorCode::invalid_argument, type->name + " is not a component"});
  }
  return *type;
}

}  // namespace prefab::detail
