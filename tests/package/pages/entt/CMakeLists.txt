# The project of docs/entt.md. tests/package/run supplies its files.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
add_executable(game main.cpp)

find_package(prefab REQUIRED COMPONENTS entt)
target_link_libraries(game PRIVATE prefab::entt)
prefab_bake(game SCHEMAS schemas PREFABS prefabs)
