#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include <prefab/world/world.hpp>
#include <support/arena_game.hpp>

namespace arena {

using prefab::Entity;
using prefab::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

struct WorldFixture : testing::Test {
  prefab::Library library{schema()};
  prefab::World world{library};
  prefab::Recorder commands{library.registry()};
  prefab::Bundle bundle = library.add("Ship", arena::ship(library.registry())).value();
  prefab::Prefab ship = library.find("Ship").value();
  prefab::Parameter<std::int32_t> health = ship.parameter<std::int32_t>("health").value();

  std::vector<Entity> children_of(Entity parent) const {
    const prefab::Children children = world.children(parent);
    return {children.begin(), children.end()};
  }

  /// Whether every reference in an instance of the ship stays inside it.
  bool is_whole_ship(Entity root) const {
    const std::vector<Entity> guns = children_of(root);
    return guns.size() == 2 && world.has<Enemy>(root) && world.get<Label>(root).text == "ship" &&
           world.get<Squad>(root).members == decltype(Squad::members){guns[0], guns[1]} &&
           world.get<Target>(guns[0]).entity == root && world.get<Target>(guns[1]).entity == root &&
           !world.has<Stunned>(guns[0]) && world.get<Stunned>(guns[1]).by == guns[0];
  }
};

}  // namespace arena
