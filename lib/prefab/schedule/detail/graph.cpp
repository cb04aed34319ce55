#include <prefab/schedule/detail/graph.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include <prefab/schedule/detail/access_rules.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// Which systems can be reached from which, kept up to date as edges are added.
class Reach {
 public:
  explicit Reach(std::size_t size) : rows_(size, Row((size + 63) / 64)) {
    for (std::size_t node = 0; node < size; ++node) rows_[node][node / 64] = bit(node);
  }

  /// Every system reaches itself.
  bool operator()(std::size_t from, std::size_t to) const {
    return (rows_[from][to / 64] & bit(to)) != 0;
  }

  void link(std::size_t from, std::size_t to) {
    for (std::size_t node = 0; node < rows_.size(); ++node) {
      if (!(*this)(node, from) || (*this)(node, to)) continue;
      for (std::size_t word = 0; word < rows_[to].size(); ++word)
        rows_[node][word] |= rows_[to][word];
    }
  }

 private:
  using Row = std::vector<std::uint64_t>;
  static std::uint64_t bit(std::size_t node) { return std::uint64_t{1} << (node % 64); }

  std::vector<Row> rows_;
};

/// What the systems of a frame share. Each has its own recorder and event output.
std::optional<Resource> shared_resource(const Access& access) {
  if (!touches_values(access)) return std::nullopt;
  switch (access.resource) {
    case Resource::component:
    case Resource::joined_component: return Resource::component;
    case Resource::singleton:
    case Resource::input: return access.resource;
    default: return std::nullopt;
  }
}

const Access* find_conflict(const Declaration& one, const Declaration& other) {
  for (const Access& mine : one.accesses) {
    for (const Access& theirs : other.accesses) {
      if (mine.type == theirs.type && (mine.use == Use::write || theirs.use == Use::write) &&
          shared_resource(mine) && shared_resource(mine) == shared_resource(theirs)) {
        return &mine;
      }
    }
  }
  return nullptr;
}

class GraphBuilder {
 public:
  GraphBuilder(std::span<const Declaration> systems, const std::set<std::string>& removed)
      : systems_(systems), removed_(removed), reaches_(systems.size()) {
    graph_.edges.resize(systems.size());
  }

  Result<Graph> build() && {
    link_phases();
    for (std::size_t system = 0; system < systems_.size(); ++system) {
      if (const Result<> linked = link_constraints(system); !linked) return linked.error();
    }
    link_conflicts();
    sort();
    return std::move(graph_);
  }

 private:
  void link(std::size_t from, const Edge& edge) {
    graph_.edges[from].push_back(edge);
    reaches_.link(from, edge.to);
  }

  void link_phases() {
    for (std::size_t from = 0; from < systems_.size(); ++from) {
      for (std::size_t to = 0; to < systems_.size(); ++to) {
        if (systems_[from].phase < systems_[to].phase) link(from, {to, Edge::Reason::phase});
      }
    }
  }

  Result<> link_constraints(std::size_t system) {
    const Declaration& own = systems_[system];
    for (const bool is_before : {true, false}) {
      for (const std::string& name : is_before ? own.before : own.after) {
        const auto found = std::find_if(systems_.begin(), systems_.end(),
                                        [&](const Declaration& each) { return each.name == name; });
        if (found == systems_.end()) {
          if (removed_.contains(name)) continue;
          return Error{ErrorCode::not_found,
                       fmt::format("the system {} is to run {} {}, but there is no such system",
                                   quote(own.name), is_before ? "before" : "after", quote(name))};
        }
        const auto other = static_cast<std::size_t>(found - systems_.begin());
        const auto [from, to] = is_before ? std::pair(system, other) : std::pair(other, system);
        if (reaches_(to, from)) return cycle_error(from, to);
        link(from, {to, Edge::Reason::constraint});
      }
    }
    return {};
  }

  /// A pair that is in order already, either way round, needs no edge.
  void link_conflicts() {
    for (std::size_t later = 0; later < systems_.size(); ++later) {
      for (std::size_t earlier = later; earlier-- > 0;) {
        if (reaches_(earlier, later) || reaches_(later, earlier)) continue;
        if (const Access* access = find_conflict(systems_[earlier], systems_[later])) {
          link(earlier, {later, Edge::Reason::conflict, access->type});
        }
      }
    }
  }

  void sort() {
    std::vector<std::size_t> waiting = graph_.count_predecessors();
    std::set<std::size_t> ready;
    for (std::size_t system = 0; system < waiting.size(); ++system) {
      if (waiting[system] == 0) ready.insert(system);
    }
    while (!ready.empty()) {
      graph_.order.push_back(ready.extract(ready.begin()).value());
      for (const Edge& edge : graph_.edges[graph_.order.back()]) {
        if (--waiting[edge.to] == 0) ready.insert(edge.to);
      }
    }
  }

  /// For the edge that would close the cycle.
  Error cycle_error(std::size_t from, std::size_t to) const {
    std::string path = fmt::format("{} -> {}", systems_[from].name, systems_[to].name);
    std::string note;
    for (std::size_t at = to; at != from;) {
      const Edge& edge = *std::find_if(graph_.edges[at].begin(), graph_.edges[at].end(),
                                       [&](const Edge& each) { return reaches_(each.to, from); });
      if (edge.reason == Edge::Reason::phase) {
        note =
            fmt::format(" ({} is in the input phase, which runs first)", quote(systems_[at].name));
      }
      at = edge.to;
      path += " -> " + systems_[at].name;
    }
    return {ErrorCode::cycle, "systems wait for each other in a cycle: " + path + note};
  }

  std::span<const Declaration> systems_;
  const std::set<std::string>& removed_;
  Reach reaches_;
  Graph graph_;
};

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

std::vector<std::size_t> Graph::count_predecessors() const {
  std::vector<std::size_t> counts(edges.size());
  for (const std::vector<Edge>& from_one : edges) {
    for (const Edge& edge : from_one) ++counts[edge.to];
  }
  return counts;
}

Result<Graph> build_graph(std::span<const Declaration> systems,
                          const std::set<std::string>& removed) {
  return GraphBuilder(systems, removed).build();
}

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
