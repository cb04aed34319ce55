# How prefab's own targets are built. Nothing here reaches a project that links them.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_program(PREFAB_CCACHE ccache)
  if(PREFAB_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${PREFAB_CCACHE}")
  endif()
endif()

# A unity build takes a third of the time, and is the one that is tested on every platform.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

function(prefab_own_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj /fp:precise
      $<$<BOOL:${PREFAB_WERROR}>:/WX>)
  else()
    # Option structs are filled with designated initializers, which leave members out on purpose.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -Wno-missing-field-initializers $<$<BOOL:${PREFAB_WERROR}>:-Werror>)
    # Sums come out the same everywhere only if no multiplication is fused with an addition.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # When it optimizes, g++ 12 sees overlapping copies in `"text" + std::string`.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Wno-restrict>)
  endif()
endfunction()

# Makes prefab::<name> from the sources of the folders of lib/ that follow. With CMAKE_UNITY_BUILD each
# module is one translation unit, so file-local names must be unique within a module.
function(prefab_library name)
  add_library(prefab_${name} STATIC)
  add_library(prefab::${name} ALIAS prefab_${name})
  set_target_properties(prefab_${name} PROPERTIES EXPORT_NAME ${name} UNITY_BUILD_MODE GROUP)
  target_include_directories(prefab_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>")
  prefab_own_target(prefab_${name})
  # So that a game can link it into a shared library, with calls as direct as in a program.
  set_target_properties(prefab_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(prefab_${name} PRIVATE -fno-semantic-interposition)
  endif()
  set_property(GLOBAL APPEND PROPERTY PREFAB_LIBRARIES prefab_${name})
  foreach(module IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/${module}/*.cpp")
    target_sources(prefab_${name} PRIVATE ${sources})
    cmake_path(GET module FILENAME group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
