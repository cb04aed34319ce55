// The parts of Pong that need SDL2. Call these on the main thread.
#pragma once

#include <prefab/manager/controller.hpp>
#include <prefab/reload/bundle_file.hpp>

namespace pong {

/// Adds the keys, the screen, the audio, and live reload from `bundle`.
void add_front_end(prefab::Controller& controller, prefab::Manager& model,
                   prefab::BundleFile& bundle);

/// Opens the window. `screen` must run on the controller's thread.
void set_up_screen(prefab::Manager& screen, const prefab::Manager& model);
/// Without a sound device it says so, and the game is silent.
void set_up_audio(prefab::Manager& audio, const prefab::Manager& model);

}  // namespace pong
