// A project read and resolved, but not baked: what the compiler and the review tools work from.
#pragma once

#include <deque>
#include <memory>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <toolchain/language/model/resolved.hpp>
#include <toolchain/syntax/document.hpp>

namespace prefab::toolchain {

struct Project;

struct ProjectOptions {
  ReadOptions read;
  /// More sources, whose definitions are hidden by any of the same name in the main ones.
  Input context;
  bool schemas_only = false;
  /// What the main sources of this other project define hides the context's definitions too.
  const Project* rival = nullptr;
};

/// Everything in it points into it, so it cannot be copied; it can be moved. Any number of threads
/// may read it. Unless `report` is ok, the rest is incomplete.
struct Project {
  Report report;
  /// By the number in a `Location`, less one. Null where a workspace's file is not in this project.
  std::vector<std::shared_ptr<const SourceText>> sources;
  std::vector<std::shared_ptr<const Document>> documents;
  SchemaModel schema;
  /// Sorted by name, abstract and context ones included.
  std::vector<const ResolvedPrefab*> prefabs;
  /// The same, each after all that it extends or nests.
  std::vector<const ResolvedPrefab*> dependency_order;

  /// By name or by old name. Null if there is none.
  const ResolvedPrefab* find_prefab(std::string_view name) const {
    const auto found = prefab_names.find(name);
    return found == prefab_names.end() ? nullptr : found->second;
  }
  /// `where` must be somewhere.
  const SourceText& source_of(Location where) const { return *sources[where.file - 1]; }
  /// Whether it lies in one of `ProjectOptions::context`.
  bool is_context(Location where) const { return context_files.contains(where.file); }
  std::uint32_t line_of(Location where) const { return source_of(where).line_of(where.offset); }

  std::unordered_map<std::string_view, ResolvedPrefab*> prefab_names;
  std::set<std::uint32_t> context_files;
  std::deque<ResolvedPrefab> prefab_storage;
  std::deque<FieldModel> parameter_storage;
  std::deque<Arena> arenas;
};

}  // namespace prefab::toolchain
