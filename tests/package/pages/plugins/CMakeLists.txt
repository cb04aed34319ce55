cmake_minimum_required(VERSION 3.22)
project(rules LANGUAGES CXX)
find_package(prefab REQUIRED)

add_library(rules MODULE rules.cpp)
target_link_libraries(rules PRIVATE prefab::runtime)
target_link_options(rules PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

target_compile_definitions(rules PRIVATE VERSION=1)
