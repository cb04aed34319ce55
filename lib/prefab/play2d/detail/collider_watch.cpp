#include <prefab/play2d/detail/collider_watch.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include <prefab/world/detail/structure.hpp>

namespace prefab::play2d::detail {

template <class Component>
void ColliderWatch::Copy<Component>::take() {
  entities.clear();
  values.clear();
  query.each_span([&](std::span<const Entity> owners, std::span<const Component> now) {
    const std::span<const std::byte> bytes = std::as_bytes(now);
    entities.insert(entities.end(), owners.begin(), owners.end());
    values.insert(values.end(), bytes.begin(), bytes.end());
  });
}

template <class Component>
void ColliderWatch::Copy<Component>::compare(bool rows_have_moved, std::vector<Entity>& changed) {
  constexpr std::size_t size = sizeof(Component);
  constexpr std::size_t block = 64;
  const std::size_t count = query.count();
  for (std::size_t gone = count; gone < entities.size(); ++gone) changed.push_back(entities[gone]);
  entities.resize(count);
  values.resize(count * size);

  std::size_t first = 0;
  query.each_span([&](std::span<const Entity> owners, std::span<const Component> now) {
    const std::byte* const bytes = std::as_bytes(now).data();
    Entity* const old_owners = entities.data() + first;
    std::byte* const old_bytes = values.data() + first * size;
    const auto are_same = [&](std::size_t row, std::size_t rows) {
      return std::memcmp(bytes + row * size, old_bytes + row * size, rows * size) == 0 &&
             (!rows_have_moved || std::equal(&owners[row], &owners[row] + rows, old_owners + row));
    };
    for (std::size_t begin = 0; begin < owners.size(); begin += block) {
      const std::size_t end = std::min(begin + block, owners.size());
      if (are_same(begin, end - begin)) continue;
      for (std::size_t row = begin; row < end; ++row) {
        if (are_same(row, 1)) continue;
        changed.push_back(owners[row]);
        // The entity that had this row may have lost the component.
        const Entity before = std::exchange(old_owners[row], owners[row]);
        if (before && before != owners[row]) changed.push_back(before);
        std::memcpy(old_bytes + row * size, bytes + row * size, size);
      }
    }
    first += owners.size();
  });
}

ColliderWatch::ColliderWatch(World& world)
    : world_(world),
      positions_{world.query<const Position>()},
      colliders_{world.query<const Collider>()} {}

void ColliderWatch::start() {
  stop();
  const Registry& registry = world_.registry();
  // A game's own copy of the schema may store them where they have no spans.
  if (registry.find<Position>()->storage == Storage::gapped ||
      registry.find<Collider>()->storage == Storage::gapped)
    return;
  positions_.take();
  colliders_.take();
  suspects_.clear();
  version_ = structure_of(world_).version;
  parents_set_ = structure_of(world_).entities.hierarchy.parents_set();
  is_on_ = true;
}

bool ColliderWatch::take_changes(std::vector<Entity>& changed) {
  const prefab::detail::Structure& structure = structure_of(world_);
  if (!std::exchange(is_on_, false) || parents_set_ != structure.entities.hierarchy.parents_set())
    return false;
  changed.swap(suspects_);
  suspects_.clear();
  const bool rows_have_moved = std::exchange(version_, structure.version) != structure.version;
  positions_.compare(rows_have_moved, changed);
  colliders_.compare(rows_have_moved, changed);
  is_on_ = changed.size() <= colliders_.entities.size();
  return is_on_;
}

}  // namespace prefab::play2d::detail
