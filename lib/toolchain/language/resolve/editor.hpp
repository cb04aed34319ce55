#pragma once

#include <string_view>
#include <vector>

#include <toolchain/language/resolve/lineage.hpp>

namespace prefab::toolchain {

/// Applies what one prefab writes, once. Each edit is aimed at something in what the writer itself
/// inherited ("seen"), and is made to the entity at hand. The two differ only when edits are
/// reapplied, and then one whose target a sibling base has removed is skipped.
class EntityEditor {
 public:
  /// To reapply edits, `combined_at` is the `extends` that asks for that.
  EntityEditor(Context& context, ValueReader& values, Lineages& lineages,
               const ResolvedPrefab& writer, Location combined_at = {});

  const ResolvedEntity* edit_root(ResolvedEntity root);

  /// All that these edits can have made wrong was set in or after this edition. After a removal it
  /// is zero, since any path may have lost its target.
  Edition unchecked_since() const { return unchecked_since_; }

 private:
  struct Target {
    ResolvedEntity& entity;
    const ResolvedEntity& seen;
    Location extends;  ///< Through which `seen` was inherited.
    bool is_reapplied;
  };
  /// A path under `remove` or `override`. Only the latter has a body.
  struct PathEdit {
    Name path;
    const Node* body;
  };

  Site site(const Target& target) const;
  void check_keys(ResolvedEntity& entity, const Node& body,
                  std::initializer_list<std::string_view> keys, std::string_view what);
  std::span<const Entry> section(const Target& target, const Node* node, std::string_view key,
                                 Unsure part);
  /// The keys that come before `override`, and those that come after it.
  void edit(const Target& target, const Node& body);
  void add_own(const Target& target, const Node& body);
  bool repeats_name(std::span<const Entry> entries, const Entry& entry, const Definition& named);
  void clash_of_bases(std::string_view what, const Name& second, Location first);
  static void note_inheritance(Problem& problem, const Target& target);

  // In parameters.cpp:
  void set_arguments(const Target& target, const Node* with);
  void declare_parameters(const Target& target);
  void declare_parameter_name(const Target& target, const Name& name,
                              const ResolvedParameter& parameter);

  // In components.cpp:
  void set_component(ResolvedEntity& entity, ResolvedComponent component);
  void remove_component(const Target& target, const Name& name);
  void write_component(const Target& target, const Entry& entry, const TypeModel& type,
                       const Node& body);
  void remove_events(const Target& target, const Name& name);
  void add_event(const Target& target, const Node& item);

  // In children.cpp:
  void set_child(ResolvedEntity& parent, const ResolvedChild& child);
  std::string_view relative_path(std::string_view path) const;
  void edit_descendant(const Target& target, std::string_view rest, const PathEdit& change);
  void report_missing_child(const Target& target, std::string_view name, const PathEdit& change);
  void apply_overrides(const Target& target, const Node* overrides);
  bool check_child_name(const Target& target, const Name& name);
  void declare_child(const Target& target, const Entry& entry);

  Context& context_;
  ValueReader& values_;
  Lineages& lineages_;
  const ResolvedPrefab& writer_;
  Location combined_at_;
  Edition edition_;
  Edition unchecked_since_ = edition_;
  const ResolvedEntity* own_root_ = nullptr;  // Has the parameters that the writer can name.
  std::vector<std::string_view> path_;        // From the writer's root to the entity at hand.
};

}  // namespace prefab::toolchain
