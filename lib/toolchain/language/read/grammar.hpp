// Checks where each of the language's keys stands and what shape follows it, and lowers documents
// to the typed tree of model/syntax_tree.hpp.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include <toolchain/language/model/keys.hpp>
#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// `{edit: ..., remove: ..., append: ...}`. Each is null where it is not written.
struct EditSyntax {
  const Node* edit;
  const Node* remove;
  const Node* append;
};

/// `{axis: ..., degrees: ...}`.
struct RotationSyntax {
  const Node& axis;
  const Node& degrees;
};

/// `{$random: ...}` or `{$pick: ...}`.
struct DrawSyntax {
  bool is_pick;
  const Node& outcomes;
};

class Grammar {
 public:
  explicit Grammar(Context& context) : context_(context) {}

  /// Fills in the project's `declarations`, in the order of its documents.
  void list_declarations();
  TypeSyntax lower_type(const DefinitionSyntax& declaration);
  ConstantSyntax lower_constant(const DefinitionSyntax& declaration);
  PrefabSyntax lower_prefab(const DefinitionSyntax& declaration);

  // A map means these only where a value of a certain type is expected, so the reader of values
  // asks. They give nothing after a mistake.
  std::optional<EditSyntax> lower_edit(const Node& map, Kind edited);
  static bool is_draw(const Node& map);
  std::optional<DrawSyntax> lower_draw(const Node& map);
  static bool is_rotation(const Node& map);
  std::optional<RotationSyntax> lower_rotation(const Node& map);

 private:
  bool check_keys(const Node& node, Keys keys, std::string_view what, std::string help = {});
  std::string key_hint(const Entry& entry, const Node& map, Keys keys) const;
  std::span<const Entry> entries(const Node* node, std::string_view what, std::string help = {});
  std::span<const Name> names(const Node* node, std::string_view wanted);
  const DefinitionSyntax* declared(std::string_view name, Section section) const;

  void list_patches(const Node& patches);
  void list_section(const Entry& section, bool is_patch);
  Syntax describe(const Name& name, const Node& body);
  FieldSyntax lower_field(const Entry& entry, std::string_view what);
  std::span<const FieldSyntax> lower_fields(const Node* node, std::string_view key,
                                            std::string_view what);
  void lower_struct(TypeSyntax& type, const Node& body, Section section);
  void lower_members(TypeSyntax& type, const Node& body, Section section);
  std::span<const Renaming> lower_renamed(const Node* node);
  bool check_template_name(const Name& name, std::string_view what);

  // In entity_grammar.cpp:
  EntitySyntax lower_entity(const Name& name, const Node& body, Keys keys, std::string_view what);
  std::span<const EntitySyntax> lower_entities(std::span<const Entry> entries, Keys keys,
                                               std::string_view what);
  std::uint8_t check_entity_keys(const Node& body, Keys keys, std::string_view what);
  void lower_loop(EntitySyntax& entity, const Node& loop);
  void lower_bases(EntitySyntax& entity, const Node& extends);
  const Removals* lower_removals(const Node& remove);
  void lower_events(EntitySyntax& entity, const Node& events);

  Context& context_;
  const DefinitionSyntax* owner_ = nullptr;  // The one at hand.
  std::vector<Name> variables_;              // Of the loops around the entity at hand.
  std::unordered_multimap<std::string_view, const DefinitionSyntax*> declared_;  // For help alone.
};

}  // namespace prefab::toolchain
