#include <toolchain/language/read/grammar.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

template <class... Words>
constexpr auto key_list(Words... words) {
  return std::array<std::string_view, sizeof...(Words)>{words...};
}

/// In the order of `Section`.
constexpr auto section_keys =
    key_list("enums", "flags", "structs", "unions", "components", "events", "constants", "prefabs");
constexpr auto file_keys = key_list("enums", "flags", "structs", "unions", "components", "events",
                                    "constants", "prefabs", "patches");
constexpr auto patched_section_keys = key_list("constants", "prefabs");
constexpr auto section_nouns =
    key_list("an enum", "a set of flags", "a struct", "a union", "a component", "an event");

constexpr auto enum_keys = key_list("values", "type", "doc", "was", "renamed");
constexpr auto union_keys = key_list("cases", "doc", "was", "renamed");
constexpr auto struct_keys = key_list("fields", "doc", "was");
constexpr auto component_keys = key_list("fields", "storage", "doc", "was");
constexpr auto field_keys =
    key_list("type", "default", "min", "max", "capacity", "size", "doc", "was");

constexpr auto prefab_keys =
    key_list("extends", "with", "remove", "components", "override", "children", "events", "params",
             "abstract", "was", "doc", "for", "if");
constexpr auto child_keys = key_list("extends", "with", "remove", "components", "override",
                                     "children", "events", "was", "doc", "for", "if");
constexpr auto override_keys = key_list("with", "remove", "components", "children", "events");
constexpr auto patch_keys =
    key_list("with", "remove", "components", "override", "children", "events", "optional");
constexpr auto remove_keys = key_list("components", "events", "children");

constexpr auto flags_edit_keys = key_list("remove", "append");
constexpr auto list_edit_keys = key_list("edit", "remove", "append");
constexpr auto array_edit_keys = key_list("edit");
constexpr auto table_keys = key_list("$csv");
constexpr auto draw_keys = key_list("$random", "$pick");
constexpr auto rotation_keys = key_list("axis", "degrees");

