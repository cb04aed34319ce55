// Applies what one prefab writes to an entity, and with that combines several bases.
//
//   A: {components: {Loot: {tags: [a]}}, children: {x: {}}}
//   B: {extends: A, components: {Loot: {tags: {append: [b]}}}, remove: {children: [x]}}
//   C: {extends: A, components: {Loot: {tags: {append: [c]}}}, override: {x: {...}}}
//   D: {extends: [B, C]}
//
// D's ancestors are A, B, C (lineage.hpp). Their results are never merged; their lines are applied
// in turn. B is resolved already, and is A and B, so D starts from that, and an editor *reapplies*
// C's lines to it. It walks two entities side by side:
//
//                                      tags     x
//   seen     what C inherited: A       [a]      is there
//   entity   what is at hand: B        [a, b]   is removed
//
// A line gets its meaning from `seen`, and has its effect on `entity`. So the append gives
// [a, b, c]. The override is meant for A's x, which `seen` has and `entity` has lost, so it is
// skipped, as it would be if B had declared another x. Children are told apart by their `writer`,
// and components by their `adders`.
//
// When C itself is resolved the two entities start out equal, and a line with no target is an
// error. That is where C's mistakes are reported; a reapplication only reports clashes of bases.
#pragma once

#include <string_view>
#include <vector>

#include <toolchain/language/resolve/lineage.hpp>

namespace prefab::toolchain {

/// Each is used once.
class EntityEditor {
 public:
  /// To reapply edits, `combined_at` is the `extends` that asks for that.
  EntityEditor(Context& context, ValueReader& values, Lineages& lineages,
               const ResolvedPrefab& writer, Location combined_at = {});

  const ResolvedEntity* edit_root(ResolvedEntity root);
  /// After that, for each of the writer's patches in turn.
  const ResolvedEntity* patch_root(ResolvedEntity root, const PrefabPatch& patch);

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
    const EntitySyntax* body;
  };

  Site site(const Target& target) const;
  /// The keys that come before `override`, and those that come after it.
  void edit(const Target& target, const EntitySyntax& body);
  void add_own(const Target& target, const EntitySyntax& body);
  bool repeats_name(std::span<const Entry> entries, const Entry& entry, const Definition& named);
  void clash_of_bases(std::string_view what, const Name& second, Location first);
  static void note_inheritance(Problem& problem, const Target& target);

  // In parameters.cpp:
  void set_arguments(const Target& target, std::span<const Entry> entries);
  void declare_parameters(const Target& target);
  void declare_parameter_name(const Target& target, const Name& name,
                              const ResolvedParameter& parameter);

  // In components.cpp:
  void set_component(ResolvedEntity& entity, ResolvedComponent component);
  void remove_component(const Target& target, const Name& name);
  void write_component(const Target& target, const Entry& entry, const TypeModel& type,
                       const EntitySyntax& body);
  void write_components(const Target& target, const EntitySyntax& body);
  void remove_events(const Target& target, const Name& name);
  void add_event(const Target& target, const Entry& entry);

  // In children.cpp:
  void set_child(ResolvedEntity& parent, const ResolvedChild& child);
  std::string_view relative_path(std::string_view path) const;
  void edit_descendant(const Target& target, std::string_view rest, const PathEdit& change);
  void report_missing_child(const Target& target, std::string_view name, const PathEdit& change);
  void apply_overrides(const Target& target, std::span<const EntitySyntax> overrides);
  bool check_child_name(const Target& target, const Name& name, const EntitySyntax& child);
  void declare_child(const Target& target, const EntitySyntax& body);
  void add_old_names(const Target& target, const EntitySyntax& child);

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
