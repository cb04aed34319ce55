add_subdirectory(minimal)
prefab_own_target(minimal)
if(PREFAB_BUILD_TESTS)
  add_test(NAME Minimal.SpawnsAndHandlesAnEvent COMMAND minimal)
  set_tests_properties(Minimal.SpawnsAndHandlesAnEvent PROPERTIES LABELS examples
    PASS_REGULAR_EXPRESSION "Playing sfx/launch.ogg.*Raider takes 25 damage.*Raider, health 70/120")
endif()

# Builds <folder>/main.cpp as <folder>_example, and tests that what it prints matches a pattern.
function(prefab_small_example folder test pattern)
  add_executable(${folder}_example ${folder}/main.cpp)
  prefab_own_target(${folder}_example)
  target_link_libraries(${folder}_example PRIVATE prefab::runtime)
  if(PREFAB_BUILD_TESTS)
    add_test(NAME ${test} COMMAND ${folder}_example)
    set_tests_properties(${test} PROPERTIES LABELS examples PASS_REGULAR_EXPRESSION "${pattern}")
  endif()
endfunction()

prefab_small_example(events EventsExample.PoisonRunsOnceAFrameUntilItsVictimFalls
  "^frame 1: clang.5. cough\nframe 2: cough\nframe 3: cough falls.-2.\nframe 4:\n$")
prefab_small_example(systems SystemsExample.GivesOneWorldOnOneThreadAndOnFour
  "\"rise\" -> \"burn out\".*threads 4: 400 burned out, 600 left\nthe same world")

# tests/package builds the tutorial's game as its reader does. Here it is built to be linted.
add_executable(tutorial_example tutorial/main.cpp)
prefab_own_target(tutorial_example)
target_link_libraries(tutorial_example PRIVATE prefab::runtime)
prefab_bake(tutorial_example SCHEMAS tutorial/schemas PREFABS tutorial/prefabs
  BUNDLE_MACRO GAME_BUNDLE)

add_subdirectory(campaign)
prefab_own_target(campaign)
prefab_own_target(campaign_example)
if(PREFAB_BUILD_TESTS)
  add_test(NAME Campaign.PlaysWithItsMod
    COMMAND campaign_example --mod "${CMAKE_CURRENT_BINARY_DIR}/campaign/hard.pfb")
  set_tests_properties(Campaign.PlaysWithItsMod PROPERTIES LABELS examples
    PASS_REGULAR_EXPRESSION "entering the cellar.*entering the cave.*ogre escapes.*gold, . escaped")
endif()

add_subdirectory(pong)
prefab_own_target(pong)
if(PREFAB_BUILD_TESTS)
  add_test(NAME Pong.EndsTheSameOnAnyNumberOfThreads COMMAND "${CMAKE_COMMAND}"
    "-DPONG=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:pong>"
    -P "${PROJECT_SOURCE_DIR}/tests/play2d/pong_is_deterministic.cmake")
  set_tests_properties(Pong.EndsTheSameOnAnyNumberOfThreads PROPERTIES LABELS "examples;pong")
  add_test(NAME Pong.PlaysWithItsMod
    COMMAND pong --headless --frames 2400 --mod "${CMAKE_CURRENT_BINARY_DIR}/pong/hard.pfb")
  set_tests_properties(Pong.PlaysWithItsMod PROPERTIES LABELS "examples;pong")
  get_directory_property(has_window DIRECTORY pong DEFINITION SDL2_FOUND)
  if(has_window)
    add_test(NAME Pong.RunsWithItsScreenAndAudio COMMAND pong --frames 240 --threads 2)
    set_tests_properties(Pong.RunsWithItsScreenAndAudio PROPERTIES LABELS "examples;pong"
      ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_AUDIODRIVER=dummy;SDL_RENDER_DRIVER=software"
      FAIL_REGULAR_EXPRESSION "pong: |play2d: ")
  endif()
endif()
