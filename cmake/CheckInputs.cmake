# cmake -DSTATE=<path> -P CheckInputs.cmake
#
# Does a depfile's job for prefab_bake, where a depfile cannot. <path>.inputs is what prefabc read
# when it last succeeded, one path to a line. If one of those is gone or has changed since prefabc
# last began, which is the time of <path>.started, this touches <path>.changed, on which prefabc's
# rule depends. So an edit that is saved during a bake is seen too.

cmake_policy(VERSION 3.22)

set(list "${STATE}.inputs")
if(NOT EXISTS "${list}" OR NOT EXISTS "${STATE}.changed")
  file(TOUCH "${STATE}.changed")
  return()
endif()

# These three mean something in a CMake list, so control characters stand in for them meanwhile.
string(ASCII 1 semicolon)
string(ASCII 2 opening)
string(ASCII 3 closing)
file(READ "${list}" paths)
string(REPLACE ";" "${semicolon}" paths "${paths}")
string(REPLACE "[" "${opening}" paths "${paths}")
string(REPLACE "]" "${closing}" paths "${paths}")
string(REGEX MATCHALL "[^\n]+" paths "${paths}")

foreach(path IN LISTS paths)
  string(REPLACE "${semicolon}" ";" path "${path}")
  string(REPLACE "${opening}" "[" path "${path}")
  string(REPLACE "${closing}" "]" path "${path}")
  # This also holds for equal times, and if either file is missing.
  if("${path}" IS_NEWER_THAN "${STATE}.started")
    file(TOUCH "${STATE}.changed")
    return()
  endif()
endforeach()
