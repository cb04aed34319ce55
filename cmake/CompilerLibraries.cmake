# The compiler's C libraries that come with no CMake package. For the build and the package alike.

# Makes prefab::<name> if the library and its header are found.
function(_prefab_find_library name header)
  if(TARGET prefab::${name})
    return()
  endif()
  find_path(PREFAB_${name}_INCLUDE_DIR ${header})
  find_library(PREFAB_${name}_LIBRARY NAMES ${name} ${name}_static)
  if(PREFAB_${name}_INCLUDE_DIR AND PREFAB_${name}_LIBRARY)
    add_library(prefab::${name} INTERFACE IMPORTED)
    target_include_directories(prefab::${name} INTERFACE "${PREFAB_${name}_INCLUDE_DIR}")
    target_link_libraries(prefab::${name} INTERFACE "${PREFAB_${name}_LIBRARY}")
  endif()
endfunction()

_prefab_find_library(utf8proc utf8proc.h)
_prefab_find_library(csv csv.h)
