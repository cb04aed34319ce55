# Runs at install time, so that it follows the #include lines as they are then.

cmake_policy(VERSION 3.22)

# Installs the public headers under <root>, and of those in detail/ only what they include.
function(prefab_install_headers root destination)
  if(NOT IS_ABSOLUTE "${destination}")
    set(destination "${CMAKE_INSTALL_PREFIX}/${destination}")
  endif()
  string(REGEX REPLACE "[][*?]" "[\\0]" folder "${root}")
  file(GLOB waiting RELATIVE "${root}" "${folder}/prefab/*.hpp" "${folder}/prefab/*/*.hpp")
  list(APPEND waiting prefab/schema/detail/schema_tables.hpp) # Generated headers include it.
  set(installed "")
  while(waiting)
    list(POP_FRONT waiting header)
    if(NOT header IN_LIST installed)
      list(APPEND installed "${header}")
      cmake_path(GET header PARENT_PATH module)
      file(INSTALL "${root}/${header}" DESTINATION "${destination}/${module}")
      file(STRINGS "${root}/${header}" included REGEX "^#include <prefab/[^>]*>")
      string(REGEX MATCHALL "prefab/[a-z0-9_/]*\\.hpp" included "${included}")
      list(APPEND waiting ${included})
    endif()
  endwhile()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
