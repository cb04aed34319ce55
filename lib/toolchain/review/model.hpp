// The compiler's resolved form, which `diff`, `explain` and `json-schema` all work from.
#pragma once

#include <toolchain/language/project.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {

using toolchain::append_item;
using toolchain::Arena;
using toolchain::Bound;
using toolchain::counted;
using toolchain::Definition;
using toolchain::Entry;
using toolchain::EnumeratorModel;
using toolchain::FieldModel;
using toolchain::Form;
using toolchain::json_string;
using toolchain::Location;
using toolchain::Name;
using toolchain::Node;
using toolchain::NodeKind;
using toolchain::Place;
using toolchain::printable;
using toolchain::Project;
using toolchain::quote;
using toolchain::ResolvedChild;
using toolchain::ResolvedComponent;
using toolchain::ResolvedEntity;
using toolchain::ResolvedEvent;
using toolchain::ResolvedParameter;
using toolchain::ResolvedPrefab;
using toolchain::shortened;
using toolchain::take_until;
using toolchain::TypeModel;
using toolchain::Value;

/// An array or any list.
constexpr bool is_sequence(Kind kind) { return kind >= Kind::array && kind <= Kind::list; }

/// For maps whose key is two pointers.
struct PairHash {
  template <class Pair>
  std::size_t operator()(const Pair& pair) const {
    return std::hash<const void*>{}(pair.first) * 31 + std::hash<const void*>{}(pair.second);
  }
};

}  // namespace prefab::review
