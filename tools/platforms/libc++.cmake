# This machine, with clang and libc++, which is the standard library of macOS, iOS and Android.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(llvm "${platforms_folder}/unpacked/usr/lib/llvm-19")
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem \"${llvm}/include/c++/v1\"")
string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE")
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-stdlib=libc++ -fuse-ld=lld -L\"${llvm}/lib\" -Wl,--disable-new-dtags,-rpath,\"${llvm}/lib\"")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
