// A game written against the first release's events, systems, managers, live reload and play2d.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/event/events.hpp>
#include <prefab/event/lifecycle.hpp>
#include <prefab/event/subscription.hpp>
#include <prefab/manager/controller.hpp>
#include <prefab/manager/manager.hpp>
#include <prefab/manager/mirror_rule.hpp>
#include <prefab/manager/remote.hpp>
#include <prefab/play2d/play2d.hpp>
#include <prefab/play2d/systems.hpp>
#include <prefab/play2d/types.hpp>
#include <prefab/reload/bundle_file.hpp>
#include <prefab/reload/follow.hpp>
#include <prefab/reload/report.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/schedule/declaration.hpp>
#include <prefab/schedule/job_system.hpp>
#include <prefab/schedule/parameters.hpp>
#include <prefab/schedule/schedule.hpp>
#include <prefab/world/world.hpp>

namespace runtime_v1 {
namespace {

namespace play2d = prefab::play2d;
using prefab::Delivery;
using prefab::Entity;
using prefab::ErrorCode;
using prefab::Manager;
using prefab::Recorder;
using prefab::Vec2;
using testing::ElementsAre;

struct Health {
  int current = 0;
  int max = 0;
};
struct Armor {
  int plates = 0;
};
struct Asleep {};
struct Damage {
  int amount = 0;
  int kind = 0;
};
struct Key {
  int code = 0;
};
struct Rules {
  int gravity = 0;
};

prefab::Schema schema() {
  prefab::Schema types;
  types.component<Health>("Health").field("current", &Health::current).field("max", &Health::max);
  types.component<Armor>("Armor").field("plates", &Armor::plates);
  types.component<Asleep>("Asleep");
  return types;
}

struct RuntimeV1 : testing::Test {
  ~RuntimeV1() override {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  /// Bakes the prefab `Knight` to `path`: a root, which `define` fills.
  void save(const std::function<void(Recorder&, Entity root)>& define) {
    Recorder commands{library.registry()};
    define(commands, commands.reserve());
    const std::vector<prefab::NamedBuffer> prefabs{{"Knight", std::move(commands).seal().value()}};
    const std::vector<std::byte> bytes = prefab::bake(prefabs).value();
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    last_write_time(path, last_write_time(path) - std::chrono::hours(++saves));
  }
  void save_knight(int health) {
    save([&](Recorder& commands, Entity root) { commands.on(root).add(Health{health, health}); });
  }

  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               ("prefab-v1-" + std::to_string(std::random_device()()) + ".pfb");
  int saves = 0;
  std::vector<int> heard;
  prefab::Library library{schema()};
  prefab::World world{library};
  prefab::Events& events = world.events();
};

TEST_F(RuntimeV1, EventsAreCheckedChangedAndPublishedInOrder) {
  const Entity knight = world.create(Health{10, 10});
  events.define(prefab::EventRules<Damage>{
      .precondition = [](const Damage& damage, Entity) { return damage.amount > 0; },
      .change = [&](Damage& damage,
                    Entity to) { world.get<Health>(to).current -= damage.amount *= 2; }});
  const prefab::Subscription shield = events.subscribe(
      prefab::Filter<Damage>{}.from(knight).like({.kind = 1}, &Damage::kind),
      [&](const Damage&, Delivery& delivery) { delivery.handled = delivery.source == knight; });
  events.subscribe<Damage>([&](const Damage& damage) { heard.push_back(damage.amount); });
  events.raise_next_frame(Damage{3, 1}, knight);
  for (const Damage damage : {Damage{0, 0}, Damage{1, 1}, Damage{2, 0}})
    events.raise(damage, knight);
  world.run_events().value();
  EXPECT_EQ(world.get<Health>(knight).current, 4);
  EXPECT_TRUE(events.unsubscribe(shield));
  EXPECT_FALSE(events.unsubscribe(prefab::Subscription{}));
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre(4, 6));
  EXPECT_EQ(events.skipped(), 1U);

