#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <prefab/compiler/detail/arena.hpp>
#include <prefab/compiler/detail/reporter.hpp>
#include <prefab/compiler/detail/yaml/node.hpp>

namespace prefab::compiler::detail {

/// The root of each document of `text`, or nothing after a mistake that stops the reading. `text`
/// comes from `clean_text`; the nodes point into it and into `arena`. Aliases may add
/// `alias_allowance` nodes, and 16 more for each node that is written out.
std::optional<std::vector<Node>> parse_yaml(std::string& text, std::uint32_t file,
                                            std::uint64_t alias_allowance, Arena& arena,
                                            Reporter& reporter);

}  // namespace prefab::compiler::detail
