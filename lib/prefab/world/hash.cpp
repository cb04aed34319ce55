#include <prefab/world/hash.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <iterator>
#include <string_view>

#include <prefab/schema/detail/layout.hpp>
#include <prefab/world/detail/structure.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace {

/// Whatever varies in length is preceded by its length, so that two worlds never give one stream.
class WorldHasher {
 public:
  WorldHasher() { XXH3_64bits_reset(&state_); }

  std::uint64_t digest() const { return XXH3_64bits_digest(&state_); }

  void add_entity(const World& world, Entity entity) {
    add_plain(entity);
    const Children children = world.children(entity);
    add_count(std::distance(children.begin(), children.end()));
    for (const Entity child : children) add_plain(child);
    const std::vector<const Type*> components = world.components(entity);
    add_count(components.size());
    if (const Disabled* disabled = world.try_get<Disabled>(entity))
      add_text(disabled->by_itself() ? " disabled" : " disabled from above");
    for (const Type* type : components) {
      add_text(type->name);
      add_value(*type, world.try_get(entity, *type));
    }
  }

 private:
  void add_bytes(const void* bytes, std::size_t size) { XXH3_64bits_update(&state_, bytes, size); }

  template <class T>
  void add_plain(const T& value) {
    add_bytes(&value, sizeof value);
  }

  /// In 64 bits on every target.
  void add_count(std::uint64_t count) { add_plain(count); }

  void add_text(std::string_view text) {
    add_count(text.size());
    add_bytes(text.data(), text.size());
  }

  void add_value(const Type& type, const std::byte* value) {
    if (!detail::has(type, detail::has_entity | detail::has_handle | detail::has_padding |
                               detail::has_tag)) {
      add_bytes(value, type.size);
    } else if (type.kind == Kind::entity) {
      // A game may have kept a relative handle, whose stamp differs from run to run.
      const auto entity = detail::load<Entity>(value);
      add_plain(is_relative(entity) ? detail::relative_entity(entity.index) : entity);
    } else if (type.kind == Kind::string || type.kind == Kind::asset) {
      add_text(detail::load<Text>(value).view());
    } else if (type.kind == Kind::prefab) {
      add_text(detail::load<PrefabRef>(value).name());
    } else if (type.kind == Kind::list || type.kind == Kind::map) {
      add_shared_items(type, detail::items_of(type, value));
    } else {
      const bool is_tagged = type.kind == Kind::variant || type.kind == Kind::inline_list;
      if (is_tagged) add_plain(detail::load<std::uint32_t>(value));
      detail::for_each_part(type, value, [&](const Type& part, std::uint32_t offset, const Field*) {
        add_value(part, value + offset);
      });
    }
  }

  void add_shared_items(const Type& type, const detail::Items& items) {
    add_count(items.count);
    const bool has_keys = type.kind == Kind::map;
    for (std::size_t index = 0; index < items.count; ++index) {
      if (has_keys) add_text(detail::load<Text>(items[index]).view());
      add_value(*type.item, items[index] + (has_keys ? detail::map_value_offset : 0));
    }
  }

  XXH3_state_t state_{};
};

}  // namespace

std::uint64_t world_hash(const World& world) {
  WorldHasher hasher;
  const detail::EntityTable& entities = structure_of(world).entities;
  for (std::uint32_t index = 1; index < entities.slot_count(); ++index) {
    const Entity entity = entities.at(index);
    if (world.is_alive(entity)) hasher.add_entity(world, entity);
  }
  return hasher.digest();
}

}  // namespace prefab