  events.set_cascade_limit(5);
  events.subscribe<Key>([&](const Key& key, Entity source) { events.raise(key, source); });
  events.raise(Key{});
  EXPECT_EQ(world.run_events().error().code, ErrorCode::limit);
}

TEST_F(RuntimeV1, LifecycleEventsTellAnEntitysStory) {
  events.subscribe<prefab::Created>([&](const prefab::Created&) { heard.push_back(1); });
  events.subscribe<prefab::Added<Armor>>([&](const prefab::Added<Armor>&) { heard.push_back(2); });
  events.subscribe<prefab::Removed<Armor>>(
      [&](const prefab::Removed<Armor>& removed) { heard.push_back(removed.last.plates); });
  events.subscribe<prefab::Destroyed>([&](const prefab::Destroyed&) { heard.push_back(4); });
  world.destroy(world.create(Armor{3}));
  world.run_events().value();
  EXPECT_THAT(heard, ElementsAre(1, 2, 3, 4));
}

void fall(Health& health, const Armor* armor, prefab::Without<Asleep> /*awake*/,
          prefab::Singleton<const Rules> rules, prefab::DeltaTime time) {
  health.current -= static_cast<int>(time.seconds) * rules->gravity - (armor ? armor->plates : 0);
}

TEST_F(RuntimeV1, SystemsGetWhatTheirParametersAskFor) {
  const Entity knight = world.create(Health{100, 100}, Armor{1});
  const Entity squire = world.create(Health{50, 50}, Asleep{});
  world.set_parent(squire, knight).value();
  Rules& rules = world.emplace_singleton<Rules>(4);
  events.subscribe<Damage>([&](const Damage& damage) { heard.push_back(damage.amount); });

  const auto menu = [](prefab::Input<Key> keys, prefab::Singleton<Rules> own) {
    keys.consume([](const Key& key) { return key.code == 1; });
    keys.push({3});
    ++(*own).gravity;
  };
  const auto look = [&](Entity self, prefab::With<Asleep>, prefab::Join<const Health> all,
                        prefab::Hierarchy tree, prefab::Input<const Key> keys, Recorder& commands,
                        prefab::EventOutput<Damage> output) {
    EXPECT_TRUE(tree.is_alive(self));
    EXPECT_EQ(*tree.children(knight).begin(), self);
    EXPECT_EQ(all.try_get<Health>({}), nullptr);
    std::size_t visits = all.count();
    all.each([&](const Health&) { ++visits; });
    all.each_span([&](std::span<const Health> healths) { visits += healths.size(); });
    EXPECT_EQ(visits, 6U);
    keys.each([&](const Key& key) { output.raise(Damage{key.code}); });
    output.raise_next_frame(Damage{all.get<Health>(tree.parent(self)).current}, knight);
    commands.on(self).destroy();
  };
  prefab::Schedule schedule{world, prefab::ScheduleOptions{.threads = 2}};
  schedule.add("look", look, prefab::SystemOptions{.after = {"fall"}})
      .add_split("fall", fall, 64, {.phase = prefab::Phase::update})
      .add("menu", std::ref(menu), {.phase = prefab::Phase::input, .before = {"look"}});
  schedule.build().value();
  EXPECT_THAT(schedule.order().value(), ElementsAre("menu", "fall", "look"));
  EXPECT_THAT(schedule.to_graphviz().value(), testing::HasSubstr("digraph"));
  for (const int code : {1, 2}) schedule.push_input(Key{code});
  schedule.run(2).value();
  schedule.run(0).value();
  EXPECT_THAT(heard, ElementsAre(2, 3, 91));
  EXPECT_FALSE(world.is_alive(squire));

  // A test may call a system by itself.
  Health health{};
  fall(health, nullptr, {}, prefab::Singleton<const Rules>(rules), {.seconds = 1});
  EXPECT_EQ(health.current, -6);
  EXPECT_TRUE(prefab::Hierarchy(world).is_alive(knight));
}

TEST_F(RuntimeV1, ADeclarationListsWhatASystemTouches) {
  using prefab::Resource;
  using prefab::Use;
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add_split("fall", fall, 8, {.before = {"rest"}})
      .add("rest", [](Entity, prefab::Join<prefab::With<Armor>>, prefab::Input<Key>,
                      prefab::Hierarchy, prefab::EventOutput<Damage>, Recorder&) {});
  std::vector<std::pair<Resource, Use>> all;
  for (const std::string& name : schedule.order().value()) {
    const prefab::Declaration system = schedule.declaration(name).value();
    for (const prefab::Access& one : system.accesses) all.emplace_back(one.resource, one.use);
  }
  EXPECT_EQ(all, (decltype(all){{Resource::component, Use::write},
                                {Resource::component, Use::read},
                                {Resource::component, Use::without},
                                {Resource::singleton, Use::read},
                                {Resource::delta_time, Use::read},
                                {Resource::entity, Use::read},
                                {Resource::joined_component, Use::with},
                                {Resource::input, Use::write},
                                {Resource::hierarchy, Use::read},
                                {Resource::event, Use::write},
                                {Resource::recorder, Use::write}}));
  const prefab::Declaration system = schedule.declaration("fall").value();
  EXPECT_EQ(system.name, "fall");
  EXPECT_EQ(system.phase, prefab::Phase::update);
  EXPECT_THAT(system.before, ElementsAre("rest"));
  EXPECT_TRUE(system.after.empty() && system.is_per_entity && system.chunk_rows == 8);
  EXPECT_TRUE(system.accesses[1].type == "Armor" && system.accesses[1].is_optional);
}

/// Runs each job when it is waited for.
struct LateJobs final : prefab::JobSystem {
  std::size_t concurrency() const override { return 2; }
  void submit(prefab::Job job) noexcept override { queued.push_back(job); }
  void wait() noexcept override {
    for (; done < queued.size(); ++done) {
      const prefab::Job job = queued[done];
      done % 2 == 0 ? job() : job.function(job.context);
    }
  }

