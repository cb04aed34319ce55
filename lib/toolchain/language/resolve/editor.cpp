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
  const EntitySyntax& body = *writer_.syntax;
  const Temporarily in_round(context_.round, body.round);
  const Target target{root, *writer_.inherited, body.extends, static_cast<bool>(combined_at_)};
  own_root_ = target.is_reapplied ? writer_.root : &root;
  root.unsure |= own_root_->unsure;
  declare_parameters(target);
  edit(target, body);
  apply_overrides(target, body.overrides);
  add_own(target, body);
  return context_.arena.make(root);
}

const ResolvedEntity* EntityEditor::patch_root(ResolvedEntity root, const PrefabPatch& patch) {
  const Temporarily in_round(context_.round, patch.syntax->round);
  const Target target{root, *patch.seen, writer_.where, static_cast<bool>(combined_at_)};
  own_root_ = target.is_reapplied ? writer_.root : &root;
  edition_ = context_.new_edition();  // What the patch has seen must stay as it is.
  edit(target, *patch.syntax);
  apply_overrides(target, patch.syntax->overrides);
  add_own(target, *patch.syntax);
  return context_.arena.make(root);
}

Site EntityEditor::site(const Target& target) const {
  return {.scope = {true, context_.round, own_root_},
          .writer = &writer_,
          .path = path_,
          .allows_draws = true,
          .is_reapplied = target.is_reapplied};
}

void EntityEditor::edit(const Target& target, const EntitySyntax& body) {
  if (combined_at_) lineages_.count_reapplied();
  target.entity.unsure |= body.unsure;
  set_arguments(target, body.arguments);
  if (const Removals* removals = body.removals) {
    target.entity.instance_of = nullptr;
    for (const Name& name : removals->components) remove_component(target, name);
    for (const Name& name : removals->events) remove_events(target, name);
    for (const Name& path : removals->children)
      edit_descendant(target, relative_path(path.text), {path, nullptr});
  }
  write_components(target, body);
}

void EntityEditor::add_own(const Target& target, const EntitySyntax& body) {
  for (const EntitySyntax& child : body.children) declare_child(target, child);
  for (const Entry& event : body.events) add_event(target, event);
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
