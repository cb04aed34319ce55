#pragma once

#include <cstdint>
#include <utility>

namespace prefab::detail {

/// Ordered trees over the indices from 1 up; 0 is "none". It is a view of links that its owner
/// keeps. No operation recurses or allocates.
class Forest {
 public:
  /// All zeros for a node that stands alone.
  struct Links {
    std::uint32_t parent = 0;
    std::uint32_t first_child = 0;
    std::uint32_t next = 0;
    std::uint32_t previous = 0;  ///< For a first child, the last one.
  };

  explicit Forest(Links* links = nullptr) : links_(links) {}

  Links* data() { return links_; }
  /// For when its owner has moved the links.
  void point_at(Links* links) { links_ = links; }
  const Links& operator[](std::uint32_t node) const { return links_[node]; }

  /// Makes `child`, which has no parent, the last child of `parent`.
  static void append(Links* links, std::uint32_t child, std::uint32_t parent) {
    links[child].parent = parent;
    if (const std::uint32_t first = links[parent].first_child; first == 0) {
      links[parent].first_child = child;
      links[child].previous = child;
    } else {
      const std::uint32_t last = links[first].previous;
      links[last].next = child;
      links[child].previous = last;
      links[first].previous = child;
    }
  }

  void detach(std::uint32_t child) {
    Links& own = links_[child];
    if (own.parent == 0) return;
    std::uint32_t& first = links_[own.parent].first_child;
    links_[own.next != 0 ? own.next : first].previous = own.previous;
    (first == child ? first : links_[own.previous].next) = own.next;
    own = {.first_child = own.first_child};
  }

  /// With `parent` 0 it becomes a root. Returns false, and changes nothing, if it would be a cycle.
  bool set_parent(std::uint32_t child, std::uint32_t parent) {
    if (parent != 0 && lies_within(parent, child)) return false;
    detach(child);
    if (parent != 0) append(links_, child, parent);
    ++parents_set_;
    return true;
  }
  /// Goes up with each `set_parent`.
  std::uint64_t parents_set() const { return parents_set_; }

  /// The node after `node` in a pre-order walk of the tree under `top`, or 0 at its end.
  std::uint32_t next_in_tree(std::uint32_t node, std::uint32_t top) const {
    if (links_[node].first_child != 0) return links_[node].first_child;
    for (; node != top; node = links_[node].parent) {
      if (links_[node].next != 0) return links_[node].next;
    }
    return 0;
  }

  /// One step of a pre-order walk over a whole tree, which clears the links that it is done with.
  static std::uint32_t dismantle(Links* links, std::uint32_t node) {
    if (links[node].first_child != 0) return links[node].first_child;
    while (node != 0) {
      const Links own = std::exchange(links[node], {});
      if (own.next != 0) return own.next;
      node = own.parent;
    }
    return 0;
  }

 private:
  /// Whether `node` is `top` or lies below it. Any of three walks can settle that, and in a long
  /// chain two of them are long, so they take turns: up from `node`, up from `top`, and down.
  bool lies_within(std::uint32_t node, std::uint32_t top) const {
    const std::uint32_t over_top = links_[top].parent;
    std::uint32_t from_node = node;
    std::uint32_t from_top = over_top;
    for (std::uint32_t below = top; below != 0; below = next_in_tree(below, top)) {
      if (from_node == top || below == node) return true;
      if (from_node == 0 || from_node == over_top || from_top == node) return false;
      from_node = links_[from_node].parent;
      from_top = links_[from_top].parent;
    }
    return false;
  }

  Links* links_;
  std::uint64_t parents_set_ = 0;
};

}  // namespace prefab::detail
