// All that Pong needs of SDL's video. Only the main thread may use it.
#pragma once

#include <SDL.h>

#include <memory>

#include <prefab/schema/values.hpp>

namespace pong {

/// The render target. Its coordinates start in the middle of the view.
class Window {
 public:
  /// Throws if there is no display.
  Window();

  /// Starts a picture of this size, which is scaled to fit the window.
  void clear(prefab::Vec2 view);
  void fill_box(prefab::Vec2 centre, prefab::Vec2 size, prefab::Color color);
  void fill_circle(prefab::Vec2 centre, float radius, prefab::Color color);
  void present();

 private:
  template <class T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  SDL_FRect rectangle(prefab::Vec2 centre, prefab::Vec2 size) const;

  Owned<SDL_Window> window_;
  Owned<SDL_Renderer> renderer_;
  Owned<SDL_Texture> disc_;
  prefab::Vec2 view_;
};

}  // namespace pong
