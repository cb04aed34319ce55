// Merely reads YAML files, as the yardstick for the time that compiling them may take.
#include <yaml-cpp/yaml.h>

#include <cstdio>
#include <exception>
#include <span>

int main(int count, char** arguments) {
  try {
    std::size_t sections = 0;
    for (const char* path : std::span(arguments + 1, count - 1))
      sections += YAML::LoadFile(path).size();
    std::printf("%zu sections\n", sections);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
