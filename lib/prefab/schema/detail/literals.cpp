#include <prefab/schema/detail/literals.hpp>

#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/pool.hpp>

namespace prefab::detail {

void intern_literals(const Registry& registry, const Type& type, std::byte* value) {
  walk(type, value, has_handle, [&](const Type& part, std::uint32_t offset) {
    std::byte* const handle = value + offset;
    const bool is_map = part.kind == Kind::map;
    if (part.kind == Kind::string || part.kind == Kind::asset) {
      store(handle, registry.text(load<Text>(handle).view()));
    } else if ((is_map || part.kind == Kind::list) && has(*part.item, has_handle)) {
      const Items items = items_of(part, handle);
      std::vector<std::byte> copy(items.first, items[items.count]);
      for (std::size_t at = 0; at < copy.size(); at += items.stride)
        intern_literals(registry, *part.item, &copy[at + (is_map ? map_value_offset : 0)]);
      store(handle, pool_of(registry).intern(copy, items.count));
    }
  });
}

}  // namespace prefab::detail
