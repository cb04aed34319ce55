// Stencils, runs of calls and batches are only faster ways to do what the commands say.
#include <gtest/gtest.h>

#include <array>
#include <string>

#include <prefab/world/hash.hpp>
#include <support/fails_with.hpp>
#include <support/property.hpp>
#include <world/model_subject.hpp>

namespace model {
namespace {

using prefab::Entity;
using prefab::test::pick;

/// A small tree whose values come from its arguments and from its own entities.
Program make_prefab() {
  Program program{.entity_count = pick(2) == 0 ? 1 : 2 + pick(3)};
  const bool has_events = pick(4) == 0;
  for (int entity = 0; entity < program.entity_count; ++entity) {
    const auto add = [&](Action action, int type, Reference other, Patch patch) {
      program.steps.push_back(
          {action, {true, entity}, type, static_cast<float>(pick(100)), other, patch});
    };
    if (entity != 0 && pick(5) != 0) add(Action::set_parent, 0, {true, pick(entity)}, Patch::none);
    for (int type = 0; type <= type_count; ++type) {
      if (type == type_count ? !has_events : pick(2) == 0) continue;
      const Reference other =
          pick(2) == 0 ? Reference{} : Reference{true, pick(program.entity_count)};
      add(type == type_count ? Action::raise : Action::add, type, other,
          static_cast<Patch>(pick(4)));
    }
  }
  return program;
}

/// What a system records: calls of one kind or of several in turn, and commands between them.
Program make_frame(const std::vector<Program>& prefabs, int real_count) {
  Program frame;
  const auto any_entity = [&] {
    return frame.entity_count == 0 || pick(2) == 0 ? Reference{false, pick(real_count)}
                                                   : Reference{true, pick(frame.entity_count)};
  };
  for (int stretch = 1 + pick(3); stretch > 0; --stretch) {
    const Reference parent = pick(2) == 0 ? Reference{} : any_entity();
    const std::array owners{any_entity(), Reference{false, pick(real_count)}};
    const int first_kind = pick(static_cast<int>(prefabs.size()));
    const int kinds = pick(3) == 0 ? 2 : 1;
    const int given = pick(6);
    const int between = pick(2) == 0 ? 100 : 1 + pick(3);
    for (int call = 1, count = pick(14); call <= count; ++call) {
      const int kind = (first_kind + call % kinds) % static_cast<int>(prefabs.size());
      frame.steps.push_back({Action::call, parent, kind, static_cast<float>(call),
                             owners[call / 6 % 2], Patch::none, frame.entity_count, given != 0,
                             given > 2});
      frame.entity_count += prefabs[kind].entity_count;
      if (call % between != 0) continue;
      constexpr std::array actions{Action::add, Action::remove, Action::destroy, Action::set_parent,
                                   Action::raise};
      frame.steps.push_back({actions[pick(actions.size())], any_entity(), pick(type_count), 1,
                             any_entity(), Patch::none});
    }
  }
  return frame;
}

/// A system that edits each thing that it calls for, mostly in one way.
Program make_frame_of_edited_calls(const std::vector<Program>& prefabs, int real_count) {
  Program frame;
  const auto real_or_null = [&] { return Reference{false, pick(2) == 0 ? 0 : pick(real_count)}; };
  for (int stretch = 1 + pick(2); stretch > 0; --stretch) {
    const int kind = pick(static_cast<int>(prefabs.size()));
    const int edited = pick(prefabs[kind].entity_count);
    const Reference parent = real_or_null();
    const bool gives_at = pick(4) != 0;
    std::vector<Step> edits(1 + pick(3));
    for (Step& edit : edits) {
      constexpr std::array actions{Action::add, Action::add, Action::remove, Action::set_y};
      const Action action = actions[pick(actions.size())];
      edit = {action,         {},         pick(action == Action::set_y ? 3 : type_count), 0,
              real_or_null(), Patch::none};
    }
    for (int call = 0, count = pick(30); call < count; ++call) {
      frame.steps.push_back({Action::call, parent, kind, static_cast<float>(call), parent,
                             Patch::none, frame.entity_count, gives_at, true});
      for (Step edit : edits) {
        edit.entity = {true, frame.entity_count + edited};
        edit.number = static_cast<float>(pick(100));
        if (pick(60) != 0) frame.steps.push_back(edit);
      }
      frame.entity_count += prefabs[kind].entity_count;
    }
  }
  return frame;
}

struct Game : Subject {
  Game(unsigned gapped, bool listens, const std::vector<Program>& programs) : Subject(gapped) {
    if (listens) keep_mirror();
    for (const Program& program : programs) {
      const prefab::Buffer flat = record(program, {}).flatten().value();
      prefabs.push_back(library.add("Kind" + std::to_string(prefabs.size()), flat)->prefabs()[0]);
    }
  }

