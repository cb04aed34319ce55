# Finds the dependencies, and gives one name to those whose targets differ between packagings.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(cereal REQUIRED)

find_package(zstd REQUIRED)
foreach(candidate zstd::libzstd zstd::libzstd_shared zstd::libzstd_static)
  if(TARGET ${candidate})
    set(PREFAB_ZSTD ${candidate})
    break()
  endif()
endforeach()

# xxHash is compiled into the one file that uses it, so only its header is needed.
find_path(PREFAB_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_package(yaml-cpp REQUIRED)
if(TARGET yaml-cpp::yaml-cpp)
  set(PREFAB_YAML yaml-cpp::yaml-cpp)
else()
  set(PREFAB_YAML yaml-cpp)
endif()
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
