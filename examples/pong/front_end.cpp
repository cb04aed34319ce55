#include "front_end.hpp"

#include <SDL.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include <prefab/reload/follow.hpp>

#include "pong_types.hpp"

namespace pong {
namespace {

struct Player {
  Side side;
  SDL_Scancode up;
  SDL_Scancode down;
  float direction = 0;
};

/// Raises a `Command` only when a player's keys change.
struct PollKeys {
  void operator()(prefab::EventOutput<Command> events) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT ||
          (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
        controller.request_stop();
    }
    const Uint8* is_down = SDL_GetKeyboardState(nullptr);
    for (Player& player : players) {
      const auto direction = static_cast<float>(is_down[player.down] - is_down[player.up]);
      if (direction != player.direction) events.raise(Command{player.side, direction});
      player.direction = direction;
    }
  }

  prefab::Controller& controller;
  std::array<Player, 2> players{{{Side::left, SDL_SCANCODE_W, SDL_SCANCODE_S},
                                 {Side::right, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN}}};
};

void print_report(const prefab::ReloadReport& report) {
  std::fputs(report.to_string().c_str(), stderr);
}

}  // namespace

void add_front_end(prefab::Controller& controller, prefab::Manager& model,
                   prefab::BundleFile& bundle) {
  std::atexit(SDL_Quit);
  prefab::Manager& screen =
      controller.add_manager("screen", {.frames_per_second = 60, .on_controller_thread = true});
  prefab::Manager& audio = controller.add_manager("audio", {.frames_per_second = 100});
  set_up_screen(screen, model);
  set_up_audio(audio, model);

  controller.schedule().add("keys", PollKeys{controller}).add("watch bundle", [&bundle] {
    if (const auto polled = bundle.poll(); !polled)
      std::fprintf(stderr, "pong: %s\n", polled.error().message.c_str());
  });
  for (prefab::Manager* manager : {&model, &screen, &audio}) {
    manager->world().keep_origins();
    prefab::follow_reloads(*manager, print_report);
  }
}

}  // namespace pong
