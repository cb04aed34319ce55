// The toolchain's resolved form, which `diff`, `explain` and `dump --yaml` all work from.
#pragma once

#include <toolchain/language/model/project.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {

using namespace toolchain;
using prefab::detail::is_sequence;

/// "prefabs/ship.yaml:12", safe to show.
inline std::string line_text(const Project& project, Location where) {
  return printable(project.source_of(where).name) + ":" + std::to_string(project.line_of(where));
}

/// For maps whose key is two pointers.
struct PairHash {
  template <class Pair>
  std::size_t operator()(const Pair& pair) const {
    return std::hash<const void*>{}(pair.first) * 31 + std::hash<const void*>{}(pair.second);
  }
};

}  // namespace prefab::review
