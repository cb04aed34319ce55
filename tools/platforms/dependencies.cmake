# Debian has the dependencies built for this machine only, so this builds them for another platform
# from Debian's sources. They are targets of the enclosing project, which prefab takes as they are.
include_guard(GLOBAL)
enable_language(C)
find_package(Threads REQUIRED)
set(sources "${platforms_folder}/sources")

# Of this machine's headers, a cross compiler may see only those of the header-only libraries.
set(headers "${CMAKE_BINARY_DIR}/header-only")
file(MAKE_DIRECTORY "${headers}")
foreach(name CLI cereal fast_float glm nlohmann utf8cpp/utf8 utf8cpp/utf8.h xxhash.h)
  cmake_path(GET name FILENAME link)
  file(CREATE_LINK "/usr/include/${name}" "${headers}/${link}" SYMBOLIC)
endforeach()
foreach(target CLI11::CLI11 cereal::cereal FastFloat::fast_float glm::glm nlohmann_json::nlohmann_json)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE "${headers}")
endforeach()
set(PREFAB_XXHASH_INCLUDE_DIR "${headers}" CACHE PATH "")
set(PREFAB_UTFCPP_INCLUDE_DIR "${headers}" CACHE PATH "")
if(EXISTS "${platforms_folder}/../deps/include/entt")
  add_library(EnTT::EnTT INTERFACE IMPORTED GLOBAL)
  target_include_directories(EnTT::EnTT INTERFACE "${platforms_folder}/../deps/include")
endif()

# Makes <target> from the files that match the patterns which follow, with its headers in <include>.
function(build_dependency target include)
  string(MAKE_C_IDENTIFIER "built_${target}" name)
  file(GLOB files ${ARGN})
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${files})
  add_library(${target} ALIAS ${name})
  target_include_directories(${name} SYSTEM PUBLIC "${include}")
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_compile_options(${name} PRIVATE -w -O1)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  find_program(ccache ccache REQUIRED)
  set_target_properties(${name} PROPERTIES
    C_COMPILER_LAUNCHER "${ccache}" CXX_COMPILER_LAUNCHER "${ccache}")
endfunction()

build_dependency(fmt::fmt "${sources}/fmtlib/include" "${sources}/fmtlib/src/format.cc")
set(zstd "${sources}/libzstd/lib")
build_dependency(zstd::libzstd "${zstd}" "${zstd}/common/*.c" "${zstd}/compress/*.c"
  "${zstd}/decompress/*.c")
# Its size-optimized build takes a fifth of the time to compile.
target_compile_definitions(built_zstd__libzstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_INLINE DYNAMIC_BMI2=0)

build_dependency(yaml-cpp "${sources}/yaml-cpp/include" "${sources}/yaml-cpp/src/*.cpp")
target_compile_definitions(built_yaml_cpp PUBLIC YAML_CPP_STATIC_DEFINE)
set_target_properties(built_yaml_cpp PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
build_dependency(prefab::utf8proc "${sources}/utf8proc" "${sources}/utf8proc/utf8proc.c")
target_compile_definitions(built_prefab__utf8proc PUBLIC UTF8PROC_STATIC)
build_dependency(prefab::csv "${sources}/libcsv" "${sources}/libcsv/libcsv.c")

set(gtest /usr/src/googletest/googletest)
set(gmock /usr/src/googletest/googlemock)
build_dependency(GTest::gmock "${gmock}/include" "${gmock}/src/gmock-all.cc" "${gtest}/src/gtest-all.cc")
target_include_directories(built_GTest__gmock SYSTEM PUBLIC "${gtest}/include" PRIVATE "${gtest}" "${gmock}")
build_dependency(GTest::gtest_main "${gtest}/include" "${gtest}/src/gtest_main.cc")
target_link_libraries(built_GTest__gtest_main PUBLIC GTest::gmock)
target_compile_options(built_GTest__gmock PRIVATE -O0)
