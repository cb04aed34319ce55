#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include <prefab/world/detail/view.hpp>

namespace prefab {

/// An entity's children, in order; none if it is dead. An iterator is invalidated when its own
/// child is destroyed or given another parent, and when the world ends.
class Children {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Entity;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Entity;

    Iterator() = default;
    Entity operator*() const { return table_->at(index_); }
    Iterator& operator++() {
      index_ = table_->next_sibling(index_);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    friend bool operator==(Iterator left, Iterator right) { return left.index_ == right.index_; }

   private:
    friend class Children;
    const detail::EntityView* table_ = nullptr;
    std::uint32_t index_ = 0;
  };
  using value_type = Entity;
  using const_iterator = Iterator;

  Iterator begin() const { return first_; }
  Iterator end() const { return {}; }
  bool empty() const { return first_.index_ == 0; }

 private:
  friend class World;
  Children(const detail::EntityView& table, Entity parent) {
    first_.table_ = &table;
    if (table.is_alive(parent)) first_.index_ = table.first_child(parent.index);
  }

  Iterator first_;
};

}  // namespace prefab
