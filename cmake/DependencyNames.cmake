# The targets of zstd and yaml-cpp differ between packagings, and a game may have another packaging
# than the one that prefab was built with. So prefab's libraries link to names of their own.

# The last three are what zstd's sources make, under add_subdirectory.
set(_prefab_zstd_targets zstd::libzstd zstd::libzstd_shared zstd::libzstd_static
  libzstd libzstd_static libzstd_shared)
set(_prefab_yaml_targets yaml-cpp::yaml-cpp yaml-cpp)

# Sets <result> to the first of the targets that follow to exist, or to nothing.
function(_prefab_first_target result)
  set(${result} "" PARENT_SCOPE)
  foreach(candidate IN LISTS ARGN)
    if(TARGET ${candidate})
      set(${result} ${candidate} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Makes prefab::zstd and prefab::yaml stand for the targets that there are.
function(_prefab_name_dependencies)
  foreach(name zstd yaml)
    _prefab_first_target(found ${_prefab_${name}_targets})
    if(NOT found OR TARGET prefab::${name})
      continue()
    endif()
    add_library(prefab::${name} INTERFACE IMPORTED)
    target_link_libraries(prefab::${name} INTERFACE ${found})
    get_target_property(made_in ${found} SOURCE_DIR)
    if(name STREQUAL "zstd" AND EXISTS "${made_in}/../../../lib/zstd.h")
      # In its older releases, those targets do not say where the header is.
      target_include_directories(prefab::zstd INTERFACE "${made_in}/../../../lib")
    endif()
  endforeach()
endfunction()
