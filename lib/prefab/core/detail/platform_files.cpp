#include <prefab/core/detail/platform_files.hpp>

#include <fcntl.h>

#include <cerrno>

#ifdef _WIN32
#include <chrono>
#include <cstdint>
#include <random>
#include <string>

#include <prefab/core/detail/windows_api.hpp>
#else
#include <unistd.h>
#endif

namespace prefab::detail {

namespace fs = std::filesystem;

#ifdef _WIN32

namespace {

struct CloseWindowsHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using WindowsHandle = std::unique_ptr<void, CloseWindowsHandle>;

WindowsHandle open_shared(const fs::path& path, DWORD access, DWORD creation, DWORD flags) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return WindowsHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Windows says "Sharing violation", and its C library "Permission denied".
class InUseCategory final : public std::error_category {
  const char* name() const noexcept override { return "in use"; }
  std::string message(int /*code*/) const override { return "another program has it open"; }
};

/// The reason in the C library's words where it has them, which are the same on every system.
std::error_code last_file_error() {
  static const InUseCategory in_use;
  const std::error_code error = last_windows_error();
  if (error.value() == ERROR_SHARING_VIOLATION) return {1, in_use};
  if (error.value() == ERROR_PATH_NOT_FOUND)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  const std::error_condition portable = error.default_error_condition();
  return {portable.value(), portable.category()};
}

File stream_over(WindowsHandle handle, const char* mode, std::error_code& error) {
  if (!handle) {
    error = last_file_error();
    return nullptr;
  }
  File file{
      _fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(handle.release()), _O_BINARY), mode)};
  if (!file) error = {errno, std::generic_category()};
  return file;
}

/// Windows cannot rename over a file that is open, but it can rename that file if its readers allow
/// it, as ours do. For a moment there is then no file at `to`.
bool replace_open_file(const fs::path& from, const fs::path& to) {
  const fs::path aside = fs::path(from) += L".old";
  if (MoveFileExW(to.c_str(), aside.c_str(), 0) == 0) return false;
  const bool is_replaced = MoveFileExW(from.c_str(), to.c_str(), 0) != 0;
  if (is_replaced) {
    SetFileAttributesW(aside.c_str(), FILE_ATTRIBUTE_NORMAL);  // It may be read-only.
    DeleteFileW(aside.c_str());                                // It goes when its last reader does.
  } else {
    MoveFileExW(aside.c_str(), to.c_str(), 0);
  }
  return is_replaced;
}

/// Calls a function of Windows that fills a buffer with a path. Empty if that fails.
template <class Fill>
std::wstring path_from(const Fill& fill) {
  std::wstring text(32768, L'\0');
  const DWORD size = fill(text.data(), static_cast<DWORD>(text.size()));
  return text.substr(0, size < text.size() ? size : 0);
}

}  // namespace

File open_to_read(const fs::path& path, std::error_code& error) {
  File file = stream_over(open_shared(path, GENERIC_READ, OPEN_EXISTING, 0), "rb", error);
  if (std::error_code absent; !file && fs::is_directory(path, absent))
    error = std::make_error_code(std::errc::is_a_directory);
  return file;
}

File create_file(const fs::path& path, std::error_code& error) {
  return stream_over(open_shared(path, GENERIC_WRITE, CREATE_NEW, 0), "wb", error);
}

// `std::tmpfile` writes to the root of the drive, which only administrators may.
File create_scratch_file(std::error_code& error) {
  const fs::path folder =
      path_from([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); });
  const fs::path path = folder / (L"prefab-" + std::to_wstring(std::random_device{}()) + L".tmp");
  return stream_over(open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE),
                     "w+b", error);
}

bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

// A game or a virus scanner mostly has the file open for a moment only, so this first waits.
std::error_code replace_file(const fs::path& from, const fs::path& to) {
  constexpr DWORD pause = 10;
  constexpr DWORD wait_for_a_clean_swap = 250;
  constexpr DWORD longest_wait = 2000;
  for (DWORD waited = 0;; waited += pause) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return {};
    const DWORD reason = GetLastError();
    if (reason != ERROR_ACCESS_DENIED && reason != ERROR_SHARING_VIOLATION)
      return last_file_error();
    if (waited >= wait_for_a_clean_swap && replace_open_file(from, to)) return {};
    if (waited >= longest_wait) return last_file_error();
    Sleep(pause);
  }
}

// MinGW's `fs::last_write_time` cuts the time to whole seconds, when it reads and when it writes.
fs::file_time_type write_time(const fs::path& path) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(path, missing);
  WIN32_FILE_ATTRIBUTE_DATA data{};
  if (missing || GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &data) == 0) return time;
  const auto [low, high] = data.ftLastWriteTime;
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  const Ticks ticks(std::int64_t{high} << 32U | low);
  return std::chrono::floor<std::chrono::seconds>(time) + ticks % std::chrono::seconds(1);
}

void touch_file(const fs::path& path) {
  FILETIME now{};
  GetSystemTimePreciseAsFileTime(&now);
  if (const WindowsHandle file = open_shared(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0))
    SetFileTime(file.get(), nullptr, nullptr, &now);
}

// MinGW's `fs::canonical` knows neither links, nor letter case, nor `\\server\share`.
fs::path real_path(const fs::path& path) {
  const fs::path full = path_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.empty() ? L"." : path.c_str(), size, text, nullptr);
  });
  const WindowsHandle file = open_shared(full, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) {
    if (!full.has_relative_path()) return full.empty() ? path : full;
    return real_path(full.parent_path()) / full.filename();
  }
  std::wstring real = path_from([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(file.get(), text, size, FILE_NAME_NORMALIZED);
  });
  if (real.starts_with(LR"(\\?\UNC\)")) return real.erase(2, 6);
  return real.starts_with(LR"(\\?\)") ? fs::path(real.substr(4)) : full;
}

#else

namespace {

File opened(std::FILE* file, std::error_code& error) {
  if (file == nullptr) error = {errno, std::generic_category()};
  return File{file};
}

}  // namespace

File open_to_read(const fs::path& path, std::error_code& error) {
  return opened(std::fopen(path.c_str(), "rb"), error);
}

File create_file(const fs::path& path, std::error_code& error) {
  return opened(std::fopen(path.c_str(), "wbx"), error);
}

File create_scratch_file(std::error_code& error) { return opened(std::tmpfile(), error); }

bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error;
}

fs::file_time_type write_time(const fs::path& path) {
  std::error_code missing;
  return fs::last_write_time(path, missing);
}

void touch_file(const fs::path& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path full = fs::absolute(path.empty() ? "." : path, error);
  if (error) return path;
  const fs::path real = fs::weakly_canonical(full, error);
  return error ? full : real;
}

#endif

}  // namespace prefab::detail
