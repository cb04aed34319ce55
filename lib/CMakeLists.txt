prefab_library(core core schema command bundle)
target_include_directories(prefab_core SYSTEM PRIVATE "${PREFAB_XXHASH_INCLUDE_DIR}")
target_link_libraries(prefab_core
  PUBLIC Threads::Threads
  PRIVATE fmt::fmt prefab::zstd $<BUILD_INTERFACE:cereal::cereal>)

prefab_library(runtime event world schedule manager reload)
target_include_directories(prefab_runtime SYSTEM PRIVATE "${PREFAB_XXHASH_INCLUDE_DIR}")
target_link_libraries(prefab_runtime PUBLIC prefab::core PRIVATE fmt::fmt)

prefab_library(play2d play2d)
target_link_libraries(prefab_play2d PUBLIC prefab::runtime)

if(PREFAB_BUILD_COMPILER)
  prefab_library(compiler compiler review)
  target_link_libraries(prefab_compiler
    PUBLIC prefab::runtime
    PRIVATE fmt::fmt prefab::yaml)
endif()
