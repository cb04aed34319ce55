find_package(benchmark REQUIRED)
find_package(EnTT 3.16 QUIET)
if(NOT EnTT_FOUND)
  message(FATAL_ERROR "prefab_bench needs EnTT 3.16. `tools/dev bench` fetches it, or add the "
    "folder that it is installed in to CMAKE_PREFIX_PATH.")
endif()

set(header "${CMAKE_CURRENT_BINARY_DIR}/bench_components.hpp")
add_custom_command(OUTPUT "${header}"
  COMMAND prefabc generate "${CMAKE_CURRENT_SOURCE_DIR}/game.yaml" --namespace bench -o "${header}"
  DEPENDS prefabc game.yaml VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(prefab_bench ${sources} "${header}" "${PROJECT_SOURCE_DIR}/tests/memory/allocator.cpp")
prefab_own_target(prefab_bench)
target_include_directories(prefab_bench PRIVATE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(prefab_bench PRIVATE PREFAB_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(prefab_bench PRIVATE
  prefab::compiler prefab::entt prefab::play2d fmt::fmt benchmark::benchmark)
prefab_bake(prefab_bench HEADER play2d_types.hpp NAMESPACE crowd
  SCHEMAS "${prefab_PLAY2D_SCHEMA}" "${PROJECT_SOURCE_DIR}/tests/play2d/layers.yaml")
# In one translation unit the compiler would run out of its budget for inlining, on both sides.
set_target_properties(prefab_bench PROPERTIES UNITY_BUILD OFF)

add_executable(yaml_baseline baseline/read_yaml.cpp)
prefab_own_target(yaml_baseline)
target_link_libraries(yaml_baseline PRIVATE prefab::yaml)

add_executable(debug_iteration baseline/debug_iteration.cpp)
prefab_own_target(debug_iteration)
target_compile_options(debug_iteration PRIVATE -O0 -UNDEBUG)
target_link_libraries(debug_iteration PRIVATE prefab::runtime)

set(PREFAB_BENCH_PROJECT "${PROJECT_SOURCE_DIR}" CACHE PATH
  "A project with a schemas/ folder, to build cold_start for")
add_executable(cold_start baseline/cold_start.cpp)
prefab_own_target(cold_start)
target_link_libraries(cold_start PRIVATE prefab::runtime)
prefab_bake(cold_start HEADER project_types.hpp NAMESPACE project
  SCHEMAS "${PREFAB_BENCH_PROJECT}/schemas")
