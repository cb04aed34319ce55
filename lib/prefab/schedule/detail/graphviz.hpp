#pragma once

#include <span>
#include <string>

#include <prefab/schedule/detail/graph.hpp>

namespace prefab::detail {

std::string to_graphviz(const Graph& graph, std::span<const Declaration> systems);

}  // namespace prefab::detail
