# Finds the dependencies. Where an enclosing project has a target for one already, that is used.

macro(prefab_find package target)
  if(NOT TARGET ${target})
    find_package(${package} REQUIRED)
  endif()
endmacro()

prefab_find(Threads Threads::Threads)
prefab_find(fmt fmt::fmt)
prefab_find(cereal cereal::cereal)
prefab_find(zstd zstd::libzstd)

# xxHash is compiled into the files that use it, so only its header is needed.
find_path(PREFAB_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(PREFAB_BUILD_COMPILER)
  prefab_find(yaml-cpp yaml-cpp)
  prefab_find(nlohmann_json nlohmann_json::nlohmann_json)
  prefab_find(CLI11 CLI11::CLI11)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_package(EnTT 3.16 QUIET)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/DependencyNames.cmake")
