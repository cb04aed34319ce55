#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>

#include <prefab/core/detail/platform_thread.hpp>
#include <tuple>

#include <prefab/world/hash.hpp>

#include "schedule/fixture.hpp"
#include "support/needs_threads.hpp"

namespace prefab::toy {
namespace {

/// Lets nobody on until `count` threads are in it. The timeout only keeps a failure from hanging.
class Meeting {
 public:
  explicit Meeting(int count) : missing_(count) {}
  Result<> attend() {
    std::unique_lock lock(mutex_);
    --missing_;
    arrived_.notify_all();
    if (arrived_.wait_for(lock, std::chrono::seconds(60), [&] { return missing_ <= 0; })) return {};
    return Error{ErrorCode::failed, "the others never came"};
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  int missing_;
};

using Parallel = ScheduleTest;

TEST_F(Parallel, SystemsWithoutAConflictRunAtOnce) {
  NEEDS_THREADS();
  world.create(Position{}, Speed{});
  Meeting meeting(3);
  Schedule parallel{world, {.threads = 3}};
  parallel.add("first", [] {}, {.phase = Phase::input});
  parallel.add("a", [&](Position&) { return meeting.attend(); });
  parallel.add("b", [&](Speed&) { return meeting.attend(); });
  parallel.add("c", [&] { return meeting.attend(); });
  EXPECT_TRUE(parallel.run(0));
}

TEST_F(Parallel, ASystemWaitsOnlyForItsOwnPredecessors) {
  NEEDS_THREADS();
  Meeting meeting(2);
  Schedule parallel{world, {.threads = 2}};
  parallel.add("slow", [&] { return meeting.attend(); }).add("quick", [] {});
  parallel.add("next", [&] { return meeting.attend(); }, {.after = {"quick"}});
  EXPECT_TRUE(parallel.run(0));
}

TEST_F(Parallel, TheChunksOfASplitSystemRunAtOnce) {
  NEEDS_THREADS();
  for (int count = 0; count < 4; ++count) world.create(Position{});
  Meeting meeting(4);
  Schedule parallel{world, {.threads = 4}};
  parallel.add_split("split", [&](Position&) { return meeting.attend(); }, 1);
  EXPECT_TRUE(parallel.run(0));
}

TEST_F(Parallel, ChunksVisitEachEntityOnceInEitherStorage) {
  for (int index = 0; index < 200; ++index) {
    const Entity entity = world.create(Position{});
    if (index % 3 == 0) world.add(entity, Speed{});
    if (index % 5 != 0) world.add(entity, Burning{});
  }
  Schedule parallel{world, {.threads = 4}};
  parallel.add_split("columns", [](Position& position) { ++position.x; }, 7);
  parallel.add_split("gapped", [](Burning& fire) { ++fire.turns; }, 7);
  parallel.add_split("huge", [](Position& position) { ++position.x; }, SIZE_MAX);
  parallel.run(0).value();
  world.query<const Position>().each([](const Position& position) { EXPECT_EQ(position.x, 2); });
  world.query<const Burning>().each([](const Burning& fire) { EXPECT_EQ(fire.turns, 1); });
}

void drift(Position& position, const Speed& speed, Without<Frozen> /*moving*/) {
  position.x = (position.x * 31 + speed.x) % 1009;
}

void breed(Entity parent, const Position& position, Recorder& commands, EventOutput<Hit> events) {
  if (position.x % 9 == 0) {
    commands.on(commands.reserve())
        .add(Position{position.x + 1})
        .add(Speed{position.x})
        .add(Follow{parent})
        .set_parent(parent);
  }
  if (position.x % 5 == 0) events.raise(Hit{position.x}, parent);
  if (position.x % 7 == 0) events.raise_next_frame(Hit{1}, parent);
}

void cull(Entity entity, const Position& position, Recorder& commands) {
  if (position.x % 23 == 0) commands.on(entity).destroy();
  if (position.x % 4 == 0) commands.on(entity).add(Burning{2});
}

void burn(Entity entity, Burning& fire, Recorder& commands) {
  if (--fire.turns == 0) commands.on(entity).remove<Burning>();
}

void chase(const Follow& follow, Speed& speed, Join<const Position> others) {
  if (const Position* leader = others.try_get<Position>(follow.leader)) speed.x = leader->x;
}

void stumble(const Position& position, With<Follow> /*young*/, Recorder& commands) {
  if (position.x % 50 == 1) throw std::runtime_error(std::to_string(position.x));
  if (position.x % 50 == 2) commands.reserve();
}

/// The world's hash, a hash of the events in their order, and the frames' errors.
using SceneOutcome = std::tuple<std::uint64_t, std::uint64_t, std::string>;

SceneOutcome play_scene(const Library& library, const ScheduleOptions& options,
                        int population = 200) {
  World world{library};
  for (int index = 0; index < population; ++index) world.create(Position{index}, Speed{index % 13});
  std::uint64_t heard = 0;
  world.events().subscribe<Hit>([&](const Hit& hit, Delivery& delivery) {
    heard = heard * 1'000'003 + std::hash<Entity>()(delivery.source);
    if (hit.damage % 50 == 10) world.create(Position{static_cast<int>(heard % 1000)}, Speed{3});
  });
  Schedule schedule{world, options};
  schedule.add_split("drift", drift, 16).add_split("breed", breed, 8).add_split("cull", cull, 32);
  schedule.add_split("burn", burn, 64)
      .add_split("chase", chase, 8)
      .add_split("stumble", stumble, 4);
  schedule.add("seed", [](Recorder& commands) { commands.on(commands.reserve()).add(Position{9}); },
               {.after = {"stumble"}});
  std::string errors;
  for (int frame = 0; frame < 20; ++frame) {
    if (const Result<> ran = schedule.run(0); !ran) errors += ran.error().message;
  }
  EXPECT_GT(world.query<Follow>().count(), 20U);
  EXPECT_THAT(errors, testing::HasSubstr("1 system skipped"));
  return {world_hash(world), heard, errors};
}

TEST_F(Parallel, ASceneGivesOneWorldOnAnyNumberOfThreads) {
  const SceneOutcome serial = play_scene(library, {.threads = 1});
  for (const std::size_t threads : {2, 8, 0})
    EXPECT_EQ(play_scene(library, {threads}), serial) << threads;
  EXPECT_NE(std::get<0>(play_scene(library, {.threads = 1}, 201)), std::get<0>(serial));
}

/// A game's own job system: a new thread for each job, or none at all.
class OwnJobs final : public JobSystem {
 public:
  explicit OwnJobs(bool is_inline) : is_inline_(is_inline) {}
  std::size_t concurrency() const override { return 3; }

  void submit(Job job) noexcept override {
    std::unique_lock lock(mutex_);
    ++submitted;
    if (is_inline_) {
      lock.unlock();
      job();
    } else {
      threads_.emplace_back(job);
    }
  }

  void wait() noexcept override {
    for (std::unique_lock lock(mutex_); !threads_.empty(); lock.lock()) {
      std::vector<prefab::detail::JoiningThread> started = std::exchange(threads_, {});
      lock.unlock();
      started.clear();
    }
  }

  int submitted = 0;

 private:
  bool is_inline_;
  std::mutex mutex_;
  std::vector<prefab::detail::JoiningThread> threads_;
};

TEST_F(Parallel, TheGamesOwnJobSystemGivesThatWorldToo) {
  NEEDS_THREADS();
  const SceneOutcome serial = play_scene(library, {.threads = 1});
  for (const bool is_inline : {false, true}) {
    OwnJobs jobs(is_inline);
    EXPECT_EQ(play_scene(library, {.jobs = &jobs}), serial);
    EXPECT_GT(jobs.submitted, 0);
  }
}

}  // namespace
}  // namespace prefab::toy
