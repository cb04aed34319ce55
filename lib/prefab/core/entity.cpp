#include <prefab/core/entity.hpp>

#include <ostream>

#include <prefab/core/detail/entity_text.hpp>

namespace prefab {

std::string detail::entity_to_string(Entity entity) {
  if (!entity) return "null";
  if (is_relative(entity)) return '@' + std::to_string(entity.index);
  return std::to_string(entity.index) + 'v' + std::to_string(entity.generation);
}

std::ostream& operator<<(std::ostream& out, Entity entity) {
  return out << detail::entity_to_string(entity);
}

}  // namespace prefab
