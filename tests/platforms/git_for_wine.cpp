// A git.exe that hands over to this machine's git, since Debian has no git for Windows.
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform.hpp>
#include <prefab/core/detail/windows_api.hpp>

#include "support/scratch_folder.hpp"

namespace {

template <class Function>
Function* from_wine(const wchar_t* library, const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(library), name)));
}

std::string unix_path(const std::filesystem::path& path) {
  return from_wine<char*(const wchar_t*)>(L"kernel32", "wine_get_unix_file_name")(path.c_str());
}

}  // namespace

int main(int count, char** arguments) {
  using namespace prefab::detail;
  prepare_program();
  const prefab::test::ScratchFolder streams;
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  write_file(streams.path() / "in", std::as_bytes(std::span(input))).value();

  std::vector<std::string> words{
      "/bin/sh", "-c", R"(cd "$1" && shift && git "$@" <"$0/in" >"$0/out" 2>"$0/errors")",
      unix_path(streams.path()), unix_path(std::filesystem::current_path())};
  // Its environment would be that of the first Windows program, whatever was unset since.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}) {
    if (std::getenv(name) == nullptr) words[2].insert(0, std::string("unset ") + name + "; ");
  }
  for (const std::string& word : program_arguments(count, arguments))
    words.push_back(from_utf8(word).is_absolute() ? unix_path(from_utf8(word)) : word);
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int status =
      from_wine<int(char**, int)>(L"ntdll", "__wine_unix_spawnvp")(pointers.data(), 1);

  std::cout << read_file(streams.path() / "out", 1U << 30U).value();
  std::cerr << read_file(streams.path() / "errors", 1U << 30U).value();
  return status;
}
