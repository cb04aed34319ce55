#include <prefab/schedule/detail/graphviz.hpp>

#include <fmt/format.h>

namespace prefab::detail {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string dot_attributes(const Edge& edge) {
  switch (edge.reason) {
    case Edge::Reason::phase: return "label=\"input first\", style=dotted";
    case Edge::Reason::constraint: return "label=\"before\"";
    default: return "label=" + dot_string(edge.type) + ", style=dashed";
  }
}

}  // namespace

std::string to_graphviz(const Graph& graph, std::span<const Declaration> systems) {
  std::string dot = "digraph systems {\n";
  for (const std::size_t system : graph.order) {
    dot += fmt::format("  {} [shape={}];\n", dot_string(systems[system].name),
                       systems[system].chunk_rows == 0 ? "box" : "box3d");
  }
  for (const std::size_t system : graph.order) {
    for (const Edge& edge : graph.edges[system]) {
      dot += fmt::format("  {} -> {} [{}];\n", dot_string(systems[system].name),
                         dot_string(systems[edge.to].name), dot_attributes(edge));
    }
  }
  return dot + "}\n";
}

}  // namespace prefab::detail
