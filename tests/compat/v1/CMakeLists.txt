# A game's build, written against the first release. Never edit it.
add_executable(compat_v1_test core_api_test.cpp runtime_api_test.cpp)
target_link_libraries(compat_v1_test PRIVATE
  prefab::core prefab::runtime prefab::play2d prefab::compiler GTest::gmock GTest::gtest_main)
target_compile_definitions(compat_v1_test PRIVATE V1_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
prefab_bake(compat_v1_test SCHEMAS schemas PREFABS prefabs HEADER v1_types.hpp NAMESPACE v1
  BUNDLE fresh.pfb BUNDLE_MACRO FRESH_BUNDLE OPTIONS --level 1)
prefab_bake(compat_v1_test SCHEMAS "${prefab_SAMPLE_DIR}/schemas"
  PREFABS "${prefab_SAMPLE_DIR}/prefabs" NO_HEADER)

if(TARGET EnTT::EnTT)
  target_sources(compat_v1_test PRIVATE entt_api_test.cpp)
  target_link_libraries(compat_v1_test PRIVATE prefab::entt)
endif()
