# The `fuzz` preset builds the libraries with the sanitizers and coverage that these need.

function(prefab_fuzzer name library)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  prefab_own_target(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

prefab_fuzzer(bundle prefab::runtime)
prefab_fuzzer(formula prefab::compiler)
prefab_fuzzer(save prefab::runtime)
prefab_fuzzer(yaml prefab::compiler)
