# prefab_bake(<target> SCHEMAS <path>... [PREFABS <path>...] [options])
# prefab_bake(<target> PROJECT <prefab.project> [options])
#
# Generates a game's header and bakes its bundle before <target> is built. See docs/cmake.md.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

set(PREFAB_HOST_PREFABC "" CACHE FILEPATH "A prefabc that runs on this machine, for cross builds")

function(_prefab_choose_prefabc result)
  if(PREFAB_HOST_PREFABC)
    if(NOT EXISTS "${PREFAB_HOST_PREFABC}")
      message(FATAL_ERROR "PREFAB_HOST_PREFABC names '${PREFAB_HOST_PREFABC}', which is not there")
    endif()
    set(${result} "${PREFAB_HOST_PREFABC}" PARENT_SCOPE)
  elseif(TARGET prefab::prefabc AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(${result} prefab::prefabc PARENT_SCOPE)
  else()
    message(FATAL_ERROR "prefab_bake needs a prefabc that runs on this machine: "
      "set PREFAB_HOST_PREFABC to its path")
  endif()
endfunction()

# Makes the paths in the list <variable> absolute.
function(_prefab_resolve_inputs variable)
  set(resolved "")
  foreach(path IN LISTS ${variable})
    get_filename_component(path "${path}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      message(FATAL_ERROR "prefab_bake: there is no file or folder '${path}'")
    endif()
    cmake_path(IS_PREFIX path "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE holds_build)
    if(holds_build)
      # Each bake would be a change to its own input, and CMake writes YAML files there too.
      message(FATAL_ERROR "prefab_bake: '${path}' holds the build folder; "
        "name the files or the subfolders to read")
    endif()
    list(APPEND resolved "${path}")
  endforeach()
  set(${variable} "${resolved}" PARENT_SCOPE)
endfunction()

# Sets <result> to whether a depfile will serve a rule that has the paths that follow. Only Ninja
# forgets a file that a depfile no longer names, and it misreads some characters there.
function(_prefab_trusts_depfile result)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja")
    return()
  endif()
  foreach(path IN LISTS ARGN)
    if(path MATCHES "/prefab[.]project$")
      # Only prefabc knows which folders it names.
      return()
    endif()
    string(REGEX REPLACE "[][*?]" "[\\0]" folder "${path}")
    file(GLOB_RECURSE below LIST_DIRECTORIES true FOLLOW_SYMLINKS "${folder}/*")
    if("${path}${below}" MATCHES "[=%'&\"<>?*^`|\t]")
      return()
    endif()
  endforeach()
  set(${result} TRUE PARENT_SCOPE)
endfunction()

# Fails if an earlier call has taken <output>, which <keyword> would have named otherwise.
function(_prefab_claim output description keyword)
  get_property(taken GLOBAL PROPERTY PREFAB_BAKED_OUTPUTS)
  if(output IN_LIST taken)
    message(FATAL_ERROR "prefab_bake: an earlier call already makes ${description}; "
      "give this one another ${keyword}")
  endif()
  set_property(GLOBAL APPEND PROPERTY PREFAB_BAKED_OUTPUTS "${output}")
endfunction()

# Sets <result> to a name for this call's target: <target>_bake, then <target>_bake_2 and so on.
function(_prefab_name_step result target)
  get_property(calls TARGET ${target} PROPERTY PREFAB_BAKE_CALLS)
  math(EXPR calls "${calls} + 1")
  set_property(TARGET ${target} PROPERTY PREFAB_BAKE_CALLS ${calls})
  if(calls EQUAL 1)
    set(${result} ${target}_bake PARENT_SCOPE)
  else()
    set(${result} ${target}_bake_${calls} PARENT_SCOPE)
  endif()
endfunction()

# Lets <target>, and what links it, include the headers in <folder>, which need prefab::core.
function(_prefab_share_header target scope folder)
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries would clash with a project that calls it without keywords.
  set(core "$<BUILD_INTERFACE:prefab::core>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${core}")
  if(scope STREQUAL "PUBLIC")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${core}")
  endif()
endfunction()

# Makes the paths in the list <variable> absolute, and sets <steps> to the targets that bake those
# of them which are bundles of earlier calls.
function(_prefab_resolve_bases variable steps)
  set(resolved "")
  set(bakers "")
  foreach(base IN LISTS ${variable})
    get_filename_component(bundle "${base}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_property(baked GLOBAL PROPERTY PREFAB_BAKED_OUTPUTS)
    get_property(baker GLOBAL PROPERTY "PREFAB_BAKER_OF_${bundle}")
    if(baker)
      list(APPEND bakers ${baker})
      set(base "${bundle}")
    elseif(bundle IN_LIST baked)
      message(FATAL_ERROR "prefab_bake: the call that makes the base '${base}' needs KEEP_SOURCES")
    else()
      _prefab_resolve_inputs(base)
    endif()
    list(APPEND resolved "${base}")
  endforeach()
  set(${variable} "${resolved}" PARENT_SCOPE)
  set(${steps} "${bakers}" PARENT_SCOPE)
endfunction()

# Adds the rule that runs `prefabc <subcommand>` to the target <step>.
function(_prefab_add_rule step subcommand output inputs bases options)
  _prefab_resolve_bases(bases earlier_steps)
  foreach(base IN LISTS bases)
    list(APPEND options --base "${base}")
  endforeach()
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${step}.prefab")
  _prefab_choose_prefabc(prefabc)
  set(state "${CMAKE_CURRENT_BINARY_DIR}/${step}.prefab/${subcommand}")
  get_filename_component(folder "${output}" DIRECTORY)
  get_filename_component(name "${output}" NAME)
  set(command COMMENT "prefabc ${subcommand}: ${name}" VERBATIM
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${prefabc}" ${subcommand} ${inputs} -o "${output}" ${options})
  set(made "${output}")

  # Either list names the folders too, so a new file is seen without running CMake again.
  _prefab_trusts_depfile(use_depfile "${output}" ${inputs} ${bases})
  set(first ${step})
  if(use_depfile)
    add_custom_command(OUTPUT "${output}" ${command} --depfile "${state}.d"
      DEPENDS "${prefabc}" DEPFILE "${state}.d")
  else()
    add_custom_target(${step}_${subcommand}_inputs BYPRODUCTS "${state}.changed"
      COMMENT "Checking the inputs of ${name}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-DSTATE=${state}"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckInputs.cmake")
    set(first ${step}_${subcommand}_inputs)
    add_dependencies(${step} ${first})
    list(APPEND command --list-inputs "${state}.inputs" DEPENDS "${prefabc}" "${state}.changed")
    if(subcommand STREQUAL "generate")
      # A header that comes out the same keeps its time, so it cannot show that the rule has run.
      set(made "${state}.inputs")
      list(APPEND command BYPRODUCTS "${output}")
    endif()
    add_custom_command(OUTPUT "${made}"
      COMMAND "${CMAKE_COMMAND}" -E touch "${state}.started" ${command})
  endif()
  target_sources(${step} PRIVATE "${made}")
  if(earlier_steps)
    add_dependencies(${first} ${earlier_steps})
  endif()
endfunction()

function(prefab_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_HEADER;KEEP_SOURCES"
    "PROJECT;HEADER;NAMESPACE;BUNDLE;BUNDLE_MACRO" "SCHEMAS;PREFABS;BASES;OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "prefab_bake: '${target}' is not a target")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "prefab_bake: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "prefab_bake: no value follows ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(DEFINED arg_PROJECT AND (DEFINED arg_SCHEMAS OR DEFINED arg_PREFABS))
    message(FATAL_ERROR "prefab_bake: PROJECT takes the place of SCHEMAS and PREFABS")
  elseif(DEFINED arg_PROJECT AND NOT arg_PROJECT MATCHES "(^|/)prefab[.]project$")
    message(FATAL_ERROR "prefab_bake: PROJECT must name a file 'prefab.project'")
  elseif(NOT DEFINED arg_SCHEMAS AND NOT DEFINED arg_PROJECT
      AND NOT (DEFINED arg_BASES AND arg_NO_HEADER))
    message(FATAL_ERROR "prefab_bake: SCHEMAS is required, or PROJECT")
  elseif(NOT DEFINED arg_PREFABS AND NOT DEFINED arg_PROJECT
      AND (arg_NO_HEADER OR arg_KEEP_SOURCES OR DEFINED arg_BUNDLE OR DEFINED arg_BUNDLE_MACRO
        OR DEFINED arg_OPTIONS))
    message(FATAL_ERROR "prefab_bake: a bundle needs PREFABS")
  elseif(arg_NO_HEADER AND (DEFINED arg_HEADER OR DEFINED arg_NAMESPACE))
    message(FATAL_ERROR "prefab_bake: NO_HEADER leaves no use for HEADER or NAMESPACE")
  elseif(DEFINED arg_BUNDLE_MACRO AND NOT arg_BUNDLE_MACRO MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "prefab_bake: '${arg_BUNDLE_MACRO}' cannot be the name of a macro")
  endif()
  list(APPEND arg_SCHEMAS ${arg_PROJECT})
  _prefab_resolve_inputs(arg_SCHEMAS)
  _prefab_resolve_inputs(arg_PREFABS)
  foreach(default HEADER=game_components.hpp NAMESPACE=game BUNDLE=${target}.pfb)
    string(REGEX MATCH "^([A-Z]+)=(.*)$" default "${default}")
    if(NOT DEFINED arg_${CMAKE_MATCH_1})
      set(arg_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
    endif()
  endforeach()

  get_target_property(kind ${target} TYPE)
  set(scope PUBLIC)
  if(kind STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
  endif()
  get_filename_component(bundle "${arg_BUNDLE}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  _prefab_name_step(step ${target})
  set(state "${CMAKE_CURRENT_BINARY_DIR}/${step}.prefab")

  add_custom_target(${step})
  if(NOT arg_NO_HEADER)
    _prefab_claim("${target}:${arg_HEADER}" "the header '${arg_HEADER}'" "HEADER, or NO_HEADER")
    _prefab_add_rule(${step} generate "${state}/include/${arg_HEADER}"
      "${arg_SCHEMAS}" "${arg_BASES}" "--namespace;${arg_NAMESPACE}")
    _prefab_share_header(${target} ${scope} "${state}/include")
  endif()
  if(arg_PREFABS OR arg_PROJECT)
    _prefab_claim("${bundle}" "the bundle '${bundle}'" BUNDLE)
    set(baker ${step})
    if(arg_KEEP_SOURCES)
      # A layer waits for this. It cannot wait for <target>_bake, which may be waiting for it.
      set(baker ${step}_bundle)
      add_custom_target(${baker})
      add_dependencies(${step} ${baker})
      set_property(GLOBAL PROPERTY "PREFAB_BAKER_OF_${bundle}" ${baker})
      list(APPEND arg_OPTIONS --keep-sources)
    endif()
    _prefab_add_rule(${baker} compile "${bundle}" "${arg_SCHEMAS};${arg_PREFABS}" "${arg_BASES}"
      "${arg_OPTIONS}")
  endif()
  if(arg_BUNDLE_MACRO)
    target_compile_definitions(${target} ${scope}
      "$<BUILD_INTERFACE:${arg_BUNDLE_MACRO}=\"${bundle}\">")
  endif()
  if(step STREQUAL "${target}_bake")
    add_dependencies(${target} ${step})
  else()
    add_dependencies(${target}_bake ${step})
  endif()
endfunction()

cmake_policy(POP)
