#include <gmock/gmock.h>

#include <optional>

#include <prefab/manager/controller.hpp>

#include "managers_components.hpp"

namespace manual::managers {

struct Steer {
  float direction = 0;
};
struct Bounced {};
struct Rules {};

void poll_keys(prefab::EventOutput<Steer> events) { events.raise(Steer{5}); }

void obey(prefab::Entity ball, game::Transform& transform, prefab::Input<const Steer> keys,
          prefab::EventOutput<Bounced> events) {
  keys.each([&](const Steer& steer) {
    transform.position.x = steer.direction;
    events.raise(Bounced{}, ball);
  });
}

struct ManagersPage : testing::Test {
  ManagersPage() { library.load(MANAGERS_BUNDLE).value(); }
  prefab::Library library{game::schema()};
};

TEST_F(ManagersPage, AKeyReachesTheModelAndItsOutcomeReachesTheSprite) {
  prefab::Controller controller{library, {.frames_per_second = 120}};
  controller.schedule().add("keys", poll_keys);  // raises Steer events

  prefab::Manager& model = controller.add_manager("model", {.frames_per_second = 60});
  model.spawn_at_start("Court").listen_as_input<Steer>(controller);
  model.schedule().add("obey", obey);  // raises Bounced events

  prefab::Manager& screen =
      controller.add_manager("screen", {.frames_per_second = 60, .on_controller_thread = true});
  screen.mirror<game::Ball>(model, "BallSprite").copy<game::Transform>().route<Bounced>();

  std::optional<prefab::Vec2> seen;
  screen.events().subscribe<Bounced>([&](const Bounced&, prefab::Delivery& delivery) {
    EXPECT_TRUE(screen.world().has<game::Sprite>(delivery.source));
    seen = screen.world().get<game::Transform>(delivery.source).position;
    screen.request_stop();
  });

  controller.run().value();  // until some manager calls request_stop()
  EXPECT_EQ(seen, (prefab::Vec2{5, 2}));
}

TEST_F(ManagersPage, AFailureNamesTheManagerAndTheSystem) {
  prefab::Controller controller{library};
  controller.add_manager("model").schedule().add("serve", [](prefab::Singleton<Rules>) {});
  EXPECT_THAT(controller.run().error().message,
              testing::AllOf(testing::StartsWith("the manager 'model' failed: the system 'serve' "
                                                 "failed: the world has no singleton "),
                             testing::EndsWith("Rules")));
}

TEST_F(ManagersPage, AMirrorWhosePrefabIsGoneFailsItsManager) {
  prefab::Recorder commands{library.registry()};
  commands.reserve();
  const prefab::Bundle brief = library.add("Brief", std::move(commands).seal().value()).value();
  prefab::Controller controller{library};
  controller.add_manager("screen").mirror<game::Ball>(controller, "Brief");
  controller.start().value();
  library.unload(brief).value();
  controller.world().create(game::Ball{});
  EXPECT_THAT(controller.run().error().message, testing::HasSubstr("'screen' failed"));
}

}  // namespace manual::managers
