# A game's build, written against release 1.1. Never edit it.

# This one needs neither prefabc nor the compiler, so it builds wherever a game runs.
add_executable(compat_v2_runtime_test files_test.cpp runtime_api_test.cpp)
target_link_libraries(compat_v2_runtime_test PRIVATE prefab::runtime GTest::gmock GTest::gtest_main)
target_compile_definitions(compat_v2_runtime_test PRIVATE V2_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET EnTT::EnTT)
  target_sources(compat_v2_runtime_test PRIVATE entt_api_test.cpp)
  target_link_libraries(compat_v2_runtime_test PRIVATE prefab::entt)
endif()

if(NOT TARGET prefab::compiler)
  return()
endif()
add_executable(compat_v2_test baking_api_test.cpp play2d_api_test.cpp)
target_link_libraries(compat_v2_test PRIVATE
  prefab::compiler prefab::play2d GTest::gmock GTest::gtest_main)
target_compile_definitions(compat_v2_test PRIVATE V2_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
prefab_bake(compat_v2_test PROJECT game/prefab.project HEADER v2_types.hpp NAMESPACE v2
  BUNDLE game.pfb BUNDLE_MACRO FRESH_GAME KEEP_SOURCES)
prefab_bake(compat_v2_test NO_HEADER BASES game.pfb PREFABS mod BUNDLE mod.pfb
  BUNDLE_MACRO FRESH_MOD)
prefab_bake(compat_v2_test SCHEMAS patched HEADER patched_types.hpp NAMESPACE patched)
prefab_bake(compat_v2_test SCHEMAS "${prefab_PLAY2D_SCHEMA}" zones HEADER zones_types.hpp
  NAMESPACE zones)