  std::vector<prefab::Job> queued;
  std::size_t done = 0;
};

TEST_F(RuntimeV1, AFrameOnTheGamesJobsReportsWhatWentWrong) {
  const Entity knight = world.create();
  LateJobs jobs;
  prefab::Schedule schedule{world, {.jobs = &jobs}};
  schedule.add("broken", []() -> prefab::Result<> { return prefab::Error{ErrorCode::io, "no"}; })
      .add("waits", [] {}, {.after = {"broken"}})
      .add("clumsy", [&](Recorder& commands) {
        commands.on(knight).set_parent(knight);
        commands.on(Entity{99, 1}).add(Armor{});
      });
  for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(schedule.run(0).error().code, ErrorCode::io);
  const prefab::FrameReport& report = schedule.report();
  const prefab::FrameFailure& failure = report.failures.at(0);
  EXPECT_TRUE(failure.system == "broken" && failure.error.message == "no");
  EXPECT_THAT(report.skipped_systems, ElementsAre("waits"));
  EXPECT_TRUE(report.skipped_commands == 1 && report.cycles == 1 && report.skipped_events == 0);
  EXPECT_GT(jobs.done, 0U);
}

constexpr prefab::ManagerOptions stepped{
    .frames_per_second = 60, .real_time = false, .on_controller_thread = true};

TEST_F(RuntimeV1, ManagersListenAndMirror) {
  save_knight(10);
  library.load(path).value();
  prefab::Controller controller{library, stepped};
  Manager& model = controller.add_manager("model", stepped);
  Manager& screen = controller.add_manager("screen", stepped);
  Entity knight;
  model.spawn_at_start("Knight").spawn_with([&](prefab::Prefab prefab) {
    return prefab::Result<Entity>(knight = model.world().spawn(prefab).value());
  });
  model.listen_as_input<Key>(controller);
  model.schedule().add("obey", [&](prefab::Input<const Key> keys, prefab::EventOutput<Damage> out) {
    keys.each([&](const Key& key) { out.raise(Damage{key.code}, knight); });
  });
  model.on_start([&] { model.world().add(knight, Armor{7}); });

  prefab::MirrorRule rule = screen.mirror<Health>(model, "Knight");
  rule.copy<Armor>().route<Damage>();
  prefab::RemoteEntity original;
  screen.events().subscribe<prefab::Mirrored>(
      [&](const prefab::Mirrored& mirrored) { original = mirrored.original; });
  controller.start().value();
  EXPECT_TRUE(controller.step());
  EXPECT_EQ(original, (prefab::RemoteEntity{.manager = model.id(), .entity = knight}));
  const Entity sprite = screen.mirror_of(original);
  EXPECT_EQ(screen.world().get<Armor>(sprite).plates, 7);

  const Entity halo = screen.world().create();
  std::vector<Entity> sources;
  screen.events().subscribe<Damage>([&](const Damage&, Delivery& delivery) {
    EXPECT_EQ(screen.sender(), original);
    sources.push_back(delivery.source);
  });
  screen.listen<Damage>(model);
  screen.route<Damage>(original, halo);
  screen.listen<Damage>(model, [&](const Damage& damage) { heard.push_back(damage.amount); });
  screen.listen<Damage>(original, [&](const Damage&, prefab::RemoteEntity source) {
    sources.push_back(screen.mirror_of(source));
  });
  const prefab::Listening stopped = screen.listen<Damage>(model);
  EXPECT_TRUE(screen.stop_listening(stopped));
  controller.step();
  controller.events().raise(Key{5});
  controller.step();
  EXPECT_THAT(sources, ElementsAre(sprite, Entity{}, halo, sprite));
  EXPECT_THAT(heard, ElementsAre(5));
  EXPECT_EQ(screen.sender().manager, prefab::ManagerId::none);
  screen.request_stop();
  EXPECT_FALSE(controller.step());
  controller.stop().value();
}

TEST_F(RuntimeV1, AManagerOnItsOwnThreadGetsAllItsMailAndThenShutdown) {
  using prefab::SendStatus;
  save_knight(10);
  Recorder commands{library.registry()};
  commands.on(commands.reserve()).add(Armor{});
  const prefab::Buffer buffer = std::move(commands).seal().value();

  prefab::Controller controller{library};
  controller.share_singleton(std::make_shared<Rules>(Rules{9}));
  Manager& model = controller.add_manager(
      "model", {.frames = 1, .mailbox_capacity = 2, .threads = 1, .jobs = nullptr});
  model.on_frame([&] { heard.push_back(model.world().singleton<Rules>().gravity); });
  model.events().subscribe<Key>([&](const Key& key) { heard.push_back(key.code); });
  model.events().subscribe<prefab::Shutdown>([&](const prefab::Shutdown&) { heard.push_back(0); });
  EXPECT_EQ(controller.send(model, Key{1}), SendStatus::sent);
  EXPECT_EQ(controller.send(model, buffer), SendStatus::sent);
  EXPECT_EQ(controller.send(model, Key{2}), SendStatus::full);
  controller.post(model, buffer);
  EXPECT_EQ(controller.report().waiting, 1U);
  controller.events().subscribe<prefab::Shutdown>([&](const prefab::Shutdown&) {
    EXPECT_EQ(controller.send(model, Key{3}), SendStatus::closed);
    controller.post(model, Key{4});
  });
  std::size_t loaded = 0;
  controller.load(
      path, [&](const prefab::Result<prefab::Bundle>& done) { loaded = done->prefabs().size(); },
      prefab::LoadOptions{});
  controller.run().value();

  EXPECT_THAT(heard, ElementsAre(1, 9, 0));
  EXPECT_EQ(loaded, 1U);
  EXPECT_EQ(model.name(), "model");
  EXPECT_EQ(model.world().size(), 2U);
  const prefab::ManagerReport report = model.report();
  EXPECT_TRUE(report.frames == 1 && report.undelivered == 1);
  EXPECT_EQ(report.skipped_commands + report.cycles + report.skipped_events, 0U);
}

TEST_F(RuntimeV1, AnEditReachesTrackedInstances) {
  using Reason = prefab::LeftAlone::Reason;
  save([](Recorder& commands, Entity root) {
    commands.on(root).add(Health{10, 10}).add(Asleep{});
    commands.on(commands.reserve()).name("horse").set_parent(root);
  });
  prefab::BundleFile file = prefab::BundleFile::open(library, path, prefab::LoadOptions{}).value();
  const prefab::Prefab prefab = file.bundle().prefabs()[0];
  prefab::Tracker tracker{world};
  const Entity hurt = tracker.spawn(prefab, {.parent = world.create()}).value();
  std::array<Entity, 1> forgotten;
  tracker.spawn_many(prefab, forgotten).value();
  EXPECT_TRUE(tracker.forget(forgotten[0]));
  world.get<Health>(hurt).current = 3;
  EXPECT_FALSE(file.poll().value());
  EXPECT_TRUE(tracker.update().value().empty());

  save([](Recorder& commands, Entity root) {
    commands.on(root).add(Health{20, 20}).add(Armor{});
    commands.on(commands.reserve()).name("lance").set_parent(root);
  });
  EXPECT_TRUE(file.poll().value());
  const prefab::ReloadReport report = tracker.update().value();
  EXPECT_THAT(
      (std::vector{report.instances, report.fields_set, report.components_added,
                   report.components_removed, report.entities_added, report.entities_removed}),
      testing::Each(1U));
  const prefab::LeftAlone& left = report.left_alone.at(0);
  EXPECT_TRUE(left.reason == Reason::field_changed && left.prefab == prefab && left.root == hurt);
  EXPECT_TRUE(left.path == "/" && left.subject == "Health.current");
  EXPECT_THAT(report.to_string(), testing::HasSubstr("Health.current"));
  EXPECT_THAT(
      (std::array{Reason::component_added, Reason::component_removed, Reason::entity_destroyed,
                  Reason::entity_moved, Reason::children_sorted, Reason::argument_unused,
                  Reason::argument_refused, Reason::prefab_unloaded, Reason::version_refused}),
      testing::Not(testing::Contains(left.reason)));
  EXPECT_EQ(world.parent(tracker.find(hurt, "lance").value()), hurt);
  EXPECT_EQ(world.get<Health>(forgotten[0]).max, 10);

  save_knight(30);
  file.poll().value();
  tracker.update(prefab::ReloadOptions{.overwrite = true}).value();
  EXPECT_EQ(world.get<Health>(hurt).current, 30);
}

TEST_F(RuntimeV1, AManagerFollowsReloads) {
  save_knight(10);
  prefab::BundleFile file = prefab::BundleFile::open(library, path).value();
  prefab::Controller controller{library, stepped};
  std::size_t reloaded = 0;
  prefab::Tracker& tracker = prefab::follow_reloads(
      controller.spawn_at_start("Knight"),
      [&](const prefab::ReloadReport& report) { reloaded = report.instances; },
      {.overwrite = true});
  EXPECT_EQ(&tracker, &controller.world().singleton<prefab::Tracker>());
  controller.start().value();
  save_knight(20);
  file.poll().value();
  controller.step();
  EXPECT_EQ(reloaded, 1U);
}

enum class Layer : std::uint32_t { wall = 1, goal = 2 };

/// What play2d.yaml says, with this game's layers.
prefab::Schema play2d_schema() {
  using namespace play2d;
  prefab::Schema types;
  types.flags<Layer>("Layer").value("wall", Layer::wall).value("goal", Layer::goal);
  types.enumeration<Response>("Response")
      .value("stop", Response::stop)
      .value("slide", Response::slide)
      .value("bounce", Response::bounce);
  types.structure<Box>("Box").field("size", &Box::size);
  types.structure<Circle>("Circle").field("radius", &Circle::radius);
  types.variant<Shape>("Shape").alternative("box", "Box").alternative("circle", "Circle");
  types.component<Position>("Position").field("at", &Position::at);
  types.component<Velocity>("Velocity").field("per_second", &Velocity::per_second);
  types.component<Collider>("Collider")
      .field("shape", &Collider::shape)
      .field("layer", &Collider::layer)
      .field("hits", &Collider::hits)
      .field("response", &Collider::response);
  types.component<Renderer>("Renderer")
      .field("shape", &Renderer::shape)
      .field("color", &Renderer::color)
      .field("image", &Renderer::image)
      .field("layer", &Renderer::layer)
      .field("order", &Renderer::order)
      .field("visible", &Renderer::visible);
  types.component<Camera>("Camera").field("size", &Camera::size).field("active", &Camera::active);
  types.event<Move>("Move").field("by", &Move::by).field("to", &Move::to);
  types.event<Hit>("Hit")
      .field("other", &Hit::other)
      .field("at", &Hit::at)
      .field("normal", &Hit::normal);
  types.event<Trigger>("Trigger").field("zone", &Trigger::zone).field("entered", &Trigger::entered);
  types.event<Spawn>("Spawn")
      .field("prefab", &Spawn::prefab)
      .field("offset", &Spawn::offset)
      .field("spawned", &Spawn::spawned);
  types.event<PlaySound>("PlaySound")
      .field("clip", &PlaySound::clip)
      .field("volume", &PlaySound::volume);
  return types;
}

TEST(Play2dV1, ABallIsSpawnedMovedBouncedAndDrawn) {
  using namespace play2d;
  prefab::Library library{bind_types(play2d_schema())};
  Recorder commands{library.registry()};
  commands.on(commands.reserve())
      .add(Velocity{.per_second = {16, 0}})
      .add(Collider{.shape = Circle{.radius = 1},
                    .hits = static_cast<Layer>(3),
                    .response = Response::bounce})
      .add(Renderer{.shape = Box{.size = {2, 2}}, .layer = 1})
      .raise(PlaySound{.clip = library.registry().asset("serve"), .volume = 0.5F});
  const prefab::Prefab prefab =
      library.add("Ball", std::move(commands).seal().value()).value().prefabs()[0];

  prefab::World world{library};
  std::vector<ErrorCode> errors;
  const auto on_error = [&](const prefab::Error& error) { errors.push_back(error.code); };
  install(world, Options{.triggers = Layer::goal, .on_error = on_error}).value();
  const auto line_at = [&](float x, Layers layer) {
    return world.create(Position{.at = {x, 0}}, Collider{.shape = Box{{2, 8}}, .layer = layer});
  };
  const Entity goal = line_at(6, Layer::goal);
  const Entity wall = line_at(12, Layer::wall);
  refresh(world, wall);
  EXPECT_TRUE(Layers(Layer::goal).bits == 2 && Layers() != Layers(Layer::goal));

  Spawn spawn;
  PlaySound sound;
  Move move;
  Hit hit;
  Trigger trigger;
  const auto keep = [&]<class Event>(Event& last) {
    world.events().subscribe<Event>([&last](const Event& event) { last = event; });
  };
  keep(spawn), keep(sound), keep(move), keep(hit), keep(trigger);
  world.events().raise(Spawn{.prefab = prefab, .offset = {2, 0}});
  world.events().raise(Move{.by = {1, 0}});
  world.run_events().value();
  const Entity ball = spawn.spawned;
  EXPECT_EQ(world_position(world, ball), (Vec2{2, 0}));
  EXPECT_TRUE(sound.clip.view() == "serve" && sound.volume == 0.5F);
  EXPECT_THAT(errors, ElementsAre(ErrorCode::invalid_argument));

  const Entity camera = world.create(Camera{.size = {40, 30}, .active = true}, Position{{1, 0}});
  const DrawList& list = world.emplace_singleton<DrawList>();
  Vec2 seen;
  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add_split("move", move_by_velocity, 64)
      .add("collect", collect_draw_list)
      .add("watch", [&](prefab::Hierarchy tree, prefab::Join<const Position> positions) {
        seen = world_position(tree, positions, ball);
      });
  schedule.run(0.75F).value();
  EXPECT_EQ(seen, (Vec2{2, 0}));
  EXPECT_NEAR(move.to.x, 6, 0.001);
  EXPECT_NEAR(hit.at.x, 10, 0.001);
  EXPECT_TRUE(hit.other == wall && hit.normal == (Vec2{-1, 0}));
  EXPECT_TRUE(trigger.zone == goal && trigger.entered);
  EXPECT_TRUE(list.camera == camera && list.view == (Vec2{40, 30}));
  const DrawItem& item = list.items.at(0);
  EXPECT_TRUE(item.entity == ball && item.at == (Vec2{1, 0}));
  EXPECT_TRUE(item.renderer.shape.which == Shape::Case::box && item.renderer.shape.box.size.x == 2);
  const Shape& round = world.get<Collider>(ball).shape;
  EXPECT_TRUE(round.which == Shape::Case::circle && round.circle.radius == 1);
  EXPECT_EQ(Shape().which, Shape::Case::null);
}

}  // namespace
}  // namespace runtime_v1