  prefab::Arguments arguments_of(const Step& step, const Signal& value) const {
    prefab::Arguments arguments;
    if (step.gives_owner) arguments.push_back(owner(value.to));
    if (step.gives_at) arguments.push_back(at(value.at));
    return arguments;
  }

  void record_frame(const Program& frame) {
    std::vector<Entity> own;
    const auto resolve = [&](Reference one) {
      return one.is_relative ? own[one.number] : handles[one.number];
    };
    for (const Step& step : frame.steps) {
      if (step.action != Action::call) {
        record_step(commands, step, resolve);
        continue;
      }
      const prefab::EntityRange made = commands.call(
          prefabs[step.type],
          {.parent = resolve(step.entity), .args = arguments_of(step, value_in(step, resolve))});
      for (std::uint32_t index = 0; index < made.count; ++index) own.push_back(made[index]);
    }
  }

  std::vector<Entity> rows() {
    std::vector<Entity> all;
    world.query<>().each([&](Entity entity) { all.push_back(entity); });
    return all;
  }

  void expect_to_be(const World& expected) {
    world.run_events().value();
    MUST_HOLD(world.size() == expected.nodes.size());
    MUST_HOLD(read() == expected.nodes);
    MUST_HOLD(events == expected.events);
    MUST_HOLD(mirror_is_consistent);
  }

