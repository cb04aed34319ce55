# The targets of zstd and yaml-cpp differ between packagings, and a game may have another packaging
# than the one that prefab was built with. So prefab's libraries link to names of their own.

# Makes prefab::<name> stand for the first of the targets that follow to exist.
function(_prefab_name_dependency name)
  foreach(candidate IN LISTS ARGN)
    if(TARGET ${candidate} AND NOT TARGET prefab::${name})
      add_library(prefab::${name} INTERFACE IMPORTED)
      target_link_libraries(prefab::${name} INTERFACE ${candidate})
    endif()
  endforeach()
endfunction()

_prefab_name_dependency(zstd zstd::libzstd zstd::libzstd_shared zstd::libzstd_static)
_prefab_name_dependency(yaml yaml-cpp::yaml-cpp yaml-cpp)
