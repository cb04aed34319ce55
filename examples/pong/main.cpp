#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include <prefab/manager/controller.hpp>
#include <prefab/play2d/types.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/hash.hpp>

#include "front_end.hpp"
#include "model.hpp"
#include "options.hpp"
#include "pong_types.hpp"

namespace pong {
namespace {

constexpr double frames_per_second = 120;

void play(const Options& options) {
  prefab::Library library{prefab::play2d::bind_types(schema())};
  prefab::BundleFile bundle = prefab::BundleFile::open(library, options.bundle).value();
  for (const std::string& mod : options.mods) bundle.add_layer(mod).value();

  prefab::Controller controller{library, {.frames_per_second = frames_per_second}};
  prefab::Manager& model = controller.add_manager("model", {.frames_per_second = frames_per_second,
                                                            .real_time = !options.headless,
                                                            .frames = options.frames,
                                                            .threads = options.threads});
  set_up_model(model, controller);
  model.world().keep_origins();  // So that a saved game takes later edits to its prefabs.
  if (!options.load.empty()) {
    model.on_start([&] {
      const prefab::LoadReport report = prefab::load_world(model.world(), options.load).value();
      if (!report.edits.empty()) std::fputs(report.edits.to_string().c_str(), stderr);
    });
  }

  if (!options.headless) {
#ifdef PONG_HAS_SDL2
    add_front_end(controller, model, bundle);
#else
    throw std::runtime_error("it was built without SDL2, so only --headless works");
#endif
  }

  controller.run().value();
  if (!options.save.empty()) prefab::save_world(model.world(), options.save).value();
  std::printf("score %s hash %016" PRIx64 "\n", score_of(model.world()).c_str(),
              prefab::world_hash(model.world()));
}

}  // namespace
}  // namespace pong

int main(int count, char** words) try {
  const prefab::Result<pong::Options> options = pong::parse_options({words + 1, words + count});
  if (!options) {
    std::fprintf(stderr, "pong: %s\n%s", options.error().message.c_str(), pong::usage);
    return 2;
  }
  if (options->help) {
    std::fputs(pong::usage, stdout);
  } else {
    pong::play(*options);
  }
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "pong: %s\n", failure.what());
  return 1;
}
