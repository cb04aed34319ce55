prefab_library(core prefab/core prefab/schema prefab/command prefab/bundle)
target_include_directories(prefab_core SYSTEM PRIVATE
  "${PREFAB_XXHASH_INCLUDE_DIR}" "${PREFAB_UTFCPP_INCLUDE_DIR}")
target_link_libraries(prefab_core
  PUBLIC Threads::Threads
  PRIVATE fmt::fmt prefab::zstd $<BUILD_INTERFACE:cereal::cereal>)

# The checksum is a third of the time that a large level takes to load, and AVX2 halves it.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("int main() { return __builtin_cpu_supports(\"avx2\"); }" PREFAB_CAN_DETECT_AVX2)
if(PREFAB_CAN_DETECT_AVX2)
  target_compile_definitions(prefab_core PRIVATE PREFAB_AVX2_CHECKSUM)
  set_source_files_properties(prefab/bundle/detail/checksum_avx2.cpp PROPERTIES
    COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
endif()

prefab_library(runtime prefab/event prefab/world prefab/schedule prefab/manager prefab/reload
  prefab/save)
target_include_directories(prefab_runtime SYSTEM PRIVATE "${PREFAB_XXHASH_INCLUDE_DIR}")
target_link_libraries(prefab_runtime PUBLIC prefab::core PRIVATE fmt::fmt)

prefab_library(play2d prefab/play2d)
target_link_libraries(prefab_play2d PUBLIC prefab::runtime)

# Only templates, which are compiled against the game's own EnTT, wherever that comes from.
add_library(prefab_entt INTERFACE)
add_library(prefab::entt ALIAS prefab_entt)
set_target_properties(prefab_entt PROPERTIES EXPORT_NAME entt)
set_property(GLOBAL APPEND PROPERTY PREFAB_LIBRARIES prefab_entt)
target_link_libraries(prefab_entt INTERFACE prefab::core $<TARGET_NAME_IF_EXISTS:EnTT::EnTT>)

if(PREFAB_BUILD_COMPILER)
  prefab_library(compiler
    toolchain/syntax toolchain/language toolchain/emit toolchain/review toolchain/edit toolchain/server prefab/compiler)
  target_include_directories(prefab_compiler SYSTEM PRIVATE "${PREFAB_UTFCPP_INCLUDE_DIR}")
  target_link_libraries(prefab_compiler
    PUBLIC prefab::runtime
    PRIVATE fmt::fmt prefab::yaml prefab::utf8proc prefab::csv
            $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
            $<BUILD_INTERFACE:FastFloat::fast_float>)
endif()
