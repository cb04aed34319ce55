# The two promises of docs/compatibility.md. Nothing in a release's folder is ever changed, so what
# may have to change, such as warnings and the list of tests, is here.
add_subdirectory(v2)
prefab_script_test(compat.reader compat reader/reader_test.py)
set(programs compat_v2_runtime)
if(PREFAB_BUILD_COMPILER)
  add_subdirectory(v1)
  list(APPEND programs compat_v1 compat_v2)
  prefab_script_test(compat.bundles compat bundles_test.py "${prefabc_program}")
  foreach(script v1/command_line v2/command_line)
    prefab_script_test(compat.${script} compat ${script}_test.py "${prefabc_program}")
  endforeach()
endif()

foreach(program IN LISTS programs)
  prefab_add_tests(${program})
  if(NOT MSVC)
    # A game that builds with -Wextra may leave members of an option struct out.
    target_compile_options(${program}_test PRIVATE -Wmissing-field-initializers)
  endif()
endforeach()
