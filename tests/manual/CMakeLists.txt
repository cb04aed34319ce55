# The manual's snippets. <page>_test.cpp runs those of docs/<page>.md, with _ for each -.
#
#   YAML            header                 namespace             bundle
#   the sample      game_components.hpp    game                  GAME_BUNDLE
#   <page>/*.yaml   <page>_components.hpp  manual::<page>::game  <PAGE>_BUNDLE
#
# So within `namespace manual::<page>`, `game::` is the page's own types if it has any, and
# otherwise the sample's.

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
set(libraries prefab::compiler prefab::play2d glm::glm)
if(TARGET EnTT::EnTT)
  list(APPEND libraries prefab::entt)
else()
  list(FILTER sources EXCLUDE REGEX "/entt_test\\.cpp$")
endif()
prefab_test_program(manual "${sources}" ${libraries})
prefab_bake(manual_test BUNDLE_MACRO GAME_BUNDLE
  SCHEMAS "${prefab_SAMPLE_DIR}/schemas" PREFABS "${prefab_SAMPLE_DIR}/prefabs")

file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.yaml)
list(TRANSFORM pages REPLACE "/.*" "")
list(REMOVE_DUPLICATES pages)
foreach(folder IN LISTS pages)
  string(MAKE_C_IDENTIFIER "${folder}" page)
  string(TOUPPER "${page}_BUNDLE" macro)
  set(schemas "${folder}")
  if(page STREQUAL "play2d")
    list(APPEND schemas "${prefab_PLAY2D_SCHEMA}")
  endif()
  prefab_bake(manual_test SCHEMAS ${schemas} PREFABS "${folder}" HEADER ${page}_components.hpp
    NAMESPACE manual::${page}::game BUNDLE ${page}.pfb BUNDLE_MACRO ${macro})
endforeach()

if(UNIX)
  foreach(script snippets links)
    add_test(NAME manual.${script}
      COMMAND "${PREFAB_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py")
    set_tests_properties(manual.${script} PROPERTIES LABELS manual)
  endforeach()
endif()

if(UNIX AND PREFAB_INSTALL)
  add_test(NAME manual.walkthrough COMMAND "${PREFAB_PYTHON}" -B
    "${CMAKE_CURRENT_SOURCE_DIR}/walkthrough_test.py" "${PROJECT_BINARY_DIR}" "${CMAKE_COMMAND}")
  set_tests_properties(manual.walkthrough PROPERTIES LABELS manual
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()
