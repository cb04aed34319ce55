add_executable(pong main.cpp model.cpp options.cpp)
target_link_libraries(pong PRIVATE prefab::play2d)
prefab_bake(pong HEADER pong_types.hpp NAMESPACE pong BUNDLE_MACRO PONG_BUNDLE KEEP_SOURCES
  SCHEMAS "${prefab_PLAY2D_SCHEMA}" schemas PREFABS prefabs)
prefab_bake(pong NO_HEADER BASES pong.pfb PREFABS mods/hard BUNDLE hard.pfb KEEP_SOURCES)

find_package(SDL2 2.0.12 QUIET)
if(SDL2_FOUND)
  target_sources(pong PRIVATE audio.cpp front_end.cpp screen.cpp window.cpp)
  target_compile_definitions(pong PRIVATE PONG_HAS_SDL2 SDL_MAIN_HANDLED)
  target_link_libraries(pong PRIVATE SDL2::SDL2)
else()
  message(STATUS "SDL2 was not found, so pong has only its headless mode")
endif()
