#include <toolchain/language/read/grammar.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr auto section_nouns =
    key_list("an enum", "a set of flags", "a struct", "a union", "a component", "an event");

}  // namespace

std::span<const Entry> Grammar::entries(const Node* node, std::string_view what, std::string help) {
  if (node == nullptr) return {};
  const bool is_empty = node->is_nothing() || (node->is(NodeKind::list) && node->size == 0);
  if (!node->is(NodeKind::map) && !is_empty) {
    if (help.empty() && node->is(NodeKind::list))
      help = "write each entry as 'name: ...', with no dash";
    context_.mismatch(*node, fmt::format("a map for {}", what), std::move(help));
  }
  return node->entries();
}

/// Whether `node` is a map, which may be left empty, with no keys but these.
bool Grammar::check_keys(const Node& node, Keys keys, std::string_view what, std::string help) {
  bool known = node.is(NodeKind::map) || node.is_nothing();
  for (const Entry& entry : entries(&node, what, std::move(help))) {
    const std::string_view key = entry.key.text();
    if (has_key(keys, key)) continue;
    known = false;
    Problem& problem =
        context_.unknown(name_of(entry.key), fmt::format("unknown key {} in {}", quote(key), what),
                         [&](Suggestion& suggestion) { suggestion.offer_all(keys); });
    // What is no identifier is a slip of punctuation, which has its help already.
    if (!is_identifier(key)) continue;
    if (std::string hint = key_hint(entry, node, keys); !hint.empty())
      problem.help(std::move(hint));
  }
  return known;
}

/// For a key that is not among `keys`: another tool's word for one, or a level that was left out.
std::string Grammar::key_hint(const Entry& entry, const Node& map, Keys keys) const {
  const std::string_view key = entry.key.text();
  if (has_key(keys, "extends") &&
      has_key(key_list("base", "bases", "inherit", "inherits", "parent", "prefab"), key)) {
    return "to start from another prefab, write 'extends'";
  }
  if (has_key(keys, "children")) {
    if (declared(key, Section::events) != nullptr) return "list it under 'events'";
    if (declared(key, Section::components) != nullptr) return "put it under 'components'";
    const Node* components = map.find("components");
    if (components != nullptr && !components->entries().empty() &&
        components->where < entry.key.where) {
      const std::string_view last = components->entries().back().key.text();
      const DefinitionSyntax* type = declared(last, Section::components);
      const Node* fields = type == nullptr ? nullptr : type->body->find("fields");
      if (fields != nullptr && fields->find(key) != nullptr) return indentation_hint(key, last);
    }
  }
  if (!Suggestion(key).offer_all(keys).closest().empty()) return {};
  if (has_key(keys, "prefabs") && !has_key(keys, "enums"))
    return section_of(key)
               ? "a layer can add types, but not change one"
               : "a prefab's patch goes under 'prefabs', and a constant's under 'constants'";
  if (has_key(keys, "prefabs")) {
    return "a prefab goes under 'prefabs', and a type under 'components', 'events', 'structs', "
           "'unions', 'enums' or 'flags'";
  }
  for (const std::string_view members : {"fields", "cases", "values"}) {
    if (has_key(keys, members)) return fmt::format("its {0} go under '{0}'", members);
  }
  return {};
}

/// The names in a list, which may be left empty, or one name.
std::span<const Name> Grammar::names(const Node* node, std::string_view wanted) {
  if (node == nullptr || node->is_nothing()) return {};
  std::vector<Name> found;
  for (const Node& item : node->one_or_more())
    item.has_text() ? found.push_back(name_of(item)) : context_.mismatch(item, wanted);
  return context_.arena.copy<Name>(found);
}

const DefinitionSyntax* Grammar::declared(std::string_view name, Section section) const {
  for (auto [one, end] = declared_.equal_range(name); one != end; ++one) {
    if (one->second->section == section) return one->second;
  }
  return nullptr;
}

void Grammar::list_declarations() {
  for (const auto& document : context_.project.documents) {
    for (const Node& root : document->roots()) {
      check_keys(root, file_keys, "the file");
      for (const Entry& section : root.entries())
        holds_sections(section.key.text()) ? list_patches(section.value)
                                           : list_section(section, false);
    }
  }
}

void Grammar::list_patches(const Node& patches) {
  if (context_.options.schemas_only) return;
  check_keys(patches, patched_section_keys, "'patches'");
  for (const Entry& section : patches.entries()) {
    if (has_key(patched_section_keys, section.key.text())) list_section(section, true);
  }
}

