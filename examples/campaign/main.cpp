#include <charconv>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>

#include "game.hpp"

namespace {

struct Options {
  std::uint64_t seed = 1;
  std::uint64_t frames = 10'000;
  std::vector<std::filesystem::path> mods;
  std::filesystem::path load;
  std::filesystem::path save;
  bool is_live = false;
};

std::uint64_t to_number(const std::string& word) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || *end != '\0') throw std::runtime_error(word + " is no whole number");
  return number;
}

Options parse_options(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto takes = [&](const char* name) { return words[at] == name && at + 1 < words.size(); };
    if (words[at] == "--live") {
      options.is_live = true;
    } else if (takes("--seed")) {
      options.seed = to_number(words[++at]);
    } else if (takes("--frames")) {
      options.frames = to_number(words[++at]);
    } else if (takes("--mod")) {
      options.mods.emplace_back(words[++at]);
    } else if (takes("--load")) {
      options.load = words[++at];
    } else if (takes("--save")) {
      options.save = words[++at];
    } else {
      throw std::runtime_error(
          "the options are --live, --seed N, --frames N, --mod FILE, --load FILE and --save FILE");
    }
  }
  return options;
}

}  // namespace

int main(int count, char** words) try {
  const Options options = parse_options({words + 1, words + count});
  std::cout << std::unitbuf;
  campaign::Game game(BUNDLE_FOLDER, options.mods, std::cout);
  options.load.empty() ? game.start(options.seed) : game.load(options.load);

  for (std::uint64_t frame = 0; frame < options.frames && !game.is_over(); ++frame) {
    game.play_frame();
    if (!options.is_live) continue;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    game.reload();
  }

  if (!options.save.empty()) game.save(options.save);
  std::cout << game.progress().gold << " gold, " << game.progress().escaped << " escaped\n";
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "campaign: " << failure.what() << '\n';
  return 1;
}
