// How the costs of layers, of streaming and of migration grow.
#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>

#include <prefab/command/recorder.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab_side.hpp>
#include <scaling.hpp>

namespace bench {
namespace {

namespace compiler = prefab::compiler;

std::vector<std::byte> bundle_of(compiler::Input input, const compiler::CompileOptions& options) {
  compiler::Compilation compiled = compiler::compile(std::move(input), options);
  if (!compiled) throw std::runtime_error(compiler::format_diagnostics(compiled.diagnostics));
  return std::move(compiled.bundle);
}

/// Prefabs that each have a text of their own.
compiler::Source flares(std::string_view name, std::size_t count) {
  std::string yaml = "prefabs:\n";
  for (std::size_t index = 0; index < count; ++index) {
    yaml += fmt::format("  {0}{1}: {{extends: Bullet, components: {{Glow: {{label: {0}{1}}}}}}}\n",
                        name, index);
  }
  return {std::string(name) + ".yaml", yaml};
}

compiler::Input game_with(std::size_t prefab_count) {
  return {.paths = {PREFAB_BENCH_DIR "/game.yaml"}, .sources = {flares("Old", prefab_count)}};
}

void load_and_unload_layer(benchmark::State& state, std::size_t in_base, std::size_t in_layer) {
  prefab::Library library(schema());
  library.load(bundle_of(game_with(in_base), {.keep_sources = true})).value();
  const std::vector<std::byte> layer =
      bundle_of({.sources = {flares("New", in_layer)}}, {.read = {.bases = {game_with(in_base)}}});
  std::size_t loaded = 0;
  const auto work = [&] {
    const prefab::Bundle bundle = library.load(layer).value();
    loaded = bundle.prefabs().size();
    library.unload(bundle).value();
  };
  measure(state, in_layer, [] {}, work, [&] { return loaded == in_layer; });
}
void larger_layer(benchmark::State& state) { load_and_unload_layer(state, 1'000, size_of(state)); }
void larger_base(benchmark::State& state) { load_and_unload_layer(state, size_of(state), 100); }
SCALING(larger_layer, 100);
SCALING(larger_base, 1'000);

/// Each level is 100 KB of texts that no other has, in prefabs that are named alike.
void streaming(benchmark::State& state) {
  std::vector<std::vector<std::byte>> levels;
  for (std::size_t level = 0; level < size_of(state); ++level) {
    const prefab::Library baker(schema());
    prefab::Recorder commands(baker.registry());
    const std::string label = fmt::format("{:x<100000}", level);
    commands.on(commands.reserve()).add(Glow{.label = baker.registry().text(label)});
    const std::vector<prefab::NamedBuffer> prefabs{{"Level", std::move(commands).seal().value()}};
    levels.push_back(prefab::bake(prefabs).value());
  }
  PrefabSide side;
  std::size_t letters = 0;
  const auto visit = [&](const std::vector<std::byte>& level) {
    const prefab::Bundle bundle = side.library.load(level, {.streamed = true}).value();
    const prefab::Entity root = side.world.spawn(bundle.prefabs().front()).value();
    letters += side.world.get<Glow>(root).label.size();
    side.world.destroy(root);
    side.library.unload(bundle).value();
    side.world.run_events().value();
  };
  visit(levels.back());
  const double before = resident_bytes();
  measure(
      state, levels.size(), [&] { letters = 0; }, [&] { std::ranges::for_each(levels, visit); },
      [&] { return letters == levels.size() * 100'000; });
  state.counters["MB_gained"] = (resident_bytes() - before) / 1e6;
}
SCALING(streaming, 100);

/// The bundle's `Health` has one narrower field, and its `Velocity` one that is gone.
void migration(benchmark::State& state) {
  const std::string yaml = fmt::format(R"yaml(
components:
  Health: {{fields: {{current: i16}}}}
  Velocity: {{fields: {{linear: vec3, spin: f32}}}}
prefabs:
  Level:
    children:
      unit$(i):
        for: {{i: {}}}
        components: {{Health: {{current: $i % 100}}, Velocity: {{linear: [$i, 0, 0], spin: 1}}}}
)yaml",
                                       size_of(state));
  const std::vector<std::byte> old = bundle_of({.sources = {{"old.yaml", yaml}}}, {});
  std::optional<prefab::Library> library;
  prefab::Bundle bundle;
  measure(
      state, size_of(state),
      [&] {
        bundle = {};
        library.emplace(schema());
      },
      [&] { bundle = library->load(old, {.migrate = true}).value(); },
      [&] { return !bundle.migration_notes().empty(); });
}
SCALING(migration, 5'000);

}  // namespace
}  // namespace bench
