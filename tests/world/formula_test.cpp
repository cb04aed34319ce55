#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <tuple>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/spawner.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/world/world.hpp>
#include <support/fails_with.hpp>
#include <support/formulas.hpp>
#include <support/property.hpp>

namespace prefab::specimen {
namespace {

using test::fails_with;
using test::pick;

/// Health.current, Health.max, the size and the image.
using Traits = std::tuple<int, int, float, std::string_view>;

struct Formulas : testing::Test {
  Prefab load(const char* name, const Buffer& buffer, bool flatten = true) {
    const NamedBuffer named{name, buffer};
    return library.load(bake({&named, 1}, {.level = 0, .flatten = flatten}).value())->prefabs()[0];
  }

  /// Of all trees, in the order of their making. Then it fells them.
  std::vector<Traits> harvest() {
    std::vector<Traits> all;
    std::vector<Entity> entities;
    world.query<const Health, const Place, const Sprite>().each(
        [&](const Health& health, const Place& place, const Sprite& sprite) {
          all.emplace_back(health.current, health.max, place.position.y, sprite.image.view());
        });
    world.query<>().each([&](Entity entity) { entities.push_back(entity); });
    for (const Entity entity : entities) world.destroy(entity);
    return all;
  }

  Library library{schema()};
  World world{library};
  Recorder commands{library.registry()};
  Prefab oak = load("Tree", tree(library.registry()));
  Parameter<std::int32_t> level = oak.parameter<std::int32_t>("level").value();
  Parameter<float> size = oak.parameter<float>("size").value();
};

TEST_F(Formulas, AreWorkedOutFromArgumentsDefaultsAndDraws) {
  world.spawn(oak, {.args = {level(3), size(8)}}).value();
  const auto [current, most, height, image] = harvest().at(0);
  EXPECT_EQ(std::tuple(current, most, height), std::tuple(56, 13, 8.0F));

  std::vector<Entity> roots(2000);
  world.spawn_many(oak, roots).value();
  double sizes = 0;
  int oaks = 0;
  for (const auto& [own_current, own_most, own_size, own_image] : harvest()) {
    ASSERT_TRUE(own_size >= 1 && own_size <= 3);
    ASSERT_EQ(std::pair(own_current, own_most),
              std::pair(40, static_cast<int>(std::round(100.0 / own_size))));
    sizes += own_size;
    oaks += own_image == "oak.png" ? 1 : 0;
  }
  EXPECT_NEAR(sizes / 2000, 2, 0.05);
  EXPECT_NEAR(oaks, 1500, 60);
}

TEST_F(Formulas, ADrawOfAWholeNumberIsTheFloorOfItsChance) {
  for (const double count : {73.0, 2.5, 0.0, -5.0}) {
    Recorder prefab(library.registry());
    const std::uint32_t drawn = recording_of(prefab).add_formula(
        {library.registry().find("i32").value(),
         text_literal<"draw">,
         {chance(9), number(count), {Op::multiply}, {Op::floor}, number(40), {Op::add}}});
    prefab.on(prefab.reserve()).add(Health{});
    recording_of(prefab).patch_source(0, drawn);
    const Buffer buffer = std::move(prefab).seal().value();
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      EXPECT_EQ(world.get<Health>(world.spawn(buffer, {.seed = seed}).value()).current,
                std::floor(detail::draw(chance(9), seed) * count) + 40);
    }
  }
}

TEST_F(Formulas, OneSeedGivesTheSameInEveryWayOfSpawning) {
  std::vector<std::int32_t> levels(70);
  for (int index = 0; index < 70; ++index) levels[index] = index;
  for (const std::int32_t own : levels)
    world.spawn(oak, {.args = {level(own)}, .seed = 500 + own}).value();
  const std::vector<Traits> expected = harvest();
  EXPECT_EQ(world.next_seed(), 0);

  std::vector<Entity> roots(levels.size());
  world.spawn_many(oak, roots, {level(levels)}, {}, 500).value();
  EXPECT_EQ(harvest(), expected);
  for (const std::int32_t own : levels)
    commands.call(oak, {.args = {level(own)}, .seed = 500 + own});
  world.apply(commands).value();
  EXPECT_EQ(harvest(), expected);

  const auto from_the_counter = [&](const auto& spawn_all) {
    world.set_next_seed(500);
    spawn_all();
    EXPECT_EQ(world.next_seed(), 570);
    return harvest();
  };
  for (const Prefab prefab : {oak, load("Commands", tree(library.registry()), false)}) {
    const auto record = [&](int apart) {
      for (const std::int32_t own : levels) {
        commands.call(prefab, {.args = {level(own)}});
        if (own % apart == 0) commands.on(commands.reserve()).add(Enemy{});
      }
    };
    const auto spawn_each = [&] {
      for (const std::int32_t own : levels) world.spawn(prefab, {.args = {level(own)}}).value();
    };
    EXPECT_EQ(from_the_counter(spawn_each), expected);
    EXPECT_EQ(from_the_counter([&] { world.spawn_many(prefab, roots, {level(levels)}).value(); }),
              expected);
    for (const int apart : {1, 50}) {
      record(apart);
      EXPECT_EQ(from_the_counter([&] { world.apply(commands).value(); }), expected);
    }
    record(50);
    const auto sealed = std::exchange(commands, Recorder(library.registry())).seal().value();
    EXPECT_EQ(from_the_counter([&] { world.replay(sealed).value(); }), expected);
    EXPECT_EQ(from_the_counter([&] { world.spawn(sealed).value(); }), expected);
  }
}

TEST_F(Formulas, ACallerGivesTheSameFlatOrNot) {
  world.spawn(oak, {.args = {level(5)}, .seed = 9}).value();
  world.spawn(oak, {.args = {size(2)}, .seed = 10}).value();
  world.spawn(oak, {.seed = 77}).value();
  const std::vector<Traits> expected = harvest();
  for (const bool flatten : {true, false}) {
    const Prefab wood = load(flatten ? "Flat" : "Calls", grove(library.registry()), flatten);
    world.spawn(wood, {.args = {level(5)}, .seed = 9}).value();
    EXPECT_EQ(harvest(), expected);
    world.replay(*wood.buffer(), {.args = {level(5)}, .seed = 9}).value();
    EXPECT_EQ(harvest(), expected);
  }
}

TEST_F(Formulas, OneThatFailsCreatesNothingAndTakesNoSeed) {
  const auto is_refused = [](const auto& result, std::string_view words) {
    return fails_with(result, ErrorCode::invalid_argument, words);
  };
  world.destroy(world.spawn(oak, {.seed = 0}).value());
  EXPECT_TRUE(
      is_refused(world.spawn(oak, {.args = {size(0)}}), "'100 / $size' fails: it divides by zero"));
  EXPECT_TRUE(is_refused(world.spawn(oak, {.args = {level(-5)}}),
                         "-8, below the min of 0 for Health.current"));
  EXPECT_TRUE(is_refused(world.spawn(oak, {.args = {level(1 << 30)}}), "does not fit i32"));
  EXPECT_TRUE(is_refused(world.spawn(oak, {.args = {size(11)}}), "above the max of 10"));

  std::vector<float> sizes(100, 1);
  sizes[70] = 0;
  std::vector<Entity> roots(sizes.size());
  EXPECT_TRUE(is_refused(world.spawn_many(oak, roots, {size(sizes)}), "for instance 70"));
  for (const bool seals : {false, true}) {
    commands.on(commands.reserve()).add(Enemy{});
    for (const float own : sizes) commands.call(oak, {.args = {size(own)}});
    const auto run = [&] {
      if (!seals) return world.apply(commands);
      const auto sealed = std::move(commands).seal().value();
      return world.replay(sealed);
    };
    EXPECT_TRUE(is_refused(run(), "in the call that makes @71: the formula '100 / $size' fails"));
    commands = Recorder(library.registry());
  }
  EXPECT_EQ(world.size(), 0);
  EXPECT_EQ(world.next_seed(), 0);
}

TEST_F(Formulas, OnlyPrefabsWithDrawsTakeSeedsOrNeedFormatTwo) {
  world.spawn(load("Turret", turret(library.registry()))).value();
  EXPECT_EQ(world.next_seed(), 0);
  const auto version_of = [](const Buffer& buffer) {
    const NamedBuffer named{"Any", buffer};
    return detail::read_bundle_info(bake({&named, 1}).value())->version;
  };
  EXPECT_EQ(version_of(ship(library.registry())), 1);
  EXPECT_EQ(version_of(tree(library.registry())), 2);
}

TEST_F(Formulas, AnotherEcsGetsTheSameValues) {
  struct HealthLog : SpawnTarget {
    Result<> check(const SpawnSummary& /*spawn*/) override { return {}; }
    void create(std::span<Entity> entities) override { created += entities.size(); }
    void link(const FamilyBatch& /*families*/) override {}
    void add(const ValueBatch& values) override {
      for (std::size_t index = 0; values.type.name == "Health" && index < values.entities.size();
           ++index)
        seen.push_back(detail::load<Health>(values[index]).max);
    }
    void raise(const Type& /*type*/, Entity /*source*/, const std::byte* /*event*/) override {}
    void destroy(std::span<const Entity> /*entities*/) noexcept override {}

    std::size_t created = 0;
    std::vector<int> seen;
  } log;
  std::vector<Entity> roots(300);
  Spawner spawner(library.registry());
  EXPECT_FALSE(spawner.spawn(log, oak, roots, {size(0)}));
  EXPECT_EQ(log.created, 0);
  spawner.spawn(log, oak, roots, {}, {}, {}, 5).value();
  world.spawn_many(oak, roots, {}, {}, 5).value();
  std::vector<int> expected;
  for (const Traits& traits : harvest()) expected.push_back(std::get<1>(traits));
  EXPECT_EQ(log.seen, expected);
}

TEST_F(Formulas, AReloadKeepsEachInstancesDraws) {
  const Bundle first = library.add("Elm", tree(library.registry())).value();
  Tracker tracker(world);
  std::vector<Entity> roots(20);
  world.set_next_seed(30);
  tracker.spawn_many(first.prefabs()[0], roots, {level(2)}).value();
  library.add("Elm", tree(library.registry(), 60), {.replaces = first}).value();
  EXPECT_EQ(tracker.update()->fields_set, roots.size());
  const std::vector<Traits> updated = harvest();
  world.spawn_many(first.prefabs()[0], roots, {level(2)}, {}, 30).value();
  EXPECT_EQ(updated, harvest());
  EXPECT_EQ(std::get<0>(updated[0]), 68);
}

/// Adds the steps of a random formula of `x`, and gives its value, worked out on the way.
double add_random_steps(std::vector<Step>& steps, const Type* f64, double x, int depth) {
  if (depth == 0 || pick(5) == 0) {
    constexpr std::array constants{0.0, 1.0, -1.0, 0.1, 3.0, 1e300, -7.5};
    const bool is_x = pick(2) == 0;
    steps.push_back(is_x ? source(0, f64) : number(constants[pick(constants.size())]));
    return is_x ? x : steps.back().number;
  }
  const auto first = static_cast<int>(pick(2) == 0 ? Op::add : Op::negate);
  const int count =
      first == static_cast<int>(Op::add) ? 4 : static_cast<int>(Op::clamp) - first + 1;
  const auto operation = static_cast<Op>(first + pick(count));
  std::array<double, 3> operands{};
  for (int index = 0; index < operand_count(operation); ++index)
    operands[index] = add_random_steps(steps, f64, x, depth - 1);
  steps.push_back({operation});
  return detail::apply(operation, operands[0], operands[1], operands[2]);
}

TEST_F(Formulas, CompiledInstructionsGiveTheBitsOfTheirSteps) {
  const Type* const f64 = library.registry().find("f64").value();
  EXPECT_TRUE(test::holds_for(600, [&] {
    const double given = (pick(2001) - 1000) / 30.0;
    std::vector<Step> steps;
    const double expected = add_random_steps(steps, f64, given, 4);
    Recorder recorder(library.registry());
    const auto x = recorder.parameter<double>("x");
    const std::uint32_t formula = recording_of(recorder).add_formula({f64, {}, steps});
    recorder.on(recorder.reserve()).add(Badge{});
    recording_of(recorder).patch_source(offsetof(Badge, weight), formula);
    const Bundle bundle = library.add("Sum", std::move(recorder).seal().value()).value();
    // The first spawn goes the way of a batch, and the second that of one row.
    for (int time = 0; time < 2; ++time) {
      const Result<Entity> made = world.spawn(bundle.prefabs()[0], {.args = {x(given)}});
      MUST_HOLD(static_cast<bool>(made) == std::isfinite(expected));
      if (!made) continue;
      MUST_HOLD(world.get<Badge>(*made).weight == expected);
      world.destroy(*made);
    }
    library.unload(bundle).value();
  }));
}

}  // namespace
}  // namespace prefab::specimen
