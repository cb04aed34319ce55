// All that the game and its plugin share.
#pragma once

#include <string>

#include <prefab/schedule/schedule.hpp>
#include <prefab/schema/schema.hpp>

struct Plugin {
  void (*describe)(prefab::Schema& schema);
  void (*start)(prefab::World& world, prefab::Schedule& schedule, std::string& log);
  void (*stop)(prefab::World& world, prefab::Schedule& schedule);
  /// Raises an event that raises itself without end.
  void (*run_away)(prefab::World& world);
};
