// A world made of maps, and programs that run on it one step at a time. It shares no code with the
// recorder, the flattener or the world, which the property test holds to it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <vector>

namespace model {

/// Entities are numbered from 1 in the order of their making; 0 is null.
using Id = int;

struct Reference {
  bool is_relative = false;
  int number = 0;
};

/// Types 0 and 1 have a position and an entity, 2 has a position alone, and 3 is a tag.
inline constexpr int type_count = 4;

struct Value {
  std::array<float, 3> at{};
  Id to = 0;
  bool operator==(const Value&) const = default;
};

/// Every program has the parameters `$at` and `$owner`, so its arguments are a `Value` too.
inline constexpr Value default_arguments{{7, 8, 9}, 0};

enum class Action {
  add,
  set_position,
  set_y,
  set_entity,
  remove,
  destroy,
  set_parent,
  raise,
  set_enabled,
  call
};
/// What of a step's value comes from the arguments.
enum class Patch { none, position, x_to_y, entity };

struct Step {
  Action action;
  Reference entity;  ///< For a call, the parent.
  int type;          ///< For a call, which of the earlier programs.
  float number;
  Reference other;
  Patch patch;
  int first = 0;         ///< For a call, where the callee's entities start,
  bool gives_at = true;  ///< and which arguments it has.
  bool gives_owner = true;
};

struct Program {
  int entity_count = 0;
  std::vector<Step> steps;
};

struct Node {
  std::map<int, Value> components;
  Id parent = 0;
  std::vector<Id> children;
  bool is_switched_off = false;
  bool operator==(const Node&) const = default;
};

struct Event {
  Id source;
  Value value;
  bool operator==(const Event&) const = default;
};

class World {
 public:
  std::map<Id, Node> nodes;
  std::vector<Event> events;
  std::size_t skipped = 0;
  std::size_t cycles = 0;

  void replay(const std::vector<Program>& programs, const Value& arguments, Id parent) {
    const Id first = last_ + 1;
    for (int count = 0; count < programs.back().entity_count; ++count) nodes[++last_];
    run(programs, programs.back(), first, arguments, parent);
  }

  bool is_enabled(Id entity) const {
    return entity == 0 ||
           (!nodes.at(entity).is_switched_off && is_enabled(nodes.at(entity).parent));
  }

  /// The enabled entities whose component of type 0 is not what the last call saw.
  std::set<Id> take_changes() {
    std::set<Id> changed;
    std::map<Id, Value> now;
    for (const auto& [id, node] : nodes) {
      if (!is_enabled(id) || !node.components.contains(0)) continue;
      now[id] = node.components.at(0);
      if (!seen_.contains(id) || seen_[id] != now[id]) changed.insert(id);
    }
    seen_ = now;
    return changed;
  }

 private:
  void run(const std::vector<Program>& programs, const Program& program, Id first,
           const Value& arguments, Id parent) {
    const auto resolve = [&](Reference one) {
      return one.is_relative ? first + one.number : one.number;
    };
    for (const Step& step : program.steps) {
      Value value{{step.number, step.number + 1, step.number + 2}, resolve(step.other)};
      if (step.patch == Patch::position) value.at = arguments.at;
      if (step.patch == Patch::x_to_y) value.at[1] = arguments.at[0];
      if (step.patch == Patch::entity) value.to = arguments.to;
      const Id entity = resolve(step.entity);
      if (step.action == Action::call) {
        if (!step.gives_at) value.at = default_arguments.at;
        if (!step.gives_owner) value.to = default_arguments.to;
        call(programs, programs[step.type], first + step.first, value, entity);
      } else if (step.action == Action::raise && (entity == 0 || nodes.contains(entity))) {
        events.push_back({entity, value});
      } else if (step.action == Action::set_enabled && entity == 0) {
        continue;
      } else if (!nodes.contains(entity) || !act(step, entity, value)) {
        ++skipped;
      }
    }
    for (Id entity = first; parent != 0 && entity < first + program.entity_count; ++entity) {
      if (nodes.contains(entity) && nodes[entity].parent == 0 && !set_parent(entity, parent))
        ++skipped;
    }
  }

  void call(const std::vector<Program>& programs, const Program& callee, Id first,
            const Value& arguments, Id parent) {
    if (parent == 0 || nodes.contains(parent))
      return run(programs, callee, first, arguments, parent);
    ++skipped;
    for (int index = 0; index < callee.entity_count; ++index) nodes.erase(first + index);
  }

  bool act(const Step& step, Id entity, Value value) {
    std::map<int, Value>& components = nodes[entity].components;
    if (step.action == Action::set_parent) return set_parent(entity, value.to);
    if (step.action == Action::set_enabled) {
      nodes[entity].is_switched_off = step.type != 0;
    } else if (step.action == Action::destroy) {
      set_parent(entity, 0);
      erase_tree(entity);
    } else if (step.action == Action::remove) {
      components.erase(step.type);
    } else if (step.action == Action::add) {
      components[step.type] =
          step.type == 3 ? Value{} : Value{value.at, step.type == 2 ? 0 : value.to};
    } else if (!components.contains(step.type)) {
      return false;
    } else if (step.action == Action::set_entity) {
      components[step.type].to = value.to;
    } else if (step.action == Action::set_y) {
      components[step.type].at[1] = value.at[1];
    } else {
      components[step.type].at = value.at;
    }
    return true;
  }

  bool set_parent(Id child, Id parent) {
    if (parent != 0 && !nodes.contains(parent)) return false;
    for (Id above = parent; above != 0; above = nodes[above].parent) {
      if (above != child) continue;
      ++cycles;
      return true;
    }
    if (nodes[child].parent != 0) std::erase(nodes[nodes[child].parent].children, child);
    nodes[child].parent = parent;
    if (parent != 0) nodes[parent].children.push_back(child);
    return true;
  }

  void erase_tree(Id entity) {
    for (const Id child : nodes[entity].children) erase_tree(child);
    nodes.erase(entity);
  }

  Id last_ = 0;
  std::map<Id, Value> seen_;
};

}  // namespace model
