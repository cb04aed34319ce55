# The two promises of docs/compatibility.md. Nothing in a release's folder is ever changed, so what
# may have to change, such as warnings and the list of tests, is here.
if(PREFAB_BUILD_COMPILER)
  add_subdirectory(v1)
  prefab_add_tests(compat_v1)
  if(NOT MSVC)
    # A game that builds with -Wextra may leave members of an option struct out.
    target_compile_options(compat_v1_test PRIVATE -Wmissing-field-initializers)
  endif()
  prefab_script_test(compat.bundles compat bundles_test.py "${prefabc_program}")
  prefab_script_test(compat.v1/command_line compat v1/command_line_test.py "${prefabc_program}")
endif()
