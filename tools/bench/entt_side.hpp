// EnTT's side of each workload, by hand: cached storages, range create and insert, and for the
// hierarchy an intrusive component.
#pragma once

#include <array>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <harness.hpp>

namespace bench {

struct Node {
  entt::entity parent = entt::null;
  entt::entity first_child = entt::null;
  entt::entity previous = entt::null;
  entt::entity next = entt::null;
};

/// `Target`, with EnTT's own handle.
struct Aim {
  entt::entity entity;
};

struct EnttSide {
  template <class T>
  using Storage = entt::registry::storage_for_type<T>;

  entt::registry registry;
  Storage<entt::entity>& entities = registry.storage<entt::entity>();
  Storage<Transform>& transforms = registry.storage<Transform>();
  Storage<Velocity>& velocities = registry.storage<Velocity>();
  Storage<Health>& healths = registry.storage<Health>();
  Storage<Aim>& aims = registry.storage<Aim>();
  Storage<Enemy>& enemies = registry.storage<Enemy>();
  Storage<Node>& nodes = registry.storage<Node>();
  Storage<Serial>& serials = registry.storage<Serial>();
  Storage<Glow>& glows = registry.storage<Glow>();
  Storage<Burning>& burning = registry.storage<Burning>();

  entt::entity spawn_shot(prefab::Vec3 at, Velocity velocity = bullet_velocity) {
    const entt::entity entity = entities.generate();
    transforms.emplace(entity, Transform{.position = at});
    velocities.emplace(entity, velocity);
    healths.emplace(entity);
    enemies.emplace(entity);
    return entity;
  }

  entt::entity spawn_missile(prefab::Vec3 at, prefab::Vec3 speed, entt::entity target,
                             std::int32_t serial) {
    const entt::entity entity = spawn_shot(at, {speed});
    aims.emplace(entity, target);
    serials.emplace(entity, serial);
    return entity;
  }

  entt::entity spawn_ship(prefab::Vec3 at = {}) {
    std::array<entt::entity, ship_size> parts;  // The root, four turrets, three barrels.
    entities.generate(parts.begin(), parts.end());
    const entt::entity root = parts[0];
    transforms.emplace(root, Transform{.position = at});
    velocities.emplace(root, bullet_velocity);
    healths.emplace(root);
    enemies.emplace(root);
    nodes.emplace(root, entt::null, parts[1]);
    for (int turret = 0; turret < 4; ++turret) {
      const entt::entity own = parts[1 + turret];
      const entt::entity barrel = turret < 3 ? parts[5 + turret] : entt::null;
      transforms.emplace(own, turret_transform(turret));
      aims.emplace(own, root);
      nodes.emplace(own, root, barrel, turret > 0 ? parts[turret] : entt::null,
                    turret < 3 ? parts[2 + turret] : entt::null);
      if (barrel == entt::null) continue;
      transforms.emplace(barrel, barrel_transform);
      healths.emplace(barrel, barrel_health);
      nodes.emplace(barrel, own);
    }
    return root;
  }

  template <class Iterator>
  void fill_bullets(Iterator first, Iterator last) {
    transforms.insert(first, last);
    velocities.insert(first, last, bullet_velocity);
    healths.insert(first, last);
    enemies.insert(first, last);
  }

  void spawn_bullets(std::vector<entt::entity>& bullets) {
    entities.generate(bullets.begin(), bullets.end());
    fill_bullets(bullets.begin(), bullets.end());
  }

  /// `parts` receives all the roots, then all the first turrets, and so on, so that each role's
  /// components go in as one range.
  void spawn_ships(std::vector<entt::entity>& parts) {
    const auto count = static_cast<std::ptrdiff_t>(parts.size() / ship_size);
    const auto role = [&](int number) { return parts.begin() + number * count; };
    entities.generate(parts.begin(), parts.end());
    fill_bullets(role(0), role(1));
    for (int turret = 0; turret < 4; ++turret)
      transforms.insert(role(1 + turret), role(2 + turret), turret_transform(turret));
    transforms.insert(role(5), role(8), barrel_transform);
    healths.insert(role(5), role(8), barrel_health);
    for (std::ptrdiff_t ship = 0; ship < count; ++ship) {
      const auto part = [&](int number) { return role(number)[ship]; };
      nodes.emplace(part(0), entt::null, part(1));
      for (int turret = 1; turret <= 4; ++turret) {
        aims.emplace(part(turret), part(0));
        nodes.emplace(part(turret), part(0), turret < 4 ? part(turret + 4) : entt::null,
                      turret > 1 ? part(turret - 1) : entt::null,
                      turret < 4 ? part(turret + 1) : entt::null);
        if (turret < 4) nodes.emplace(part(turret + 4), part(turret));
      }
    }
  }

  void destroy_tree(entt::entity entity) {
    for (entt::entity child = nodes.get(entity).first_child; child != entt::null;) {
      destroy_tree(std::exchange(child, nodes.get(child).next));
    }
    registry.destroy(entity);
  }

  std::size_t size() const { return entities.free_list(); }
  bool is_enemy(entt::entity entity) const { return enemies.contains(entity); }
  bool is_burning(entt::entity entity) const { return burning.contains(entity); }
  entt::entity target(entt::entity entity) const { return aims.get(entity).entity; }
  std::vector<entt::entity> children(entt::entity entity) const {
    std::vector<entt::entity> found;
    for (entt::entity child = nodes.get(entity).first_child; child != entt::null;
         child = nodes.get(child).next) {
      found.push_back(child);
    }
    return found;
  }
  template <class T>
  const T* try_get(entt::entity entity) const {
    return registry.try_get<T>(entity);
  }
};

/// Writes or reads a level, for a `snapshot` or a `snapshot_loader`.
template <class Snapshot, class Archive>
void transfer(Snapshot&& snapshot, Archive archive) {
  snapshot.template get<entt::entity>(archive).template get<Node>(archive);
  snapshot.template get<Transform>(archive).template get<Velocity>(archive);
  snapshot.template get<Health>(archive).template get<Aim>(archive);
  snapshot.template get<Enemy>(archive).template get<Serial>(archive);
}

}  // namespace bench
