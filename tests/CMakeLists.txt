prefab_find(GTest GTest::gmock)
include(GoogleTest)

# Adds the tests of the program <name>_test, with the CTest label <name>. The libraries to link
# follow.
function(prefab_add_tests name)
  prefab_own_target(${name}_test)
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name}_test PRIVATE PREFAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(NOT MSVC)
    # Optimizing the tests' own code doubles their build time and finds nothing.
    target_compile_options(${name}_test PRIVATE -O0)
  endif()
  if(EMSCRIPTEN)
    # It cannot start the process that would die.
    target_compile_definitions(${name}_test PRIVATE EXPECT_DEATH=EXPECT_DEATH_IF_SUPPORTED)
  endif()
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    # An emulator takes longer to start than most tests take to run.
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS ${name})
  else()
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
  endif()
endfunction()

function(prefab_test_program name sources)
  add_executable(${name}_test ${sources})
  prefab_add_tests(${name} ${ARGN})
endfunction()

# prefab_test(<folder> <libraries>...) does that for <folder>/*.cpp.
function(prefab_test folder)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
  prefab_test_program(${folder} "${sources}" ${ARGN})
endfunction()

# prefab_script_test(<name> <label> <script> <arguments>...) runs a Python script of this folder.
function(prefab_script_test name label script)
  if(CMAKE_HOST_UNIX)
    # Debian's python3-jsonschema and python3-yaml are for the system's own interpreter.
    find_program(PREFAB_PYTHON python3 HINTS /usr/bin NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    add_test(NAME ${name} COMMAND "${PREFAB_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label})
  endif()
endfunction()

# Sets <result> to a file that a script can run as the program <target>, with any emulator.
function(prefab_runnable result target)
  set(file "$<TARGET_FILE:${target}>")
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    set(script "#!/bin/sh\nexec '${emulator}' '${file}' \"$@\"\n")
    set(file "${PROJECT_BINARY_DIR}/emulated/${target}")
    file(GENERATE OUTPUT "${file}" CONTENT "${script}"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

# The runtime

prefab_test(core prefab::core)
prefab_test(schema prefab::core)
prefab_test(command prefab::core)
prefab_test(bundle prefab::core)
prefab_test(event prefab::runtime)
prefab_test(world prefab::runtime)
prefab_test(memory prefab::runtime)
prefab_test(schedule prefab::runtime)
prefab_test(manager prefab::runtime)
prefab_test(reload prefab::runtime)
prefab_test_program(forgery "fuzz/forgery_test.cpp;fuzz/bundle_fuzzer.cpp" prefab::runtime)

prefab_test(play2d prefab::play2d)
prefab_bake(play2d_test HEADER play2d_types.hpp BUNDLE_MACRO PLAY2D_BUNDLE
  SCHEMAS "${prefab_PLAY2D_SCHEMA}" play2d/layers.yaml PREFABS play2d/prefabs.yaml)

if(NOT MSVC AND NOT EMSCRIPTEN)
  add_subdirectory(modules)
endif()
if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING AND NOT PREFAB_HOST_BUILD)
  foreach(source schedule/misuse/systems world/misuse/world)
    cmake_path(GET source FILENAME name)
    add_test(NAME MisuseFailsToCompileWithAReadableMessage.${name}
      COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
        "-DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID}" "-DINCLUDE=${PROJECT_SOURCE_DIR}/lib"
        "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/support/check_misuse.cmake")
  endforeach()
endif()

if(PREFAB_BUILD_COMPILER)
  prefab_runnable(prefabc_program prefabc)
endif()
add_subdirectory(compat)
add_subdirectory(platforms)
if(NOT PREFAB_BUILD_COMPILER)
  return()
endif()

# The toolchain, and what uses it

prefab_test(conformance prefab::compiler nlohmann_json::nlohmann_json)
add_library(formula_fuzzer_checks OBJECT fuzz/formula_fuzzer.cpp)  # So that it is built and linted.
prefab_own_target(formula_fuzzer_checks)
target_link_libraries(formula_fuzzer_checks PRIVATE prefab::compiler)
prefab_test(review prefab::compiler nlohmann_json::nlohmann_json)
prefab_test(save prefab::compiler nlohmann_json::nlohmann_json)
target_sources(save_test PRIVATE fuzz/save_fuzzer.cpp)
prefab_test(compiler prefab::compiler nlohmann_json::nlohmann_json)
set(awkward_header "${CMAKE_CURRENT_BINARY_DIR}/generated/awkward.hpp")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${awkward_header}"
  COMMAND prefabc generate "${CMAKE_CURRENT_SOURCE_DIR}/compiler/awkward.yaml"
          -o "${awkward_header}" --namespace awkward::types
  DEPENDS prefabc compiler/awkward.yaml VERBATIM)
target_sources(compiler_test PRIVATE "${awkward_header}" fuzz/yaml_fuzzer.cpp)
set_source_files_properties(compiler/header_macros_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(compiler_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  prefab_test(prefabc prefab::runtime nlohmann_json::nlohmann_json)
  target_compile_definitions(prefabc_test PRIVATE PREFABC_PATH="$<TARGET_FILE:prefabc>")
  add_dependencies(prefabc_test prefabc)
endif()
prefab_script_test(check_layers layers layers/check_layers_test.py)
if(NOT WIN32)
  # It hands the depfiles to this machine's make and Ninja, which know no drive letters.
  prefab_script_test(prefabc.depfile prefabc prefabc/depfile_test.py "${prefabc_program}")
endif()
foreach(script manual/designers review/json_schema review/recipes
    prefabc/diff_property prefabc/merge_property prefabc/migration_property prefabc/lsp)
  string(REPLACE "/" "." name ${script})
  cmake_path(GET script PARENT_PATH label)
  prefab_script_test(${name} ${label} ${script}_test.py "${prefabc_program}")
endforeach()
file(GLOB scenarios CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/scenarios/*.txt")
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  prefab_script_test(scenario.${name} prefabc scenarios/run.py "${prefabc_program}" "${scenario}")
endforeach()

if(PREFAB_BUILD_EXAMPLES)
  prefab_test(campaign campaign prefab::compiler)
endif()

prefab_find(glm glm::glm)
prefab_test(own_types prefab::compiler glm::glm)
prefab_bake(own_types_test SCHEMAS ../schemas PREFABS ../prefabs
  HEADER sample_types.hpp NAMESPACE sample BUNDLE_MACRO SAMPLE_BUNDLE)

if(TARGET EnTT::EnTT)
  prefab_test(entt prefab::entt prefab::compiler)
  prefab_bake(entt_test
    SCHEMAS conformance/cases/schema.yaml conformance/cases/valid/own_types.yaml
    HEADER conformance_types.hpp NAMESPACE conformance)
else()
  message(STATUS "EnTT 3.16 was not found, so the tests of prefab::entt are skipped")
endif()

add_subdirectory(manual)
