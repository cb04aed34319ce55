// A project read and resolved, but not baked: what the compiler and the review tools work from.
#pragma once

#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <toolchain/language/model/resolved.hpp>
#include <toolchain/language/model/working.hpp>
#include <toolchain/syntax/document.hpp>

namespace prefab::toolchain {

struct Project;
struct Samples;
class Table;

struct Constant : Definition {
  const Node* value = nullptr;  ///< For a table, its rows. Null if it has a mistake.
  const Round* base = nullptr;  ///< If that is a patch's, it gives `base` the earlier value.
  const DefinitionSyntax* declaration = nullptr;
  std::vector<const DefinitionSyntax*> patches{};
};

struct ProjectOptions {
  ReadOptions read;
  /// More sources, whose definitions are hidden by any of the same name in the main ones.
  Input context;
  bool schemas_only = false;
  /// What the main sources of this other project define hides the context's definitions too.
  const Project* rival = nullptr;
  bool record_uses = false;  ///< Fills in `Project::uses`.
  /// Does not first load the bases alone, which only a bake needs once they have been checked.
  bool trusts_bases = false;
};

/// A `value` is an enum's value, a flag or a union's case.
enum class NameKind : std::uint8_t { prefab, type, constant, field, value, parameter, child };

/// One place that names something which is defined elsewhere.
struct Use {
  Location where;          ///< Of just that name, which may be a part of a scalar.
  std::uint32_t size = 0;  ///< In bytes.
  NameKind kind = NameKind::prefab;
  Location target;        ///< Of the name in its definition. Nowhere for a built-in type.
  std::string_view name;  ///< Its present one. All that one loop defines have the same `target`.
  bool is_old = false;    ///< It is written by an old name.
  /// Those bytes are the name, and can be replaced. Else the name is put together, or spelt with
  /// escapes, and `where` is only the scalar that gives it.
  bool is_verbatim = true;

  friend auto operator<=>(const Use&, const Use&) = default;
};

/// Everything in it points into it, so it cannot be copied; it can be moved. Any number of threads
/// may read it. Unless `report` is ok, the rest is incomplete.
struct Project {
  Report report;
  /// By the number in a `Location`, less one. Null where a workspace's file is not in this project.
  std::vector<std::shared_ptr<const SourceText>> sources;
  std::vector<std::shared_ptr<const Document>> documents;
  std::deque<DefinitionSyntax> declarations;
  SchemaModel schema;
  std::map<std::string_view, Constant> constants;
  /// Sorted by name, abstract and context ones included.
  std::vector<const ResolvedPrefab*> prefabs;
  /// The same, each after all that it extends or nests.
  std::vector<const ResolvedPrefab*> dependency_order;
  /// Sorted, and each once. Also filled in, as far as it can be, if there are errors.
  std::vector<Use> uses;
  /// With `uses`: where each prefab or child with a `for` or an `if` starts, and where the text of
  /// it ends that was never read, since no round of it was made. That is 0 if one was.
  std::map<Location, std::uint32_t> unread;
  /// The names of the constants that each declaration's own lines read.
  std::map<const DefinitionSyntax*, std::set<std::string_view>> constants_read;

  /// The bases alone, if it has any and they were not trusted.
  std::shared_ptr<const Project> below;
  /// What the main sources' optional patches did not find.
  std::vector<std::string_view> absent_targets;

  /// By name or by old name. Null if there is none.
  const ResolvedPrefab* find_prefab(std::string_view name) const {
    const auto found = prefab_names.find(name);
    return found == prefab_names.end() ? nullptr : found->second;
  }
  const Constant* find_constant(std::string_view name) const {
    const auto found = constants.find(name);
    return found == constants.end() ? nullptr : &found->second;
  }
  /// The declaration in which a place lies, or the last before it. Null if its file has none.
  const DefinitionSyntax* owner_of(Location where) const {
    const auto next = owners.upper_bound(where);
    const bool has_one = next != owners.begin() && std::prev(next)->first.file == where.file;
    return has_one ? std::prev(next)->second : nullptr;
  }
  /// `where` must be somewhere.
  const SourceText& source_of(Location where) const { return *sources[where.file - 1]; }
  /// Whether it lies in one of `ProjectOptions::context`.
  bool is_context(Location where) const { return context_files.contains(where.file); }
  /// Whether it lies in one of `ReadOptions::bases`.
  bool is_in_base(Location where) const { return base_files.contains(where.file); }
  /// The index of that base. The main sources come after all of them, and the context before.
  int layer_of(Location where) const {
    const auto base = base_files.find(where.file);
    return base != base_files.end() ? base->second
           : is_context(where)      ? -1
                                    : std::numeric_limits<int>::max();
  }
  std::uint32_t line_of(Location where) const { return source_of(where).line_of(where.offset); }

  std::unordered_map<std::string_view, ResolvedPrefab*> prefab_names;
  std::map<Location, const DefinitionSyntax*> owners;
  std::set<std::uint32_t> context_files;
  std::map<std::uint32_t, int> base_files;
  std::deque<ResolvedPrefab> prefab_storage;
  std::deque<FieldModel> parameter_storage;
  std::map<std::uint32_t, std::shared_ptr<const Table>> tables;  // By file number.
  std::shared_ptr<Samples> samples;
  std::deque<Arena> arenas;
};

}  // namespace prefab::toolchain
