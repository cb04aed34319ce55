// Which system waits for which. Systems are known by their place in the order of adding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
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

/// Links the phases first, then `before` and `after`, and last each pair that conflicts and is not
/// in order yet, earlier to later. With `a` and `b` both writing Health, and `c` after `b` and
/// before `a`, the constraints give b -> c -> a, so the conflict adds nothing. Without `c` it adds
/// a -> b.
///
/// A constraint may name a system that is missing only if that is among the `removed`.
Result<Graph> build_graph(std::span<const Declaration> systems,
                          const std::set<std::string>& removed);

std::string to_graphviz(const Graph& graph, std::span<const Declaration> systems);

}  // namespace prefab::detail
