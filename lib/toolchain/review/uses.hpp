// Finds a thing by the name that a user gives it, and the places that name it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <toolchain/language/projects.hpp>
#include <toolchain/review/model.hpp>

namespace prefab::review {

/// In the order of `NameKind`.
inline constexpr std::array<std::string_view, 7> kind_words{
    "prefab", "type", "constant", "field", "value", "parameter", "child"};

struct Named {
  NameKind kind;
  Definition definition;
  /// The type that has a field or a value, or the prefab that declares a parameter or a child.
  const DefinitionSyntax* owner = nullptr;
  const FieldModel* field = nullptr;  ///< For a field or a parameter, if `named_at` found it.
};

/// `name` is as in `Weapon.damage` or `Ship/left/barrel`, and may have old names in it.
Result<Named> find_named(const Project& project, NameKind kind, std::string_view name);
/// It fails if two layers each have their own thing of that name.
Result<Named> find_named(const Projects& projects, NameKind kind, std::string_view name);
/// The same for the name that is written at a place, be that its definition or a use.
std::optional<Named> named_at(const Project& project, Location where);
/// These throw `Exception`, with a suggestion.
const ResolvedPrefab& require_prefab(const Project& project, std::string_view name);
const TypeModel& require_type(const Project& project, std::string_view name);
/// A field, a lane or a union's case.
const FieldModel& require_field(const TypeModel& type, std::string_view name);

/// By file name and position, one for each place. The project must have recorded its uses.
std::vector<Use> uses_of(const Project& project, const Named& named);
std::vector<Use> uses_of(const Projects& projects, const Named& named);
std::string uses_text(const Projects& projects, std::span<const Use> uses, bool is_json);

}  // namespace prefab::review
