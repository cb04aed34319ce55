#pragma once

#include <filesystem>

#include "support/scratch_folder.hpp"

namespace manual {

/// While it lives, the current folder is a new one that holds `bundle` as game.pfb, so a snippet
/// can name its files as a game would.
class GameFolder {
 public:
  explicit GameFolder(const std::filesystem::path& bundle) {
    copy_file(bundle, folder_.path() / "game.pfb");
    current_path(folder_.path());
  }
  GameFolder(const GameFolder&) = delete;
  GameFolder& operator=(const GameFolder&) = delete;
  ~GameFolder() {
    std::error_code ignored;
    current_path(earlier_, ignored);
  }

 private:
  prefab::test::ScratchFolder folder_;
  std::filesystem::path earlier_ = std::filesystem::current_path();
};

}  // namespace manual
