// Compares three values of one component: the old version's, the new version's and the instance's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// A field that the author changed, and whose new value the instance does not have.
struct FieldEdit {
  const Type* part;
  std::uint32_t offset;
  std::string name;  ///< Such as `Health.current`.
  bool game_changed_it;
};

/// It descends through structs, and through a union whose case is the same in all three. Anything
/// else is one field: half of an edit to a rotation or a list would be a value that nobody wrote.
std::vector<FieldEdit> find_edits(const Type& component, const std::byte* old_value,
                                  const std::byte* new_value, const std::byte* live);

}  // namespace prefab::detail
