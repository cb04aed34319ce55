// The toolchain's resolved form, which `diff`, `explain` and `dump --yaml` all work from.
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include <toolchain/language/model/project.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {

using namespace toolchain;
using prefab::detail::is_sequence;

/// "prefabs/ship.yaml:12", safe to show.
inline std::string line_text(const Project& project, Location where) {
  return printable(project.source_of(where).name) + ":" + std::to_string(project.line_of(where));
}

/// Where a diagnostic points, in the text that it is about.
inline std::uint32_t offset_of(const SourceSpan& span, const SourceText& source) {
  std::uint32_t start = 0;
  for (auto end = static_cast<std::uint32_t>(source.text().size()); start < end;) {
    const std::uint32_t middle = start + (end - start) / 2;
    source.line_of(middle) < span.line ? start = middle + 1 : end = middle;
  }
  if (start == 0 && source.text().starts_with(byte_order_mark)) start = byte_order_mark.size();
  return start + static_cast<std::uint32_t>(
                     first_characters(source.text().substr(start), span.column - 1).size());
}

/// A place together with all those above it, so that it can be kept.
class Trail {
 public:
  explicit Trail(const Place& place) { copy(place); }
  /// The path must lead to an entity.
  Trail(const ResolvedEntity& root, std::string_view path) : places_{{&root}} {
    while (!path.empty()) {
      const std::string_view name = take_until(path, '/');
      if (!name.empty()) places_.push_back(end().below(*end().entity->find_child(name)));
    }
  }
  Trail(Trail&&) = default;
  Trail& operator=(Trail&&) = default;

  const Place& end() const { return places_.back(); }

 private:
  void copy(const Place& place) {
    if (place.parent != nullptr) copy(*place.parent);
    places_.push_back({place.entity, places_.empty() ? nullptr : &end(), place.child});
  }

  std::list<Place> places_;
};

/// The prefabs that an entity's own `extends` names, as far as they exist.
inline std::vector<const ResolvedPrefab*> bases_in(const EntitySyntax& entity,
                                                   const Project& project) {
  std::vector<const ResolvedPrefab*> bases;
  for (const Name& name : entity.bases) {
    if (const ResolvedPrefab* base = project.find_prefab(name.text)) bases.push_back(base);
  }
  return bases;
}

/// `A, B`.
inline std::string names_of(std::span<const ResolvedPrefab* const> prefabs) {
  std::string text;
  for (const ResolvedPrefab* prefab : prefabs) append_item(text, prefab->name);
  return text;
}

/// `["A", "B"]`.
inline std::string json_names_of(std::span<const ResolvedPrefab* const> prefabs) {
  std::string text;
  for (const ResolvedPrefab* prefab : prefabs) append_item(text, json_string(prefab->name));
  return '[' + text + ']';
}

/// For maps whose key is two pointers.
struct PairHash {
  template <class Pair>
  std::size_t operator()(const Pair& pair) const {
    return std::hash<const void*>{}(pair.first) * 31 + std::hash<const void*>{}(pair.second);
  }
};

}  // namespace prefab::review
