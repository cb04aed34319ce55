// The compiler's resolved form, which `diff`, `explain` and `json-schema` all work from.
#pragma once

#include <prefab/compiler/detail/project.hpp>
#include <prefab/compiler/detail/text.hpp>

namespace prefab::review::detail {

using compiler::detail::append_item;
using compiler::detail::Arena;
using compiler::detail::Bound;
using compiler::detail::counted;
using compiler::detail::Definition;
using compiler::detail::Entry;
using compiler::detail::EnumeratorModel;
using compiler::detail::FieldModel;
using compiler::detail::Form;
using compiler::detail::json_string;
using compiler::detail::Location;
using compiler::detail::Name;
using compiler::detail::Node;
using compiler::detail::NodeKind;
using compiler::detail::Place;
using compiler::detail::printable;
using compiler::detail::Project;
using compiler::detail::quote;
using compiler::detail::ResolvedChild;
using compiler::detail::ResolvedComponent;
using compiler::detail::ResolvedEntity;
using compiler::detail::ResolvedEvent;
using compiler::detail::ResolvedParameter;
using compiler::detail::ResolvedPrefab;
using compiler::detail::shortened;
using compiler::detail::take_until;
using compiler::detail::TypeModel;
using compiler::detail::Value;

/// An array or any list.
constexpr bool is_sequence(Kind kind) { return kind >= Kind::array && kind <= Kind::list; }

/// For maps whose key is two pointers.
struct PairHash {
  template <class Pair>
  std::size_t operator()(const Pair& pair) const {
    return std::hash<const void*>{}(pair.first) * 31 + std::hash<const void*>{}(pair.second);
  }
};

}  // namespace prefab::review::detail
