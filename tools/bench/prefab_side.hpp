// Our side of each workload: prefabs compiled from YAML, and the public API alone.
#pragma once

#include <string>

#include <harness.hpp>
#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

namespace bench {

/// Compiles game.yaml along with `more` YAML. Throws if that fails.
std::vector<std::byte> compile_game(const std::string& more = {}, prefab::BakeOptions options = {});
const std::vector<std::byte>& game_bundle();

struct PrefabSide {
  prefab::Library library{schema()};
  prefab::Bundle bundle = library.load(game_bundle()).value();
  prefab::World world{library};
  prefab::Prefab ship = library.find("Ship").value();
  prefab::Prefab bullet = library.find("Bullet").value();

  void destroy(const std::vector<prefab::Entity>& roots) {
    for (const prefab::Entity root : roots) world.destroy(root);
  }

  std::size_t size() const { return world.size(); }
  bool is_enemy(prefab::Entity entity) const { return world.has<Enemy>(entity); }
  prefab::Entity target(prefab::Entity entity) const { return world.get<Target>(entity).entity; }
  std::vector<prefab::Entity> children(prefab::Entity entity) const {
    return {world.children(entity).begin(), world.children(entity).end()};
  }
  template <class T>
  const T* try_get(prefab::Entity entity) const {
    return world.try_get<T>(entity);
  }
};

}  // namespace bench
