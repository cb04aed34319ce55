# What the toolchain files in this folder share. `tools/dev platform NAME` fills build/platforms.

get_filename_component(platforms_folder "${CMAKE_CURRENT_LIST_DIR}/../../build/platforms" ABSOLUTE)
set(CMAKE_PROJECT_prefab_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
