#include <prefab/core/detail/platform.hpp>

#ifdef _WIN32
#include <fcntl.h>

#include <filesystem>

#include <prefab/core/detail/windows_api.hpp>
// This one needs <windows.h> ahead of it.
#include <shellapi.h>
#else
#include <unistd.h>

#include <csignal>
#endif

namespace prefab::detail {

#ifdef _WIN32

bool is_terminal(std::FILE* stream) {
  HANDLE console = handle_of(stream);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void prepare_program() {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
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

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void prepare_program() { std::signal(SIGXFSZ, SIG_IGN); }

std::vector<std::string> program_arguments(int count, char** arguments) {
  return {arguments + 1, arguments + count};
}

#endif

}  // namespace prefab::detail
