// What a formula or a draw adds to a spawn. As 0, each row passes a shot's health as an argument.
// As 1, the spawn works the same health out from a level, or draws it.
#include <prefab/command/recorder.hpp>
#include <prefab_side.hpp>

namespace bench {
namespace {

using prefab::Entity;

constexpr std::size_t shot_total = 10'000;
constexpr const char* shots_yaml = R"(prefabs:
  Given: {extends: Shot, params: {value: i32}, components: {Health: {current: $value}}}
  Formula: {extends: Shot, params: {value: i32}, components: {Health: {current: 40 + 8 * ($value - 1)}}}
  Draw: {extends: Shot, components: {Health: {current: {$random: [40, 112]}}}}
)";

enum class Way { direct, batch, recorded, recorded_apart };

struct Range {
  Range(const char* name, bool is_worked_out)
      : prefab(library.find(is_worked_out ? name : "Given").value()),
        takes_value(static_cast<bool>(prefab.parameter<std::int32_t>("value"))) {
    for (std::size_t index = 0; index < shot_total; ++index) {
      const auto level = static_cast<std::int32_t>(1 + index % 10);
      values[index] = is_worked_out ? level : 40 + 8 * (level - 1);
    }
  }

  /// Calls `make(options)` with the arguments of one shot.
  template <class Options, class Make>
  void with_arguments(std::size_t index, Make make) const {
    if (takes_value) return make(Options{.args = {at(positions[index]), value(values[index])}});
    make(Options{.args = {at(positions[index])}});
  }

  void spawn_all(Way way) {
    if (way == Way::batch) {
      prefab::Arguments args{at(positions)};
      if (takes_value) args.push_back(value(values));
      return world.spawn_many(prefab, roots, args).value();
    }
    for (std::size_t index = 0; index < shot_total; ++index) {
      if (way == Way::direct) {
        with_arguments<prefab::SpawnOptions>(
            index, [&](const auto& options) { world.spawn(prefab, options).value(); });
        continue;
      }
      if (way == Way::recorded_apart) commands.on({}).destroy();
      with_arguments<prefab::CallOptions>(
          index, [&](const auto& options) { commands.call(prefab, options); });
      if (index % 1000 == 999) world.apply(commands).value();
    }
  }

  prefab::Library library{schema()};
  prefab::Bundle bundle = library.load(compile_game(shots_yaml)).value();
  prefab::World world{library};
  prefab::Recorder commands{library.registry()};
  prefab::Prefab prefab;
  bool takes_value;
  prefab::Parameter<prefab::Vec3> at = prefab.parameter<prefab::Vec3>("at").value();
  prefab::Parameter<std::int32_t> value =
      library.find("Given")->parameter<std::int32_t>("value").value();
  std::vector<prefab::Vec3> positions = level_positions(shot_total);
  std::vector<std::int32_t> values = std::vector<std::int32_t>(shot_total);
  std::vector<Entity> roots = std::vector<Entity>(shot_total);
};

template <Way Spawned>
void work_out(benchmark::State& state, const char* name) {
  Range range(name, state.range(0) != 0);
  std::vector<Entity> shots;
  double mean_health = 0;
  const auto count = [&] {
    shots.clear();
    mean_health = 0;
    range.world.query<const Health>().each([&](Entity shot, const Health& health) {
      shots.push_back(shot);
      mean_health += health.current / double{shot_total};
    });
    return shots.size() == shot_total && std::abs(mean_health - 76) < 1.5;
  };
  const auto empty = [&] {
    count();
    for (const Entity shot : shots) range.world.destroy(shot);
  };
  measure(state, shot_total, empty, [&] { range.spawn_all(Spawned); }, count);
}

bool add_formula_rows(const std::string& row, void (*run)(benchmark::State&, const char*)) {
  for (const auto& [kind, name] : {std::pair("formula_", "Formula"), {"draw_", "Draw"}}) {
    benchmark::RegisterBenchmark(("formulas/" + (kind + row)).c_str(), run, name)
        ->Arg(0)
        ->Arg(1)
        ->Unit(benchmark::kMicrosecond);
  }
  return true;
}

const bool are_added = add_formula_rows("direct", work_out<Way::direct>) &&
                       add_formula_rows("batch", work_out<Way::batch>) &&
                       add_formula_rows("recorded", work_out<Way::recorded>) &&
                       add_formula_rows("apart", work_out<Way::recorded_apart>);

}  // namespace
}  // namespace bench
