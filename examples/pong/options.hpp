#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <prefab/core/result.hpp>

namespace pong {

inline constexpr const char* usage =
    R"(usage: pong [--headless] [--frames N] [--threads T] [--bundle FILE] [--mod FILE]...
            [--load FILE] [--save FILE]

W and S move the left paddle, Up and Down the right. The computer plays each until you do.

  --headless     no window and no sound, at full speed; needs --frames
  --frames N     end after N frames, of which there are 120 in a second
  --threads T    run the model's systems on T threads (default 1; 0 is one for each core)
  --bundle FILE  the baked prefabs; the game follows changes to them
  --mod FILE     a layer to load over them, such as hard.pfb
  --load FILE    go on from a saved game
  --save FILE    save the game when it ends
)";

struct Options {
  bool help = false;
  bool headless = false;
  std::optional<std::uint64_t> frames;
  std::size_t threads = 1;
  std::string bundle = PONG_BUNDLE;
  std::vector<std::string> mods;
  std::string load;
  std::string save;
};

prefab::Result<Options> parse_options(std::span<char* const> words);

}  // namespace pong
