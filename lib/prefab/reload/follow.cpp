#include <prefab/reload/follow.hpp>

#include <utility>

#include <prefab/manager/manager.hpp>

namespace prefab {

Tracker& follow_reloads(Manager& manager, std::function<void(const ReloadReport&)> on_report,
                        const ReloadOptions& options) {
  const auto tracker = std::make_shared<Tracker>(manager.world());
  manager.spawn_with([tracker](Prefab prefab) { return tracker->spawn(prefab); });
  manager.on_frame([tracker, tell = std::move(on_report), options] {
    const ReloadReport report = tracker->update(options).value();
    if (tell && !report.empty()) tell(report);
  });
  manager.world().share_singleton(tracker);
  return *tracker;
}

}  // namespace prefab
