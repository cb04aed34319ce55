// Which system waits for which. Systems are known by their place in the order of adding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <prefab/core/result.hpp>
#include <prefab/schedule/declaration.hpp>

namespace prefab::detail {

struct Edge {
  enum class Reason : std::uint8_t { phase, constraint, conflict };

  std::size_t to;
  Reason reason;
  /// What the two conflict over.
  std::string_view type;
};

struct Graph {
  /// By system: those that wait for it.
  std::vector<std::vector<Edge>> edges;
  /// Each system comes after all that it waits for, and otherwise as early as it was added.
  std::vector<std::size_t> order;

  /// By system: how many it waits for directly.
  std::vector<std::size_t> count_predecessors() const;
};

Result<Graph> build_graph(std::span<const Declaration> systems);

}  // namespace prefab::detail
