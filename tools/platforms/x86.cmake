# 32-bit x86 Linux, with g++. It runs on this machine, and is the quick stand-in for WebAssembly.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_C_COMPILER gcc-12)
set(CMAKE_CXX_COMPILER g++-12)
# The kernel's headers serve both sizes. Debian's package that says so conflicts with cross compilers.
set(CMAKE_C_FLAGS_INIT "-m32 -idirafter /usr/include/x86_64-linux-gnu")
# These make it lay out and round numbers as every other target does.
string(APPEND CMAKE_C_FLAGS_INIT " -malign-double -msse2 -mfpmath=sse")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
