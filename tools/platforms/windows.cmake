# 64-bit Windows, with MinGW-w64. Its programs run under Wine.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
# GNU ld takes a minute and a half for each of these programs, and lld under a second.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -fuse-ld=lld -B/usr/lib/llvm-19/bin")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
