#include <prefab/core/error.hpp>

#include <cstdio>
#include <cstdlib>
#include <ostream>

std::ostream& prefab::operator<<(std::ostream& out, const Error& error) {
  return out << error.message;
}

namespace prefab::detail {

void throw_error(const Error& error) { throw Exception(error); }

void panic(const char* sentence) {
  std::fprintf(stderr, "prefab: %s\n", sentence);
  std::abort();
}

}  // namespace prefab::detail
