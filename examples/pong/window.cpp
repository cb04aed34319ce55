#include "window.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

namespace pong {
namespace {

template <class T>
T* checked(T* made) {
  if (made == nullptr)
    throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
  return made;
}

SDL_Color to_bytes(prefab::Color color) {
  const auto byte = [](float part) {
    return static_cast<Uint8>(std::lround(std::clamp(part, 0.0F, 1.0F) * 255));
  };
  return {byte(color.r), byte(color.g), byte(color.b), byte(color.a)};
}

/// A white circle with a smooth edge.
SDL_Texture* make_disc(SDL_Renderer* renderer) {
  constexpr int width = 128;
  constexpr float middle = (width - 1) / 2.0F;
  std::vector<SDL_Color> pixels;
  for (int y = 0; y < width; ++y) {
    for (int x = 0; x < width; ++x) {
      const float distance =
          std::hypot(static_cast<float>(x) - middle, static_cast<float>(y) - middle);
      pixels.push_back(to_bytes({.a = (middle + 0.5F - distance) / 1.5F}));
    }
  }
  SDL_Texture* disc = checked(
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, width));
  SDL_UpdateTexture(disc, nullptr, pixels.data(), width * sizeof(SDL_Color));
  SDL_SetTextureBlendMode(disc, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(disc, SDL_ScaleModeLinear);
  return disc;
}

}  // namespace

Window::Window()
    : window_(checked(SDL_CreateWindow("Pong", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960,
                                       540, SDL_WINDOW_RESIZABLE)),
              SDL_DestroyWindow),
      renderer_(checked(SDL_CreateRenderer(window_.get(), -1, 0)), SDL_DestroyRenderer),
      disc_(make_disc(renderer_.get()), SDL_DestroyTexture) {
  // With no display, SDL falls back on a driver that shows nothing.
  if (SDL_getenv("SDL_VIDEODRIVER") == nullptr &&
      std::string(SDL_GetCurrentVideoDriver()) == "offscreen") {
    throw std::runtime_error("there is no display; try --headless");
  }
  SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);
}

void Window::clear(prefab::Vec2 view) {
  view_ = view;
  SDL_RenderSetLogicalSize(renderer_.get(), static_cast<int>(view.x), static_cast<int>(view.y));
  SDL_SetRenderDrawColor(renderer_.get(), 7, 10, 22, 255);
  SDL_RenderClear(renderer_.get());
}

void Window::fill_box(prefab::Vec2 centre, prefab::Vec2 size, prefab::Color color) {
  const auto [red, green, blue, alpha] = to_bytes(color);
  const SDL_FRect area = rectangle(centre, size);
  SDL_SetRenderDrawColor(renderer_.get(), red, green, blue, alpha);
  SDL_RenderFillRectF(renderer_.get(), &area);
}

void Window::fill_circle(prefab::Vec2 centre, float radius, prefab::Color color) {
  const auto [red, green, blue, alpha] = to_bytes(color);
  const SDL_FRect area = rectangle(centre, {2 * radius, 2 * radius});
  SDL_SetTextureColorMod(disc_.get(), red, green, blue);
  SDL_SetTextureAlphaMod(disc_.get(), alpha);
  SDL_RenderCopyF(renderer_.get(), disc_.get(), nullptr, &area);
}

void Window::present() { SDL_RenderPresent(renderer_.get()); }

SDL_FRect Window::rectangle(prefab::Vec2 centre, prefab::Vec2 size) const {
  return {centre.x + (view_.x - size.x) / 2, centre.y + (view_.y - size.y) / 2, size.x, size.y};
}

}  // namespace pong
