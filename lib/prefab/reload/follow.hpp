#pragma once

#include <functional>

#include <prefab/reload/tracker.hpp>

namespace prefab {

class Manager;

/// Before the controller starts: makes what `manager` spawns at its start, and its mirrors, follow
/// edits to their prefabs. They are updated ahead of each of its frames, so a blocking manager
/// catches up with its next mail. `on_report` runs on its thread when there is something to tell.
///
/// The tracker is a singleton of the manager's world, and takes over `Manager::spawn_with`. Spawn
/// through it to track more.
Tracker& follow_reloads(Manager& manager, std::function<void(const ReloadReport&)> on_report = {},
                        const ReloadOptions& options = {});

}  // namespace prefab
