cmake_minimum_required(VERSION 3.22)
project(prefab VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "YAML prefabs, baked into command buffers and spawned into an ECS")

option(PREFAB_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PREFAB_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(PREFAB_BUILD_BENCH "Build prefab_bench (needs EnTT and Google Benchmark)" OFF)
option(PREFAB_WERROR "Treat warnings in prefab's own code as errors" OFF)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

if(PREFAB_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(lib)
add_subdirectory(tools/prefabc)
if(PREFAB_BUILD_TESTS)
  add_subdirectory(tests)
endif()
