# Finds the dependencies. Where an enclosing project has a target for one already, that is used.

include("${CMAKE_CURRENT_LIST_DIR}/DependencyNames.cmake")

# Finds <package>, unless one of the targets that follow exists.
macro(prefab_find package)
  _prefab_first_target(prefab_known ${ARGN})
  if(NOT prefab_known)
    find_package(${package} REQUIRED)
  endif()
endmacro()

prefab_find(Threads Threads::Threads)
prefab_find(fmt fmt::fmt)
prefab_find(cereal cereal::cereal)
prefab_find(zstd ${_prefab_zstd_targets})

# xxHash and utfcpp are compiled into the files that use them, so only their headers are needed.
if(TARGET xxHash::xxhash AND NOT PREFAB_XXHASH_INCLUDE_DIR)
  set(PREFAB_XXHASH_INCLUDE_DIR "$<TARGET_PROPERTY:xxHash::xxhash,INTERFACE_INCLUDE_DIRECTORIES>")
else()
  find_path(PREFAB_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
endif()
find_path(PREFAB_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

if(PREFAB_BUILD_COMPILER)
  prefab_find(yaml-cpp ${_prefab_yaml_targets})
  prefab_find(nlohmann_json nlohmann_json::nlohmann_json)
  prefab_find(CLI11 CLI11::CLI11)
  prefab_find(FastFloat FastFloat::fast_float)
  include("${CMAKE_CURRENT_LIST_DIR}/CompilerLibraries.cmake")
  if(NOT TARGET prefab::utf8proc OR NOT TARGET prefab::csv)
    message(FATAL_ERROR "The compiler needs utf8proc and libcsv.")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT TARGET EnTT::EnTT)
  find_package(EnTT 3.16 QUIET)
endif()

_prefab_name_dependencies()