void Grammar::list_section(const Entry& section, bool is_patch) {
  const std::optional<Section> which = section_of(section.key.text());
  if (!which || !section.value.is(NodeKind::map)) context_.lose(section.value);
  if (!which || (*which > Section::events && context_.options.schemas_only)) return;
  for (const auto& [name, body] : entries(&section.value, quote(section.key.text()))) {
    const DefinitionSyntax& declaration = context_.project.declarations.emplace_back(
        DefinitionSyntax{*which, name_of(name), &body, nullptr, is_patch});
    context_.project.owners.emplace(name.where, &declaration);
    if (!is_patch) declared_.emplace(name.text(), &declaration);
  }
}

Syntax Grammar::describe(const Name& name, const Node& body) {
  Syntax syntax{owner_, name};
  if (const Node* doc = body.find("doc")) {
    if (!doc->has_text()) context_.mismatch(*doc, "text for 'doc'");
    syntax.doc = doc->text();
  }
  const Node* was = body.find("was");
  if (was != nullptr && was->is(NodeKind::empty))
    context_.mismatch(*was, "a list of earlier names");
  syntax.was = names(was, "an earlier name");
  return syntax;
}

FieldSyntax Grammar::lower_field(const Entry& entry, std::string_view what) {
  const Node& body = entry.value;
  FieldSyntax field{describe(name_of(entry.key), body)};
  context_.check_identifier(field.name, what);
  for (const Name& old : field.was) context_.check_identifier(old, what);
  const bool is_long = body.is(NodeKind::map);
  if (is_long && !check_keys(body, field_keys, what)) return field;
  if (const Node* type = is_long ? body.find("type") : &body; type == nullptr) {
    context_.reporter.error(field.name.where, quote(field.name.text) + " has no type")
        .help("add 'type: ...'");
  } else if (!type->is(NodeKind::scalar)) {
    context_.mismatch(*type, "a type's name", "a list of T is written 'list<T>'");
  } else {
    field.type = type;
  }
  field.capacity = body.find("capacity");
  field.size = body.find("size");
  field.default_value = body.find("default");
  field.min = body.find("min");
  field.max = body.find("max");
  return field;
}

std::span<const FieldSyntax> Grammar::lower_fields(const Node* node, std::string_view key,
                                                   std::string_view what) {
  const std::span<const Entry> written = entries(node, key);
  const std::span<FieldSyntax> fields = context_.arena.array<FieldSyntax>(written.size());
  for (std::size_t index = 0; index < fields.size(); ++index)
    fields[index] = lower_field(written[index], what);
  return fields;
}

TypeSyntax Grammar::lower_type(const DefinitionSyntax& declaration) {
  owner_ = &declaration;
  TypeSyntax type{describe(declaration.name, *declaration.body)};
  const Section section = declaration.section;
  if (section == Section::enums || section == Section::flags || section == Section::unions) {
    lower_members(type, *declaration.body, section);
  } else {
    lower_struct(type, *declaration.body, section);
  }
  return type;
}

void Grammar::lower_struct(TypeSyntax& type, const Node& body, Section section) {
  const bool is_component = section == Section::components;
  const bool keys_known =
      check_keys(body, type_keys(section), section_nouns[static_cast<std::size_t>(section)]);
  const Node* fields = body.find("fields");
  type.fields = lower_fields(fields, "'fields'", "a field");
  type.is_incomplete =
      fields == nullptr ? !keys_known : !fields->is(NodeKind::map) && !fields->is_nothing();
  const Node* storage = is_component ? body.find("storage") : nullptr;
  if (storage == nullptr || storage->text() == "archetype") return;
  if (storage->text() != "gapped")
    context_.mismatch(*storage, "'archetype' or 'gapped' for the storage");
  type.storage = Storage::gapped;
}

