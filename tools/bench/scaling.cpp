// How the costs of the world, of events and of managers grow.
#include <optional>
#include <string>
#include <utility>

#include <prefab/manager/controller.hpp>
#include <prefab_side.hpp>
#include <scaling.hpp>

namespace bench {
namespace {

using prefab::Entity;

void unsubscribing(benchmark::State& state) {
  PrefabSide side;
  prefab::Events& events = side.world.events();
  std::vector<prefab::Subscription> subscriptions(size_of(state));
  std::size_t ended = 0;
  const auto subscribe = [&] {
    ended = 0;
    for (prefab::Subscription& each : subscriptions)
      each = events.subscribe<Hit>([](const Hit&) {});
  };
  const auto work = [&] {
    for (const prefab::Subscription each : subscriptions) ended += events.unsubscribe(each) ? 1 : 0;
  };
  measure(state, subscriptions.size(), subscribe, work, [&] { return ended == size_of(state); });
}
SCALING(unsubscribing, 100'000);

/// The size is the number of frames in which 2,000 mirrored entities change while the screen is
/// stalled. The time is that of the frames and of the screen's catching up.
void slow_screen(benchmark::State& state) {
  PrefabSide side;
  bool is_newest = false;
  const auto work = [&] {
    prefab::Controller controller{side.library};
    prefab::Manager& model = controller.add_manager(
        "model", {.frames_per_second = 60, .real_time = false, .on_controller_thread = true});
    prefab::Manager& screen = controller.add_manager(
        "screen", {.frames_per_second = 0.001, .on_controller_thread = true});
    screen.mirror<Enemy>(model, "Bullet").copy<Health>();
    Entity last;
    for (int count = 0; count < 2'000; ++count) last = model.world().create(Enemy{}, Health{0, 0});
    model.schedule().add("heal", [](Health& health) { ++health.current; });
    controller.start().value();
    while (model.report().frames < size_of(state)) controller.step();
    is_newest = model.report().waiting == 0;
    controller.stop().value();
    const Health& shown = screen.world().get<Health>(screen.mirror_of({model.id(), last}));
    is_newest = is_newest && shown.current == state.range(0);
  };
  measure(state, size_of(state), [] {}, work, [&] { return is_newest; });
}
SCALING(slow_screen, 30);

/// A chain grows at its far end, two links at a time, and then each link is made once more.
void parent_chain(benchmark::State& state) {
  PrefabSide side;
  std::vector<Entity> chain(size_of(state));
  const auto make_pairs = [&] {
    side.destroy(chain);
    side.world.spawn_many(side.bullet, chain).value();
    for (std::size_t index = 1; index < chain.size(); index += 2)
      side.world.set_parent(chain[index], chain[index - 1]).value();
  };
  const auto work = [&] {
    for (const std::size_t step : {2, 1}) {
      for (std::size_t index = step; index < chain.size(); index += step)
        side.world.set_parent(chain[index], chain[index - 1]).value();
    }
  };
  measure(state, chain.size(), make_pairs, work,
          [&] { return !side.world.set_parent(chain.front(), chain.back()); });
}
SCALING(parent_chain, 50'000);

template <int Number>
struct Mark {};

/// In a new world, every entity gains one of 20 tags after another. Then all are destroyed.
template <int... Number>
void gain_tags(benchmark::State& state, std::integer_sequence<int, Number...> /*tags*/) {
  prefab::Schema types = schema();
  (types.component<Mark<Number>>("Mark" + std::to_string(Number)), ...);
  const prefab::Library library(types);
  std::optional<prefab::World> world;
  std::vector<Entity> crowd(size_of(state));
  double before = 0;
  const auto note = [&](const char* name) {
    state.counters[name] = (resident_bytes() - before) / 1e6;
  };
  const auto fill = [&] {
    world.reset();
    before = resident_bytes();
    world.emplace(library);
    for (Entity& one : crowd) one = world->create(Transform{}, Velocity{}, Health{});
    note("MB_at_first");
  };
  const auto gain = [&](auto tag) {
    for (const Entity one : crowd) world->add(one, tag);
  };
  measure(
      state, crowd.size(), fill, [&] { (gain(Mark<Number>{}), ...); },
      [&] { return world->query<prefab::With<Mark<Number>>...>().count() == crowd.size(); });
  note("MB_with_tags");
  for (const Entity one : crowd) world->destroy(one);
  world->shrink_to_fit();
  note("MB_when_shrunk");
}
void tags_in_turn(benchmark::State& state) {
  gain_tags(state, std::make_integer_sequence<int, 20>());
}
SCALING(tags_in_turn, 50'000);

}  // namespace
}  // namespace bench
