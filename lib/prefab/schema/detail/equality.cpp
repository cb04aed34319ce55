#include <prefab/schema/detail/equality.hpp>

#include <algorithm>

#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {
namespace {

bool same_items(const Type& type, const Items& left, const Items& right) {
  if (left.count != right.count) return false;
  if (left.first == right.first) return true;
  const std::uint32_t value = type.kind == Kind::map ? map_value_offset : 0;
  for (std::size_t index = 0; index < left.count; ++index) {
    if (type.kind == Kind::map && load<Text>(left[index]) != load<Text>(right[index])) return false;
    if (!same_value(*type.item, left[index] + value, right[index] + value)) return false;
  }
  return true;
}

}  // namespace

bool same_value(const Type& type, const std::byte* left, const std::byte* right) {
  switch (type.kind) {
    case Kind::string:
    case Kind::asset: return load<Text>(left) == load<Text>(right);
    case Kind::array:
    case Kind::inline_list:
    case Kind::list:
    case Kind::map: return same_items(type, items_of(type, left), items_of(type, right));
    case Kind::variant:
      if (active_case(type, left) != active_case(type, right)) return false;
      break;
    case Kind::structure: break;
    default: return std::equal(left, left + type.size, right);
  }
  bool same = true;
  for_each_part(type, left, [&](const Type& part, std::uint32_t offset, const Field*) {
    same = same && same_value(part, left + offset, right + offset);
  });
  return same;
}

}  // namespace prefab::detail
