add_library(campaign STATIC game.cpp rules.cpp)
target_link_libraries(campaign PUBLIC prefab::runtime)
prefab_bake(campaign SCHEMAS schemas PREFABS prefabs HEADER campaign_types.hpp NAMESPACE campaign
  KEEP_SOURCES)
foreach(layer rooms/room1 rooms/room2 mods/hard)
  cmake_path(GET layer FILENAME name)
  prefab_bake(campaign NO_HEADER BASES campaign.pfb PREFABS ${layer}.yaml BUNDLE ${name}.pfb)
endforeach()

add_executable(campaign_example main.cpp)
target_link_libraries(campaign_example PRIVATE campaign)
target_compile_definitions(campaign_example PRIVATE BUNDLE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
