// Prefabs with all their bases, nesting and edits applied.
//
// Nothing here changes once it is made, and whatever a prefab inherits unchanged is the very same
// object as in its base, so a comparison can skip equal pointers. That is possible because an
// entity does not know where it stands: paths and `$name`s count levels upwards, and get their
// meaning from a `Place`. What was removed stays behind as a marker with the line that removed it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <toolchain/language/model/value.hpp>

namespace prefab::toolchain {

struct ResolvedEntity;
struct ResolvedPrefab;

/// The prefabs that each added a component without having inherited it.
struct Adder {
  const ResolvedPrefab* prefab;
  const Adder* earlier;
};

struct ResolvedComponent {
  const TypeModel* type = nullptr;
  const Value* value = nullptr;  ///< Null if it was removed.
  Location where;                ///< The last line that named it: to add, edit or remove it.
  Location added;                ///< The line that added it.
  const ResolvedPrefab* writer = nullptr;  ///< The prefab in which `where` lies.
  const ResolvedComponent* overrode = nullptr;
  const Adder* adders = nullptr;
};

struct ResolvedChild {
  std::string_view name;
  const ResolvedEntity* entity = nullptr;  ///< Null if it was removed.
  Location where;                          ///< The line that declared it, or that removed it.
  const ResolvedPrefab* writer = nullptr;  ///< The prefab in which `where` lies.
  /// The child that was removed, or the removal that made room for this one.
  const ResolvedChild* overrode = nullptr;
  std::uint32_t order = 0;  ///< Rises from one sibling to the next.
};

struct ResolvedEvent {
  const Value* value = nullptr;  ///< Its type is the event's.
  Location where;
  Location removed;  ///< The line that removed it, if one did.
  Edition edition = 0;
};

struct ResolvedParameter {
  const FieldModel* declaration = nullptr;
  /// The declared default, or the last `with`, which overrode the earlier ones. It belongs to the
  /// entity that has the parameter.
  const Value* value = nullptr;
  std::uint32_t order = 0;
};

/// Whether a spawn can still set a root's parameter that has this value. A baked default cannot
/// hold an entity, so a `with` that gives it one fixes it.
inline bool stays_open(const Value& value) { return !value.has_path; }

/// What an entity and all below it expand to.
struct Totals {
  std::uint64_t entities = 1;
  std::uint64_t values = 0;
  std::uint64_t bytes = 0;
};

struct ResolvedEntity {
  SharedMap<const ResolvedComponent*> components;  ///< By type name, with the removed ones.
  SharedMap<const ResolvedChild*> children;        ///< By name, with the removed ones.
  SharedMap<std::string_view> renamed_children;    ///< Present names by old ones.
  SharedMap<ResolvedParameter> parameters;         ///< By name and by old name.
  SharedList<ResolvedEvent> events;                ///< In order.
  SharedList<ResolvedEvent> removed_events;
  /// For a child, what it was declared with: its bases, its `was` and its `doc`, among others.
  const EntitySyntax* declaration = nullptr;
  /// Set if it is this prefab, changed at most in its parameters and its root's components.
  const ResolvedPrefab* instance_of = nullptr;
  Totals totals;
  std::uint32_t next_order = 0;
  std::uint32_t parameter_count = 0;
  std::uint16_t height = 0;  ///< At least the number of levels below it.
  std::uint8_t unsure = 0;
  bool is_dynamic = false;  ///< It, or something below it, may hold a `$name` or an entity path.

  /// These leave out what was removed. A child is found by an old name too.
  const ResolvedComponent* find_component(std::string_view name) const;
  const ResolvedChild* find_child(std::string_view name) const;
  std::vector<const ResolvedComponent*> components_by_name() const;
  std::vector<const ResolvedChild*> children_in_order() const;
  /// Inherited ones first.
  std::vector<const ResolvedParameter*> parameters_in_order() const;
};

struct PrefabPatch {
  const EntitySyntax* syntax = nullptr;
  const ResolvedEntity* seen = nullptr;  ///< Its target, as the lines before it left that.
};

struct ResolvedPrefab : Definition {
  const PrefabSyntax* syntax = nullptr;  ///< Null for a prefab that comes from a bundle.
  std::size_t rank = 0;                  ///< Its place in `Project::dependency_order`.
  bool is_abstract = false;
  bool is_context = false;                   ///< It comes from a context source.
  std::vector<const ResolvedPrefab*> bases;  ///< As its `extends` lists them.
  std::vector<const FieldModel*> own_parameters;
  std::vector<PrefabPatch> patches;                 ///< In the order of their layers.
  std::vector<const ResolvedPrefab*> dependencies;  ///< All that its lines extend or nest.
  const ResolvedEntity* inherited = nullptr;        ///< Its bases alone, before its own edits.
  const ResolvedEntity* root = nullptr;
};

/// An entity as it stands in one prefab: `Place{prefab.root}`, and from there `below`. It points at
/// its parent's place, which must outlive it.
struct Place {
  const ResolvedEntity* entity = nullptr;
  const Place* parent = nullptr;
  const ResolvedChild* child = nullptr;  ///< Null for the root.

  Place below(const ResolvedChild& next) const { return {next.entity, this, &next}; }
  const Place& above(std::size_t levels) const;
  /// "/" for the root, "/left/barrel" below it.
  std::string path() const;
};

/// A literal value, and the place whose entity paths and `$name`s it uses.
struct Bound {
  const Value* value = nullptr;
  const Place* place = nullptr;
  /// Set if a spawn can replace it: it is then the default of this parameter of the root, or of
  /// the `part` of that which these indices of fields and items lead to.
  const FieldModel* open = nullptr;
  std::vector<std::uint32_t> part;
  /// The formula or draw that it is the result of, with no arguments and the first outcomes.
  const Value* sampled = nullptr;
  bool is_computed = false;  ///< Each spawn works that out anew.

  /// Whether one spawn may have another value here than the next.
  bool varies() const { return open != nullptr || is_computed; }

  /// Item `index` of `value->items()`, followed in turn.
  Bound item(std::size_t index) const;
  /// "at" or "at.x", for a value that is open.
  std::string open_name() const;
  /// The path from the root that an `entity` value names, if it is not null.
  std::optional<std::string> target() const;
};

/// What a value of the entity at `place` stands for, through any `$name`, `with` and formula.
Bound follow(const Value& value, const Place& place);
/// The same, but it stops at a `Form::computed`, and gives that as the value.
Bound follow_parameters(const Value& value, const Place& place);

}  // namespace prefab::toolchain
