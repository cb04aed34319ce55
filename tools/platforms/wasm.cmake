# WebAssembly without threads, with Emscripten. Its programs run under Node.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
file(GLOB emscripten "${platforms_folder}/emscripten/lib/emscripten*/cmake/Modules/Platform")
include("${emscripten}/Emscripten.cmake")
set(CMAKE_CXX_FLAGS_INIT "-fwasm-exceptions")
# NODERAWFS lets a program see this machine's files, where a web page would fetch or embed them.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME")
# Any more would run wasm-opt, of which conda-forge has too old a release. The code is optimized as
# it is compiled all the same.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -O1 -Wno-version-check")
