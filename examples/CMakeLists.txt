add_subdirectory(minimal)
prefab_own_target(minimal)
if(PREFAB_BUILD_TESTS)
  add_test(NAME Minimal.SpawnsAndHandlesAnEvent COMMAND minimal)
  set_tests_properties(Minimal.SpawnsAndHandlesAnEvent PROPERTIES LABELS examples
    PASS_REGULAR_EXPRESSION "Playing sfx/launch.ogg.*Raider takes 25 damage.*Raider, health 70/120")
endif()
