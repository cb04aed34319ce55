# The two promises of docs/compatibility.md. Nothing in a release's folder is ever changed, so what
# may have to change, such as warnings and the list of tests, is here.
add_subdirectory(v1)
prefab_add_tests(compat_v1)
if(NOT MSVC)
  # A game that builds with -Wextra may leave members of an option struct out.
  target_compile_options(compat_v1_test PRIVATE -Wmissing-field-initializers)
endif()

if(UNIX)
  foreach(script bundles_test v1/command_line_test)
    string(REGEX REPLACE "_test$" "" name "${script}")
    add_test(NAME compat.${name} COMMAND "${PREFAB_PYTHON}" -B
      "${CMAKE_CURRENT_SOURCE_DIR}/${script}.py" $<TARGET_FILE:prefabc>)
    set_tests_properties(compat.${name} PROPERTIES LABELS compat)
  endforeach()
endif()
