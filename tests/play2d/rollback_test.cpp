#include <deque>
#include <random>

#include <prefab/play2d/systems.hpp>
#include <prefab/save/save.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/snapshot.hpp>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

struct Fuse {
  int frames = 0;
};
/// Takes in all that the game notices, in order.
struct Diary {
  void note(std::uint64_t what) { digest = digest * 1'000'003 + what; }
  std::uint64_t digest = 0;
};

/// A game whose every frame follows from the world and one number of input.
struct RandomPlay : Scene {
  static Schema schema() {
    Schema schema = bind_types(game::schema());
    schema.event<Fuse>("Fuse").field("frames", &Fuse::frames);
    schema.structure<Diary>("Diary").field("digest", &Diary::digest);
    return schema;
  }

  explicit RandomPlay(std::size_t threads)
      : Scene(schema()), schedule(world, {.threads = threads}) {
    world.keep_origins();
    include_in_snapshots<Diary>(world);
    note_down<EnteredZone>(1);
    note_down<StayedInZone>(2);
    note_down<LeftZone>(3);
    note_down<Hit>(4);
    world.events().subscribe<Fuse>([this](const Fuse& fuse, Entity bomb) {
      if (fuse.frames > 0) return world.events().raise_next_frame(Fuse{fuse.frames - 1}, bomb);
      world.destroy(bomb);
    });
    const auto notice = [](Entity entity, Changed<Velocity>, Hierarchy hierarchy,
                           Singleton<Diary> notes) {
      notes->note(entity.index + hierarchy.origin(entity).path.size());
    };
    const auto shed = [this](Entity entity, const Velocity&, Recorder& commands) {
      if ((entity.index + input) % 23 == 0) commands.call(spark, {.parent = entity});
    };
    schedule.add_split("move", move_by_velocity, 4)
        .add("notice", notice)
        .add_split("shed", shed, 4);
  }

  template <class Event>
  void note_down(std::uint64_t kind) {
    world.events().subscribe<Event>(
        [this, kind](const Event&, Entity source) { diary.note(kind + source.index * 8); });
  }

  std::uint64_t frame(std::uint32_t its_input) {
    input = its_input;
    std::mt19937 engine(input);
    std::vector<Entity> all{world.create(Position{}, Collider{circle(4), zone})};
    world.events().raise_next_frame(Fuse{5}, all[0]);
    world.query<Optional<const Disabled>>().each(
        [&](Entity entity, auto) { all.push_back(entity); });
    for (int deed = 0; deed < 4; ++deed) {
      const Entity entity = all[engine() % all.size()];
      switch (engine() % 8) {
        case 0: world.set_enabled(entity, engine() % 2 == 0); break;
        case 1: world.add(entity, Camera{}); break;
        case 2: world.add(entity, Renderer{}); break;
        case 3: world.events().raise_next_frame(Fuse{3}, entity); break;
        case 4: world.events().raise(Spawn{crate, {8, 0}}); break;
        default: world.events().raise(Fuse{12}, world.spawn(spark).value());
      }
    }
    schedule.run(0.1F).value();
    return world_hash(world) ^ diary.digest;
  }

  Prefab crate = load("Crate");
  Prefab spark = library.find("Spark").value();
  Diary& diary = world.emplace_singleton<Diary>();
  std::uint32_t input = 0;
  Schedule schedule;
};

TEST(Rollback, AGameThatGuessesWrongAndRollsBackKeepsStepWithOneThatNeverDid) {
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    std::mt19937 engine(seed);
    RandomPlay straight(1);
    std::vector<std::uint64_t> truth(50);
    for (std::uint32_t frame = 0; frame < truth.size(); ++frame)
      truth[frame] = straight.frame(seed * 1000 + frame);
    ASSERT_GT(straight.hits.size(), 10U);

    RandomPlay guessing(3);
    std::deque<Snapshot> before;  // By frame.
    for (std::uint32_t frame = 0; frame < truth.size();) {
      frame < before.size() ? before[frame].take() : (void)before.emplace_back(guessing.world);
      if (engine() % 5 == 0) {
        for (auto guesses = 1 + engine() % 4; guesses != 0; --guesses)
          guessing.frame(static_cast<std::uint32_t>(engine()));
        frame -= std::min(frame, static_cast<std::uint32_t>(engine() % 4));
        before[frame].restore();
      }
      ASSERT_EQ(guessing.frame(seed * 1000 + frame), truth[frame]) << seed << ' ' << frame;
      ++frame;
    }
  }
}

TEST(Rollback, AGameThatIsSavedAndStartedAgainKeepsStepWithOneThatNeverWas) {
  RandomPlay straight(1);
  auto resumed = std::make_unique<RandomPlay>(1);
  for (std::uint32_t frame = 0; frame < 60; ++frame) {
    ASSERT_EQ(resumed->frame(frame), straight.frame(frame)) << frame;
    if (frame % 3 != 0) continue;
    const std::vector<std::byte> save = save_world(resumed->world).value();
    resumed = std::make_unique<RandomPlay>(1 + frame % 2);
    load_world(resumed->world, save).value();
  }
}

}  // namespace
}  // namespace prefab::play2d
