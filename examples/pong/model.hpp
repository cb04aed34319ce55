#pragma once

#include <string>

#include <prefab/manager/manager.hpp>

namespace pong {

/// Makes `model` run the game, steered by the `Command` events of `controller`.
void set_up_model(prefab::Manager& model, const prefab::Manager& controller);

/// Such as `3:1`.
std::string score_of(prefab::World& world);

}  // namespace pong
