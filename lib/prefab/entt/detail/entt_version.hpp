// Stops a build against an EnTT that is too old, before its templates bury the cause.
#pragma once

#include <entt/entity/entity.hpp>

#if !defined(ENTT_VERSION_MAJOR) || ENTT_VERSION_MAJOR * 100 + ENTT_VERSION_MINOR < 315
#error "prefab::entt needs EnTT 3.15 or later"
// Compilers go on after #error, but not after a missing file.
#include <needs EnTT 3.15 or later>
#endif
