# What holds another platform to this machine. `tools/dev platform` sets PREFAB_HOST_BUILD to the
# folder of a build for this machine.

add_executable(probe probe.cpp)
prefab_own_target(probe)
target_link_libraries(probe PRIVATE prefab::runtime)
prefab_bake(probe SCHEMAS probe.yaml PREFABS probe.yaml HEADER probe_types.hpp NAMESPACE probe)

add_custom_target(compared_programs)
foreach(program probe pong prefabc)
  if(TARGET ${program})
    add_dependencies(compared_programs ${program})
  endif()
endforeach()

if(PREFAB_HOST_BUILD)
  prefab_runnable(probe_program probe)
  prefab_runnable(pong_program pong)
  prefab_script_test(same_as_host platforms same_as_host_test.py
    "${PREFAB_HOST_BUILD}" "${probe_program}" "${pong_program}" ${prefabc_program})
endif()

if(WIN32 AND CMAKE_CROSSCOMPILING_EMULATOR AND PREFAB_BUILD_COMPILER)
  add_executable(git git_for_wine.cpp)
  prefab_own_target(git)
  target_include_directories(git PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(git PRIVATE prefab::core)
  prefab_script_test(windows platforms windows_test.py "${prefabc_program}")
endif()
