#include <prefab/core/detail/platform_process.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <vector>

#include <prefab/core/detail/platform_files.hpp>

#ifdef _WIN32
#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/windows_api.hpp>
#else
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-redundant-declaration): only some systems' headers declare it.
extern char** environ;
#endif

namespace prefab::detail {
namespace {

/// Standard input, output and error. They are nameless files, since pipes can fill up and block.
using ScratchStreams = std::array<File, 3>;

/// `setting` is `NAME=value`.
template <class Letter>
bool is_among(std::basic_string_view<Letter> setting, std::span<const std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return std::ranges::equal(setting.substr(0, setting.find('=')), name);
  });
}

#ifdef _WIN32

/// Quotes an argument so that the C runtime of the program gives it back unchanged.
std::wstring quote_argument(const std::wstring& argument) {
  std::wstring quoted = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : argument) {
    if (letter == L'"') quoted.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, L'\\') + L'"';
}

std::error_code spawn_and_wait(std::span<const std::string> arguments,
                               std::span<const std::string_view> unset,
                               const ScratchStreams& streams, int& status) {
  // Left to itself, CreateProcess would prefer a program in the current folder.
  std::wstring search(32768, L'\0');
  std::wstring program(32768, L'\0');
  GetEnvironmentVariableW(L"PATH", search.data(), 32768);
  if (SearchPathW(search.c_str(), from_utf8(arguments.front()).c_str(), L".exe", 32768,
                  program.data(), nullptr) == 0) {
    return last_windows_error();
  }
  std::wstring command;
  for (const std::string& argument : arguments) {
    command += quote_argument(from_utf8(argument).wstring()) + L' ';
  }
  const auto inherited = [&](std::size_t index) {
    HANDLE handle = handle_of(streams[index].get());
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
  };
  STARTUPINFOW startup{};
  startup.cb = sizeof(startup);
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = inherited(0);
  startup.hStdOutput = inherited(1);
  startup.hStdError = inherited(2);
  std::wstring environment;
  wchar_t* const settings = GetEnvironmentStringsW();
  for (std::wstring_view one = settings; !one.empty(); one = one.data() + one.size() + 1) {
    if (!is_among(one, unset)) environment.append(one) += L'\0';
  }
  FreeEnvironmentStringsW(settings);
  PROCESS_INFORMATION process{};
  if (CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE,
                     CREATE_UNICODE_ENVIRONMENT, environment.data(), nullptr, &startup,
                     &process) == 0) {
    return last_windows_error();
  }
  WaitForSingleObject(process.hProcess, INFINITE);
  DWORD code = 1;
  GetExitCodeProcess(process.hProcess, &code);
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  status = static_cast<int>(code);
  return {};
}

#else

std::error_code spawn_and_wait(std::span<const std::string> arguments,
                               std::span<const std::string_view> unset,
                               const ScratchStreams& streams, int& status) {
  std::vector<std::string> copies(arguments.begin(), arguments.end());
  std::vector<char*> pointers(copies.size() + 1);
  for (std::size_t index = 0; index < copies.size(); ++index)
    pointers[index] = copies[index].data();
  std::vector<char*> environment;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    if (!is_among<char>(*setting, unset)) environment.push_back(*setting);
  }
  environment.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error != 0) return {error, std::generic_category()};
  for (int stream = 0; stream < 3 && error == 0; ++stream) {
    error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[stream].get()), stream);
  }
  pid_t child = 0;
  if (error == 0)
    error =
        posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  int outcome = 0;
  while (error == 0 && waitpid(child, &outcome, 0) < 0) {
    if (errno != EINTR) error = errno;
  }
  status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1;
  return {error, std::generic_category()};
}

#endif

bool read_back(std::FILE* file, std::string& text) {
  if (std::fseek(file, 0, SEEK_SET) != 0) return false;
  std::array<char, 16 * 1024> piece{};
  while (std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
  }
  return std::ferror(file) == 0;
}

}  // namespace

Result<ProcessOutput> run_process(std::span<const std::string> arguments, std::string_view input,
                                  std::span<const std::string_view> unset) {
  const auto failure = [&](const std::string& reason) {
    return Error{ErrorCode::io, "cannot run '" + arguments.front() + "': " + reason};
  };
  const auto scratch_failure = [&] {
    const std::string reason = std::generic_category().message(errno);
    return failure("a temporary file failed: " + reason);
  };
  ScratchStreams streams;
  for (File& stream : streams) {
    std::error_code error;
    stream = create_scratch_file(error);
    if (!stream) return failure("a temporary file failed: " + error.message());
  }
  if ((!input.empty() && std::fwrite(input.data(), input.size(), 1, streams[0].get()) != 1) ||
      std::fflush(streams[0].get()) != 0 || std::fseek(streams[0].get(), 0, SEEK_SET) != 0) {
    return scratch_failure();
  }
  ProcessOutput output;
  if (const std::error_code error = spawn_and_wait(arguments, unset, streams, output.status)) {
    return failure(error.message());
  }
  if (!read_back(streams[1].get(), output.out) || !read_back(streams[2].get(), output.errors)) {
    return scratch_failure();
  }
  return output;
}

}  // namespace prefab::detail