bool has_key(std::span<const std::string_view> keys, std::string_view key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

/// Whether something stands where a map belongs, so that its entries are lost.
bool is_no_map(const Node* node) {
  return node != nullptr && !node->is(NodeKind::map) && !node->is_nothing() && node->size != 0;
}

bool has_dollar(std::string_view text) { return text.find('$') != text.npos; }

bool has_dollar(std::span<const Name> names) {
  return std::any_of(names.begin(), names.end(),
                     [](const Name& one) { return has_dollar(one.text); });
}

bool has_dollar(std::span<const Entry> entries) {
  return std::any_of(entries.begin(), entries.end(),
                     [](const Entry& one) { return has_dollar(one.key.text()); });
}

bool is_template(const EntitySyntax& entity) {
  const auto has_one = [](std::span<const EntitySyntax> below) {
    return std::any_of(below.begin(), below.end(), [](const auto& one) { return one.is_template; });
  };
  const Removals removals = entity.removals == nullptr ? Removals{} : *entity.removals;
  return !entity.loop.empty() || entity.has_broken_loop || entity.condition != nullptr ||
         has_dollar(entity.name.text) || has_dollar(entity.was) || has_dollar(entity.bases) ||
         has_dollar(entity.arguments) || has_dollar(entity.components) ||
         has_dollar(entity.events) || has_dollar(removals.components) ||
         has_dollar(removals.events) || has_dollar(removals.children) ||
         has_one(entity.overrides) || has_one(entity.children);
}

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
    return is_section_key(key)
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
  const auto key = std::find(section_keys.begin(), section_keys.end(), section.key.text());
  if (key == section_keys.end() || !section.value.is(NodeKind::map)) context_.lose(section.value);
  if (key == section_keys.end()) return;
  const auto which = static_cast<Section>(key - section_keys.begin());
  if (which > Section::events && context_.options.schemas_only) return;
  for (const auto& [name, body] : entries(&section.value, quote(*key))) {
    const DefinitionSyntax& declaration = context_.project.declarations.emplace_back(
        DefinitionSyntax{which, name_of(name), &body, nullptr, is_patch});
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
  const bool keys_known = check_keys(body, is_component ? Keys(component_keys) : Keys(struct_keys),
                                     section_nouns[static_cast<std::size_t>(section)]);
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
  const bool keys_known =
      is_short || check_keys(body, is_union ? Keys(union_keys) : Keys(enum_keys),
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

void Grammar::lower_loop(EntitySyntax& entity, const Node& loop) {
  constexpr const char* help = "write it as in {i: 12} or {side: [left, right]}";
  if (loop.entries().empty()) context_.mismatch(loop, "variables for 'for'", help);
  entity.loop = loop.entries();
  entity.has_broken_loop = entity.loop.empty();
  for (const Entry& entry : entity.loop) {
    const Name name = name_of(entry.key);
    const auto other = std::find_if(variables_.begin(), variables_.end(),
                                    [&](const Name& one) { return one.text == name.text; });
    if (other != variables_.end()) {
      context_.reporter
          .error(name.where, fmt::format("the loop variable {} hides another", quote(name.text)))
          .help("give it another name")
          .note(other->where, "that one is here");
    } else if (variables_.size() == max_loop_variables) {
      context_.reporter.error(
          name.where,
          fmt::format("these loops have more variables than the limit of {}", max_loop_variables));
    } else if (check_template_name(name, "a loop variable")) {
      variables_.push_back(name);
      continue;
    }
    entity.has_broken_loop = true;
    return;
  }
}

PrefabSyntax Grammar::lower_prefab(const DefinitionSyntax& declaration) {
  owner_ = &declaration;
  const Node& body = *declaration.body;
  if (declaration.is_patch) {
    PrefabSyntax patch{lower_entity(declaration.name, body, patch_keys, "a patch")};
    patch.optional = body.find("optional");
    return patch;
  }
  PrefabSyntax prefab{lower_entity(declaration.name, body, prefab_keys, "a prefab")};
  const Node* parameters = body.find("params");
  prefab.parameters = lower_fields(parameters, "'params'", "a parameter");
  if (is_no_map(parameters)) prefab.unsure |= unsure_parameters;
  prefab.abstract = body.find("abstract");
  return prefab;
}

/// Gives the parts that a misspelt key may have been meant for.
std::uint8_t Grammar::check_entity_keys(const Node& body, Keys keys, std::string_view what) {
  const bool names_a_base = body.is(NodeKind::scalar) && has_key(keys, "extends") &&
                            declared(body.text(), Section::prefabs) != nullptr;
  const std::string help =
      names_a_base ? fmt::format("to start from a prefab, write {{extends: {}}}", body.text()) : "";
  if (check_keys(body, keys, what, help)) return 0;
  std::uint8_t unsure = body.is(NodeKind::map) ? 0 : unsure_of_all;
  for (const Entry& entry : body.entries()) {
    if (has_key(keys, entry.key.text())) continue;
    const std::string_view meant = Suggestion(entry.key.text()).offer_all(keys).closest();
    unsure |= meant == "components" ? unsure_components
              : meant == "children" ? unsure_children
              : meant == "events"   ? unsure_events
                                    : unsure_of_all;
  }
  return unsure;
}

EntitySyntax Grammar::lower_entity(const Name& name, const Node& body, Keys keys,
                                   std::string_view what) {
  EntitySyntax entity{has_key(keys, "doc") ? describe(name, body) : Syntax{owner_, name}, &body};
  entity.unsure = check_entity_keys(body, keys, what);
  const std::size_t outer_variables = variables_.size();
  if (has_key(keys, "for")) {
    if (const Node* loop = body.find("for")) lower_loop(entity, *loop);
    entity.condition = body.find("if");
  }
  const auto part = [&](const Node& node, std::string_view key, Unsure lost) {
    if (is_no_map(&node)) entity.unsure |= lost;
    return entries(&node, key);
  };
  for (const auto& [written_key, node] : body.entries()) {
    const std::string_view key = written_key.text();
    if (!has_key(keys, key)) continue;
    if (key == "extends") {
      lower_bases(entity, node);
    } else if (key == "with") {
      entity.arguments = entries(&node, "'with'");
    } else if (key == "remove") {
      entity.removals = lower_removals(node);
    } else if (key == "components") {
      entity.components = part(node, "'components'", unsure_components);
    } else if (key == "override") {
      entity.overrides = lower_entities(part(node, "'override'", unsure_children), override_keys,
                                        "an entry of 'override'");
    } else if (key == "children") {
      entity.children =
          lower_entities(part(node, "'children'", unsure_children), child_keys, "a child");
    } else if (key == "events") {
      lower_events(entity, node);
    }
  }
  variables_.resize(outer_variables);
  entity.is_template = is_template(entity);
  return entity;
}

std::span<const EntitySyntax> Grammar::lower_entities(std::span<const Entry> entries, Keys keys,
                                                      std::string_view what) {
  const std::span<EntitySyntax> entities = context_.arena.array<EntitySyntax>(entries.size());
  for (std::size_t index = 0; index < entities.size(); ++index)
    entities[index] = lower_entity(name_of(entries[index].key), entries[index].value, keys, what);
  return entities;
}

void Grammar::lower_bases(EntitySyntax& entity, const Node& extends) {
  entity.extends = extends.where;
  std::vector<Name> bases;
  for (const Node& name : extends.one_or_more()) {
    if (name.is(NodeKind::scalar) ||
        (name.has_text() && declared(name.text(), Section::prefabs) != nullptr)) {
      bases.push_back(name_of(name));
    } else {
      context_.mismatch(name, "a prefab's name for 'extends'");
      entity.unsure = unsure_of_all;
    }
  }
  entity.bases = context_.arena.copy<Name>(bases);
}

const Removals* Grammar::lower_removals(const Node& remove) {
  check_keys(remove, remove_keys, "'remove'",
             "write {components: [...], events: [...], children: [...]}");
  return context_.arena.make(Removals{names(remove.find("components"), "a component's name"),
                                      names(remove.find("events"), "an event's name"),
                                      names(remove.find("children"), "a child's path")});
}

void Grammar::lower_events(EntitySyntax& entity, const Node& events) {
  if (events.has_no_fields()) return;
  if (!events.is(NodeKind::list)) {
    entity.unsure |= unsure_events;
    context_.mismatch(events, "a list for 'events'",
                      "start each with a dash, as in '- Name: {...}'");
  }
  std::vector<Entry> lowered;
  for (const Node& item : events.items()) {
    const bool has_fields = item.is(NodeKind::map) && item.size == 1;
    const Entry entry = has_fields ? item.entries().front() : Entry{item, {}};
    if (entry.key.is(NodeKind::scalar)) {
      lowered.push_back(entry);
      continue;
    }
    entity.unsure |= unsure_events;
    if (!item.is(NodeKind::map)) {
      context_.mismatch(item, "an event, as in '- Name: {...}'");
      continue;
    }
    context_.reporter
        .error(item.where,
               fmt::format("an item of 'events' is exactly one event, but this has {} keys",
                           item.size))
        .help("start each event with its own dash, and indent its fields under its name");
  }
  entity.events = context_.arena.copy<Entry>(lowered);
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

bool is_section_key(std::string_view key) { return has_key(section_keys, key); }
std::optional<Section> section_of(std::string_view key) {
  const auto found = std::find(section_keys.begin(), section_keys.end(), key);
  return found == section_keys.end()
             ? std::nullopt
             : std::optional(static_cast<Section>(found - section_keys.begin()));
}

std::span<const std::string_view> keys_in(Construct construct) {
  const std::array<std::span<const std::string_view>, 10> all{
      section_keys, field_keys,      prefab_keys,    child_keys,      override_keys,
      remove_keys,  flags_edit_keys, list_edit_keys, array_edit_keys, rotation_keys};
  return all[static_cast<std::size_t>(construct)];
}

std::span<const std::string_view> keys_in(Section type_section) {
  if (type_section <= Section::flags) return enum_keys;
  if (type_section == Section::unions) return union_keys;
  if (type_section == Section::components) return component_keys;
  return struct_keys;
}

bool holds_sections(std::string_view key) { return key == "patches"; }
bool holds_children(std::string_view key) { return key == "children"; }
bool has_ordered_entries(std::string_view key) {
  return has_key(key_list("children", "fields", "cases", "values", "params", "for"), key);
}

bool holds_no_types(std::string_view text) {
  std::size_t margin = std::string_view::npos;
  bool has_prefabs = false;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const std::size_t indent = line.find_first_not_of(' ');
    if (trim(line).empty() || indent > margin || line[indent] == '#') continue;
    const std::string_view content = line.substr(indent);
    margin = line.starts_with("---") || line.starts_with("...") ? std::string_view::npos : indent;
    if (content.starts_with("prefabs:") || content.starts_with("constants:") ||
        content.starts_with("patches:")) {
      has_prefabs = true;
    } else if (content.find_first_of(":{") != std::string_view::npos && content.front() != '\t') {
      return false;
    }
  }
  return has_prefabs;
}

}  // namespace prefab::toolchain
