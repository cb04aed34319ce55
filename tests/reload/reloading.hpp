#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/world/world.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::specimen {

using Reason = LeftAlone::Reason;
using test::fails_with;
using testing::ElementsAre;

inline auto left_alone(Reason reason, const std::string& path, const std::string& subject = {}) {
  return testing::FieldsAre(reason, testing::_, testing::_, path, subject);
}

/// A world that tracks instances of the one prefab `Thing`, which each `edit` defines anew.
class Reloading : public testing::Test {
 protected:
  using Definition = std::function<void(EntityRecorder root)>;

  void edit(const Definition& define) {
    define(commands.on(commands.reserve()));
    bundle = library.add("Thing", std::move(commands).seal().value(), {.replaces = bundle}).value();
  }
  ReloadReport reload(const Definition& define, const ReloadOptions& options = {}) {
    edit(define);
    return tracker.update(options).value();
  }
  Entity spawn(const Definition& define) {
    edit(define);
    return tracker.spawn(thing).value();
  }

  EntityRecorder child(const EntityRecorder& parent, std::string_view name) {
    return commands.on(commands.reserve()).name(name).set_parent(parent.entity());
  }
  Definition with_children(const std::vector<std::string>& names) {
    return [this, names](EntityRecorder root) {
      for (const std::string& name : names) child(root, name);
    };
  }
  template <class... Components>
  static Definition with(Components... components) {
    return [=]([[maybe_unused]] EntityRecorder root) { (root.add(components), ...); };
  }

  Entity at(Entity root, std::string_view path) const { return tracker.find(root, path).value(); }
  std::vector<Entity> children(Entity parent) const {
    return {world.children(parent).begin(), world.children(parent).end()};
  }

  Library library{schema()};
  const Registry& registry = library.registry();
  Prefab thing = registry.prefab("Thing");
  Bundle bundle;
  Recorder commands{registry};
  World world{library};
  Tracker tracker{world};
};

}  // namespace prefab::specimen
