cmake_minimum_required(VERSION 3.22)
project(defence LANGUAGES CXX)

find_package(prefab REQUIRED)

add_executable(game main.cpp)
target_link_libraries(game PRIVATE prefab::runtime)
prefab_bake(game SCHEMAS schemas PREFABS prefabs BUNDLE_MACRO GAME_BUNDLE)
