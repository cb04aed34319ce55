file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
add_executable(prefabc ${sources})
add_executable(prefab::prefabc ALIAS prefabc)
prefab_own_target(prefabc)
set_target_properties(prefabc PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(prefabc PRIVATE PREFAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(prefabc PRIVATE prefab::compiler fmt::fmt CLI11::CLI11)

# On Windows a manifest lets a program use paths of more than 260 characters.
if(MSVC)
  target_sources(prefabc PRIVATE prefabc.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(prefabc PRIVATE prefabc.rc)
endif()

# CLI11 takes long to compile, so its one file stands apart. It is optimized like the rest: the
# linker may pick its copies of std::string's members for the whole program.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
