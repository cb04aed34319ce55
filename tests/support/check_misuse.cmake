# Compiles SOURCE once, and fails unless each of its `// expect:` sentences is in an error.
if(COMPILER_ID MATCHES "Clang")
  set(all_errors -ferror-limit=0)
endif()
execute_process(
  COMMAND "${COMPILER}" -std=c++20 -fsyntax-only ${all_errors} "-I${INCLUDE}" "${SOURCE}"
  OUTPUT_QUIET ERROR_VARIABLE printed)
file(STRINGS "${SOURCE}" expectations REGEX "^ *// expect: ")
if(NOT expectations)
  message(FATAL_ERROR "${SOURCE} expects nothing")
endif()
foreach(expectation IN LISTS expectations)
  string(REGEX REPLACE "^ *// expect: " "" sentence "${expectation}")
  if(NOT printed MATCHES "static.assert[^\n]*${sentence}")
    message(SEND_ERROR "The compiler did not say: ${sentence}")
  endif()
endforeach()
