# g++ for MinGW cannot be told to use lld, so clang does the linking.
set(CMAKE_CXX_LINK_EXECUTABLE "clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -static -pthread \
-L/usr/lib/gcc/x86_64-w64-mingw32/12-posix <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