void Grammar::lower_members(TypeSyntax& type, const Node& body, Section section) {
  const bool is_union = section == Section::unions;
  const bool is_short = !is_union && body.is(NodeKind::list);
  const bool keys_known = is_short || check_keys(body, type_keys(section),
                                                 section_nouns[static_cast<std::size_t>(section)]);
  const Node* written = is_short ? &body : body.find(is_union ? "cases" : "values");
  std::vector<MemberSyntax> members;
  if (written == nullptr || written->is_nothing() || written->size == 0) {
    if (keys_known) {
      context_.reporter
          .error(type.name.where,
                 fmt::format("{} has no {}", quote(type.name.text), is_union ? "cases" : "values"))
          .help(is_union ? "list them as in 'cases: {circle: Circle, point: null}'" : "");
    }
  } else if (is_union || (written->is(NodeKind::map) && section == Section::enums)) {
    for (const auto& [key, value] : entries(written, "'cases'"))
      members.push_back({{owner_, name_of(key)}, &value});
  } else if (written->is(NodeKind::list)) {
    for (const Name& name : names(written, "a name")) members.push_back({{owner_, name}});
  } else {
    context_.mismatch(*written, "a list of names");
  }
  type.members = context_.arena.copy<MemberSyntax>(members);
  type.is_incomplete = members.empty();
  type.integer = body.find("type");
  type.renamed = lower_renamed(body.find("renamed"));
}

std::span<const Renaming> Grammar::lower_renamed(const Node* node) {
  std::vector<Renaming> renamed;
  for (const auto& [key, value] : entries(node, "'renamed'", "write it as in {old: new}")) {
    value.has_text() ? renamed.push_back({name_of(key), name_of(value)})
                     : context_.mismatch(value, "the new name");
  }
  return context_.arena.copy<Renaming>(renamed);
}

bool Grammar::check_template_name(const Name& name, std::string_view what) {
  if (!context_.check_identifier(name, what)) return false;
  if (!is_formula_word(name.text)) return true;
  context_.reporter.error(name.where, fmt::format("{} cannot name {}: it is a word of formulas",
                                                  quote(name.text), what));
  return false;
}

ConstantSyntax Grammar::lower_constant(const DefinitionSyntax& declaration) {
  ConstantSyntax constant{{&declaration, declaration.name}};
  const Node& body = *declaration.body;
  const Node* table = body.find(table_keys.front());
  if (!check_template_name(declaration.name, "a constant")) return constant;
  if (body.is(NodeKind::empty)) {
    context_.mismatch(body, "a constant's value");
  } else if (table == nullptr) {
    constant.value = &body;
  } else if (!table->is(NodeKind::scalar)) {
    context_.mismatch(*table, "the path of a CSV file");
  } else if (check_keys(body, table_keys, "a table")) {
    constant.table = table;
  }
  return constant;
}

std::optional<EditSyntax> Grammar::lower_edit(const Node& map, Kind edited) {
  const bool is_known = edited == Kind::flags ? check_keys(map, flags_edit_keys, "an edit of flags")
                        : edited == Kind::array
                            ? check_keys(map, array_edit_keys, "an edit of an array")
                            : check_keys(map, list_edit_keys, "an edit of a list");
  if (!is_known) return std::nullopt;
  return EditSyntax{map.find("edit"), map.find("remove"), map.find("append")};
}

bool Grammar::is_draw(const Node& map) {
  return std::any_of(map.entries().begin(), map.entries().end(), [](const Entry& entry) {
    return entry.key.text().starts_with('$') && is_identifier(entry.key.text().substr(1));
  });
}

std::optional<DrawSyntax> Grammar::lower_draw(const Node& map) {
  if (const Node* table = map.find(table_keys.front())) {
    context_.reporter.error(table->where, "a table can only be a whole constant")
        .help("give it a name under 'constants', and use that here");
    return std::nullopt;
  }
  if (!check_keys(map, draw_keys, "a draw")) return std::nullopt;
  const Entry& last = map.entries().back();
  if (map.size == 1) return DrawSyntax{last.key.text() == "$pick", last.value};
  context_.reporter.error(last.key.where, "a draw is either '$random' or '$pick', not both");
  return std::nullopt;
}

bool Grammar::is_rotation(const Node& map) {
  return map.find("axis") != nullptr || map.find("degrees") != nullptr;
}

std::optional<RotationSyntax> Grammar::lower_rotation(const Node& map) {
  if (!check_keys(map, rotation_keys, "a rotation")) return std::nullopt;
  const Node* axis = map.find("axis");
  const Node* degrees = map.find("degrees");
  if (axis != nullptr && degrees != nullptr) return RotationSyntax{*axis, *degrees};
  context_.reporter.error(map.where, "a rotation needs both 'axis' and 'degrees'");
  return std::nullopt;
}

}  // namespace prefab::toolchain
