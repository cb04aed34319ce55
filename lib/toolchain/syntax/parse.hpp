#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <toolchain/syntax/arena.hpp>
#include <toolchain/syntax/node.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

struct ParseSettings {
  std::uint32_t file = 0;
  /// Aliases may add this many nodes, and 16 more for each node that is written out.
  std::uint64_t alias_allowance = 0;
  /// Told of each further stretch of the text that the parser takes, by its size.
  std::function<void(std::size_t)> advance;
};

/// The root of each document of `text`, or nothing after a mistake that stops the reading. `text`
/// comes from `clean_text`; the nodes point into it and into `arena`.
std::optional<std::vector<Node>> parse_yaml(std::string& text, const ParseSettings& settings,
                                            Arena& arena, Reporter& reporter);

}  // namespace prefab::toolchain
