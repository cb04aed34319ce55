#include <prefab/core/error.hpp>

#include <cstdio>
#include <cstdlib>

namespace prefab::detail {

void throw_error(const Error& error) { throw Exception(error); }

void panic(const char* sentence) {
  std::fprintf(stderr, "prefab: %s\n", sentence);
  std::abort();
}

}  // namespace prefab::detail
