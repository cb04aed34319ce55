#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <toolchain/language/file_system.hpp>
#include <toolchain/language/model/project.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/suggest.hpp>

namespace prefab::toolchain {

/// What all the stages that turn nodes into a project share, and the checks that they all make.
class Context {
 public:
  /// `files` is where assets are looked for. It may be null if there is no asset root.
  Context(Project& target, const ProjectOptions& settings, Reporter& problems,
          const FileSystem* files = nullptr);

  Project& project;
  const ProjectOptions& options;
  Reporter& reporter;
  Arena& arena;
  bool has_unread_file = false;  ///< It may define any name.

  Edition new_edition() { return ++edition_; }

  /// Reports that `node` is not what was `wanted`, unless it was reported before.
  void mismatch(const Node& node, std::string_view wanted, std::string help = {});
  /// The entries of a map, which may be left empty. `what` names it, as in "'children'", and
  /// `help` is for whoever wrote no map there.
  std::span<const Entry> section(const Node* node, std::string_view what, std::string help = {});
  /// Whether `node` is such a map, with no keys but these.
  bool check_keys(const Node& node, std::initializer_list<std::string_view> keys,
                  std::string_view what, std::string help = {});
  /// The names in a list, which may be left empty, or one name.
  std::vector<Name> names(const Node* node, std::string_view wanted);
  bool check_identifier(const Name& name, std::string_view what);
  /// Reads `doc` and `was`.
  void describe(Definition& definition, const Node& body);

  /// Reports a name that is not among those that `offer` gives to the suggestion.
  Problem& unknown(const Name& name, std::string message,
                   const std::function<void(Suggestion&)>& offer);
  void defined_twice(const Name& name, Location first, std::string_view what);
  /// Makes `name` stand for the last of `members`, which are the type's fields or enumerators.
  template <class Members>
  void add_member(TypeModel& type, const Name& name, const Members& members,
                  std::string_view what) {
    const auto index = static_cast<std::uint32_t>(members.size() - 1);
    const auto [found, is_new] = type.members.emplace(name.text, index);
    if (!is_new) defined_twice(name, members[found->second].where, what);
  }
  /// Warns if `used` is an old name of `definition`.
  void check_renamed(const Name& used, const Definition& definition);
  /// Whether a definition of this name may have been lost to an error that is already reported.
  bool may_be_lost(std::string_view name);
  void lose(const Node& definitions);

  /// These report what they do not find, and give null.
  const ResolvedPrefab* find_prefab(const Name& name);
  const TypeModel* find_type(const Name& name, Role role);

  /// Whether it is under the asset root. The project's report then depends on that.
  bool asset_exists(std::string_view path);

 private:
  const FileSystem* files_;
  std::vector<std::string_view> unparsed_;  // Lost text that may define any of its words.
  std::unordered_map<std::string_view, bool> lost_;
  std::unordered_map<std::string_view, bool> assets_;
  Edition edition_ = 0;
};

inline Name name_of(const Node& node) { return {node.text(), node.where}; }

/// "a component", "an enum".
std::string_view describe_kind(const TypeModel& type);

}  // namespace prefab::toolchain
