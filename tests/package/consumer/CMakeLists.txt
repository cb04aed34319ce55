# Uses what examples/minimal does not: the other libraries, and prefab_bake's other forms.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(prefab ${OLDEST_VERSION} REQUIRED COMPONENTS compiler play2d)

add_library(types INTERFACE)
prefab_bake(types SCHEMAS "${prefab_SAMPLE_DIR}/schemas" HEADER my/types.hpp NAMESPACE my::types)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE types prefab::compiler prefab::entt prefab::play2d)
prefab_bake(consumer NO_HEADER BUNDLE data/sample.pfb BUNDLE_MACRO SAMPLE OPTIONS --level 0
  SCHEMAS "${prefab_SAMPLE_DIR}/schemas" PREFABS "${prefab_SAMPLE_DIR}/prefabs")
prefab_bake(consumer HEADER stock.hpp NAMESPACE stock
  SCHEMAS "${prefab_PLAY2D_SCHEMA}" ../../play2d/layers.yaml)
