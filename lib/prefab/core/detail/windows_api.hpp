// <windows.h>, for the files of this folder that talk to the system.
#pragma once

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <system_error>

namespace prefab::detail {

inline std::error_code last_windows_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

inline HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

}  // namespace prefab::detail
#endif
