#include <prefab/reload/follow.hpp>

#include <prefab/manager/controller.hpp>

#include "reloading.hpp"

namespace prefab::specimen {
namespace {

using FollowingReloads = Reloading;

TEST_F(FollowingReloads, AManagersFirstInstancesAndItsMirrorsFollowAnEdit) {
  edit(with(Health{.current = 1}));
  Controller controller{library};
  const ManagerOptions options{
      .frames_per_second = 60, .real_time = false, .on_controller_thread = true};
  Manager& model = controller.add_manager("model", options).spawn_at_start("Thing");
  Manager& view = controller.add_manager("view", options);
  view.mirror<Health>(model, "Thing");
  std::size_t reloaded = 0;
  follow_reloads(model);
  follow_reloads(view, [&](const ReloadReport& report) { reloaded += report.instances; });

  controller.start().value();
  for (int frame = 0; frame < 2; ++frame) controller.step();
  edit(with(Health{.current = 2}));
  for (int frame = 0; frame < 2; ++frame) controller.step();
  controller.stop().value();

  std::vector<int> values;
  for (Manager* manager : {&model, &view}) {
    manager->world().query<const Health>().each(
        [&](const Health& health) { values.push_back(health.current); });
  }
  EXPECT_THAT(values, ElementsAre(2, 2));
  EXPECT_EQ(reloaded, 1U);
}

}  // namespace
}  // namespace prefab::specimen