  std::vector<prefab::Prefab> prefabs;
  prefab::Recorder commands{library.registry()};
};

void applied_runs_equal_their_commands(decltype(&make_frame) make) {
  std::vector<Program> programs{make_prefab(), make_prefab(), make_prefab()};
  const unsigned gapped = pick(3) == 0 ? pick(1 << type_count) : 0;
  const bool listens = pick(3) == 0;
  Game applied(gapped, listens, programs);
  Game sealed(gapped, listens, programs);
  World expected;
  for (int round = 0; round < 3; ++round) {
    programs.push_back(
        make({programs.begin(), programs.begin() + 3}, static_cast<int>(sealed.handles.size())));
    expected.skipped = expected.cycles = 0;
    expected.replay(programs, default_arguments, 0);

    applied.record_frame(programs.back());
    const prefab::ReplayReport report = applied.world.apply(applied.commands).value();
    sealed.record_frame(programs.back());
    const prefab::Buffer buffer =
        std::exchange(sealed.commands, prefab::Recorder(sealed.library.registry())).seal().value();
    std::vector<Entity> made(buffer.entity_count());
    sealed.world.replay(buffer, {.entities = made}).value();
    for (Game* game : {&applied, &sealed}) {
      game->handles.insert(game->handles.end(), made.begin(), made.end());
      game->expect_to_be(expected);
    }
    MUST_HOLD(report.skipped == expected.skipped);
    MUST_HOLD(report.cycles == expected.cycles);
    MUST_HOLD(applied.lifecycle == sealed.lifecycle);
    MUST_HOLD(applied.rows() == sealed.rows());
    MUST_HOLD(world_hash(applied.world) == world_hash(sealed.world));
  }
}

TEST(Model, RunsOfCallsEqualTheirCommandsOneByOne) {
  EXPECT_TRUE(prefab::test::holds_for(120, [] { applied_runs_equal_their_commands(make_frame); }));
}

TEST(Model, CallsThatAreEditedEqualTheirCommandsOneByOne) {
  EXPECT_TRUE(prefab::test::holds_for(
      120, [] { applied_runs_equal_their_commands(make_frame_of_edited_calls); }));
}

void spawns_equal_their_commands() {
  const std::vector<Program> programs{make_prefab()};
  const int each = programs[0].entity_count;
  Game game(pick(3) == 0 ? pick(1 << type_count) : 0, pick(3) == 0, programs);
  World expected;
  for (int round = 0; round < 5; ++round) {
    const int known = static_cast<int>(game.handles.size());
    const Id parent = pick(2) == 0 ? 0 : pick(known);
    const Id owner = pick(known);
    const bool gives_at = pick(4) != 0;
    std::vector<prefab::Vec3> places(1 + pick(12));
    for (std::size_t index = 0; index < places.size(); ++index) {
      places[index].y = static_cast<float>(index);
      expected.replay(
          programs,
          {gives_at ? std::array{0.0F, places[index].y, 0.0F} : default_arguments.at, owner},
          parent);
    }

    std::vector<Entity> made(places.size() * each);
    if (pick(2) == 0) {
      prefab::Arguments arguments{game.owner(game.handles[owner])};
      if (gives_at) arguments.push_back(game.at(places));
      std::vector<Entity> roots(places.size());
      game.world.spawn_many(game.prefabs[0], roots, arguments, game.handles[parent]).value();
      // Nothing has been destroyed, so each instance's entities have the indices after its root's.
      for (std::size_t index = 0; index < made.size(); ++index)
        made[index] = {roots[index / each].index + static_cast<std::uint32_t>(index % each), 1};
    } else {
      for (std::size_t index = 0; index < places.size(); ++index) {
        prefab::SpawnOptions options{.parent = game.handles[parent],
                                     .entities = {&made[index * each], made.size() - index * each}};
        if (gives_at) options.args.push_back(game.at(places[index]));
        options.args.push_back(game.owner(game.handles[owner]));
        game.world.spawn(game.prefabs[0], options).value();
      }
    }
    game.handles.insert(game.handles.end(), made.begin(), made.end());
    game.expect_to_be(expected);
  }
}

TEST(Model, SpawnsWithArgumentsEqualTheirCommandsOneByOne) {
  EXPECT_TRUE(prefab::test::holds_for(100, [] { spawns_equal_their_commands(); }));
}

TEST(Runs, AMistakeHasTheNumberThatItsCommandHasInTheListing) {
  Game game(0, false, {{1, {{Action::add, {true, 0}, 0, 1, {}, Patch::entity}}}});
  const auto record = [&] {
    const Entity first = game.commands.call(game.prefabs[0])[0];
    for (int call = 0; call < 40; ++call) {
      game.commands.call(game.prefabs[0], {.args = {game.at(prefab::Vec3{}),
                                                    game.owner(call % 9 == 0 ? first : Entity{})}});
    }
    for (int row = 0; row < 200; ++row) game.commands.on(game.commands.reserve()).add(Placed{});
    for (int call = 0; call < 40; ++call)
      game.commands.call(game.prefabs[0], {.args = {game.at(prefab::Vec3{})}});
  };
  record();
  const prefab::Buffer sound =
      std::exchange(game.commands, prefab::Recorder(game.library.registry())).seal().value();
  record();
  game.commands.call(game.prefabs[0], {.args = {game.at(prefab::Vec3{}), game.at(prefab::Vec3{})}});
  // The call's own reserve comes first.
  const std::string expected =
      "command " + std::to_string(std::distance(sound.begin(), sound.end()) + 1) +
      ": the argument 'at' is given twice, in a call of the prefab 'Kind0'";
  EXPECT_TRUE(prefab::test::fails_with(game.world.apply(game.commands),
                                       prefab::ErrorCode::invalid_argument, expected));
  EXPECT_EQ(game.world.size(), 0);
}

TEST(Runs, EachCallTakesTheVersionThatIsLoadedWhenItIsRecorded) {
  Game game(0, false, {});
  const auto version = [&](float x) {
    return game.record({1, {{Action::add, {true, 0}, 2, x, {}, Patch::none}}}, {})
        .flatten()
        .value();
  };
  const prefab::Bundle first = game.library.add("Thing", version(1)).value();
  for (int call = 0; call < 20; ++call) {
    if (call == 9) game.library.add("Thing", version(2), {.replaces = first}).value();
    game.commands.call(first.prefabs()[0]);
  }
  game.world.apply(game.commands).value();
  float sum = 0;
  game.world.query<const Placed>().each([&](const Placed& placed) { sum += placed.at.x; });
  EXPECT_EQ(sum, 9 * 1 + 11 * 2);
}

}  // namespace
}  // namespace model
