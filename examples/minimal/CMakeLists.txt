# A whole game project. Copy this folder anywhere, and configure it with one of:
#   -DCMAKE_PREFIX_PATH=<an installed or unpacked prefab>
#   -DPREFAB_GIT_URL=<prefab's repository> [-DPREFAB_GIT_TAG=<a tag or commit>]
cmake_minimum_required(VERSION 3.22)
project(minimal LANGUAGES CXX)

set(PREFAB_GIT_URL "" CACHE STRING "Fetch prefab from here instead of finding it")
set(PREFAB_GIT_TAG HEAD CACHE STRING "The revision to fetch")

if(TARGET prefab::runtime)
  # This is prefab's own build.
elseif(PREFAB_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(prefab GIT_REPOSITORY "${PREFAB_GIT_URL}" GIT_TAG "${PREFAB_GIT_TAG}")
  FetchContent_MakeAvailable(prefab)
else()
  find_package(prefab REQUIRED)
endif()

# To edit the sample, copy its schemas/ and prefabs/ beside this file and run CMake again.
set(data "${prefab_SAMPLE_DIR}")
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/schemas")
  set(data "${CMAKE_CURRENT_SOURCE_DIR}")
endif()

add_executable(minimal main.cpp)
target_link_libraries(minimal PRIVATE prefab::runtime)
prefab_bake(minimal SCHEMAS "${data}/schemas" PREFABS "${data}/prefabs" BUNDLE_MACRO GAME_BUNDLE)
