// What happens in a room. None of it knows of spreadsheets, mods, reloading or saves.
#pragma once

#include <ostream>

#include <prefab/schedule/schedule.hpp>
#include <prefab/world/world.hpp>

namespace campaign {

void add_rules(prefab::World& world, prefab::Schedule& schedule, std::ostream& log);

/// Whether every creep of the room has come out, and has fallen or escaped.
bool is_room_cleared(prefab::World& world);

}  // namespace campaign
