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
  PrefabSide() = default;
  explicit PrefabSide(const std::filesystem::path& path) : bundle(library.load(path).value()) {}

  prefab::Library library{schema()};
  prefab::Bundle bundle = library.load(game_bundle()).value();
  prefab::World world{library};
  prefab::Prefab ship = library.find("Ship").value();
  prefab::Prefab bullet = library.find("Bullet").value();
  prefab::Prefab shot = library.find("Shot").value();
  prefab::Prefab missile = library.find("Missile").value();
  prefab::Parameter<prefab::Vec3> at = shot.parameter<prefab::Vec3>("at").value();
  prefab::Parameter<prefab::Vec3> speed = missile.parameter<prefab::Vec3>("speed").value();
  prefab::Parameter<prefab::Entity> aim = missile.parameter<prefab::Entity>("target").value();
  prefab::Parameter<std::int32_t> serial = missile.parameter<std::int32_t>("serial").value();

  void destroy(const std::vector<prefab::Entity>& roots) {
    for (const prefab::Entity root : roots) world.destroy(root);
  }

  std::size_t size() const { return world.size(); }
  bool is_enemy(prefab::Entity entity) const { return world.has<Enemy>(entity); }
  bool is_burning(prefab::Entity entity) const { return world.has<Burning>(entity); }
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
