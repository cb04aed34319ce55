// The part of the grammar that lowers prefabs, their children and their patches.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/read/grammar.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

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

}  // namespace prefab::toolchain
