#include <prefab/core/detail/platform.hpp>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
// This one needs <windows.h> ahead of it.
#include <shellapi.h>
#else
#include <unistd.h>

#include <csignal>
#endif

namespace prefab::detail {

#ifdef _WIN32

std::FILE* open_file(const std::filesystem::path& path, bool create) {
  const int flags = create ? _O_WRONLY | _O_CREAT | _O_EXCL : _O_RDONLY;
  const int descriptor = _wopen(path.c_str(), flags | _O_BINARY, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, create ? "wb" : "rb");
}

bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

bool is_terminal(std::FILE* stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime hands out handles as integers.
  const auto console = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void prepare_program() { SetConsoleOutputCP(CP_UTF8); }

void make_streams_binary() {
  for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
}

// Those that `main` gets are in the system's code page, which cannot spell every path.
std::vector<std::string> program_arguments(int /*count*/, char** /*arguments*/) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int index = 1; index < count; ++index) {
    const std::u8string word = std::filesystem::path(wide[index]).u8string();
    words.emplace_back(word.begin(), word.end());
  }
  LocalFree(wide);
  return words;
}

#else

std::FILE* open_file(const std::filesystem::path& path, bool create) {
  return std::fopen(path.c_str(), create ? "wbx" : "rb");
}

bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void prepare_program() { std::signal(SIGXFSZ, SIG_IGN); }

void make_streams_binary() {}

std::vector<std::string> program_arguments(int count, char** arguments) {
  return {arguments + 1, arguments + count};
}

#endif

}  // namespace prefab::detail
