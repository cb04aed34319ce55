# The project of docs/play2d.md. tests/package/run supplies its files.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
find_package(prefab REQUIRED)
add_executable(game main.cpp)

target_link_libraries(game PRIVATE prefab::play2d)
prefab_bake(game SCHEMAS "${prefab_PLAY2D_SCHEMA}" schemas PREFABS prefabs)
