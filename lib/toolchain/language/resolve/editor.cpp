#include <toolchain/language/resolve/editor.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

EntityEditor::EntityEditor(Context& context, ValueReader& values, Lineages& lineages,
                           const ResolvedPrefab& writer, Location combined_at)
    : context_(context),
      values_(values),
      lineages_(lineages),
      writer_(writer),
      combined_at_(combined_at),
      edition_(context.new_edition()) {}

const ResolvedEntity* EntityEditor::edit_root(ResolvedEntity root) {
  const Node& body = *writer_.body;
  const Node* extends = body.find("extends");
  const Target target{root, *writer_.inherited, extends == nullptr ? Location{} : extends->where,
                      static_cast<bool>(combined_at_)};
  own_root_ = target.is_reapplied ? writer_.root : &root;
  root.unsure |= own_root_->unsure;
  check_keys(root, body,
             {"extends", "with", "remove", "components", "override", "children", "events", "params",
              "abstract", "was", "doc"},
             "a prefab");
  section(target, body.find("params"), "'params'", unsure_parameters);
  declare_parameters(target);
  edit(target, body);
  apply_overrides(target, body.find("override"));
  add_own(target, body);
  return context_.arena.make(root);
}

Site EntityEditor::site(const Target& target) const {
  return {.root = own_root_, .path = path_, .is_reapplied = target.is_reapplied};
}

void EntityEditor::check_keys(ResolvedEntity& entity, const Node& body,
                              std::initializer_list<std::string_view> keys, std::string_view what) {
  const bool names_a_base = body.is(NodeKind::scalar) &&
                            context_.project.find_prefab(body.text()) != nullptr &&
                            std::find(keys.begin(), keys.end(), "extends") != keys.end();
  const std::string help =
      names_a_base ? fmt::format("to start from a prefab, write {{extends: {}}}", body.text()) : "";
  if (context_.check_keys(body, keys, what, help)) return;
  if (!body.is(NodeKind::map)) entity.unsure = unsure_of_all;
  for (const Entry& entry : body.entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key.text()) != keys.end()) continue;
    const std::string_view meant = Suggestion(entry.key.text()).offer_all(keys).closest();
    entity.unsure |= meant == "components" ? unsure_components
                     : meant == "children" ? unsure_children
                     : meant == "events"   ? unsure_events
                                           : unsure_of_all;
  }
}

std::span<const Entry> EntityEditor::section(const Target& target, const Node* node,
                                             std::string_view key, Unsure part) {
  if (node != nullptr && !node->is(NodeKind::map) && node->size != 0 && !node->is_nothing()) {
    target.entity.unsure |= part;
  }
  return context_.section(node, key);
}

void EntityEditor::edit(const Target& target, const Node& body) {
  if (combined_at_) lineages_.count_reapplied();
  set_arguments(target, body.find("with"));
  if (const Node* remove = body.find("remove")) {
    target.entity.instance_of = nullptr;
    context_.check_keys(*remove, {"components", "events", "children"}, "'remove'",
                        "write {components: [...], events: [...], children: [...]}");
    for (const Name& name : context_.names(remove->find("components"), "a component's name")) {
      remove_component(target, name);
    }
    for (const Name& name : context_.names(remove->find("events"), "an event's name")) {
      remove_events(target, name);
    }
    for (const Name& path : context_.names(remove->find("children"), "a child's path")) {
      edit_descendant(target, relative_path(path.text), {path, nullptr});
    }
  }
  const auto components =
      section(target, body.find("components"), "'components'", unsure_components);
  for (const Entry& entry : components) {
    const TypeModel* type = context_.find_type(name_of(entry.key), Role::component);
    if (type == nullptr) {
      target.entity.unsure |= unsure_components;
    } else if (!repeats_name(components, entry, *type)) {
      write_component(target, entry, *type, body);
    }
  }
}

void EntityEditor::add_own(const Target& target, const Node& body) {
  for (const Entry& entry : section(target, body.find("children"), "'children'", unsure_children)) {
    declare_child(target, entry);
  }
  const Node* events = body.find("events");
  if (events == nullptr || events->has_no_fields()) return;
  if (!events->is(NodeKind::list)) {
    target.entity.unsure |= unsure_events;
    context_.mismatch(*events, "a list for 'events'",
                      "start each with a dash, as in '- Name: {...}'");
  }
  for (const Node& item : events->items()) add_event(target, item);
}

bool EntityEditor::repeats_name(std::span<const Entry> entries, const Entry& entry,
                                const Definition& named) {
  if (named.was.empty()) return false;
  for (const Entry* earlier = entries.data(); earlier != &entry; ++earlier) {
    if (!named.answers_to(earlier->key.text())) continue;
    context_.reporter
        .error(entry.key.where,
               fmt::format("duplicate key: {} and {} are the same, so it is written twice",
                           quote(earlier->key.text()), quote(entry.key.text())))
        .note(earlier->key.where, "the first is here");
    return true;
  }
  return false;
}

void EntityEditor::clash_of_bases(std::string_view what, const Name& second, Location first) {
  context_.reporter
      .error(combined_at_,
             fmt::format("two bases each declare the {} {}", what, quote(second.text)))
      .help("rename one, or declare it in a base that both extend")
      .note(first, "one is declared here")
      .note(second.where, fmt::format("and the other here, in {}", quote(writer_.name)));
}

void EntityEditor::note_inheritance(Problem& problem, const Target& target) {
  if (target.extends) {
    problem.note(target.extends, "this is what it inherits from");
  } else if (problem.advice.empty()) {
    problem.help("it has no 'extends', so it inherits nothing");
  }
}

}  // namespace prefab::toolchain
