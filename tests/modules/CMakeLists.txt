# Programs whose parts are compiled apart: with other flags, or as shared libraries.

prefab_test_program(modules identity_test.cpp prefab::runtime)
set_target_properties(modules_test PROPERTIES UNITY_BUILD OFF)

function(add_elsewhere name)
  add_library(elsewhere_${name} OBJECT elsewhere.cpp)
  prefab_own_target(elsewhere_${name})
  target_include_directories(elsewhere_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(elsewhere_${name} PRIVATE ELSEWHERE=${name})
  target_compile_options(elsewhere_${name} PRIVATE ${ARGN})
  target_link_libraries(elsewhere_${name} PRIVATE prefab::runtime)
  target_link_libraries(modules_test PRIVATE elsewhere_${name})
endfunction()

add_elsewhere(optimized -O1)
add_elsewhere(without_rtti -O0 -fno-rtti -fno-sanitize=vptr)
add_elsewhere(without_rtti_or_exceptions -O0 -fno-rtti -fno-exceptions -fno-sanitize=vptr)
