// The edits that declare, override and remove children.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/resolve/editor.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// A prefab whose root fixes a parameter cannot be called with another value for it.
bool can_be_called(const ResolvedPrefab& prefab) {
  bool all_open = true;
  prefab.root->parameters.for_each([&](std::string_view, const ResolvedParameter& parameter) {
    all_open = all_open && stays_open(*parameter.value);
  });
  return all_open && !prefab.is_abstract;
}

}  // namespace

void EntityEditor::set_child(ResolvedEntity& parent, const ResolvedChild& child) {
  if (const ResolvedChild* old = parent.find_child(child.name)) {
    parent.totals.entities -= old->entity->totals.entities;
    parent.totals.values -= old->entity->totals.values;
    parent.totals.bytes -= old->entity->totals.bytes;
  }
  if (const ResolvedEntity* entity = child.entity) {
    parent.totals.entities += entity->totals.entities;
    parent.totals.values += entity->totals.values;
    parent.totals.bytes += entity->totals.bytes;
    parent.height = std::max(parent.height, static_cast<std::uint16_t>(entity->height + 1));
    parent.is_dynamic |= entity->is_dynamic;
  }
  parent.instance_of = nullptr;
  parent.children.set(child.name, context_.arena.make(child), context_.arena, edition_);
}

std::string_view EntityEditor::relative_path(std::string_view path) const {
  if (path.starts_with("./")) return path.substr(2);
  return path_.empty() && path.starts_with('/') ? path.substr(1) : path;
}

void EntityEditor::report_missing_child(const Target& target, std::string_view name,
                                        const PathEdit& change) {
  const std::string cannot = fmt::format(
      "cannot {} {}", change.body == nullptr ? "remove" : "override", quote(change.path.text));
  const ResolvedChild* seen = target.seen.find_child(name);
  const auto* marker = target.entity.children.find(seen == nullptr ? name : seen->name);
  if (seen != nullptr) {
    context_.reporter
        .error(change.path.where, fmt::format("{}: this prefab removes {}", cannot, quote(name)))
        .note((*marker)->entity == nullptr ? (*marker)->where : (*marker)->overrode->where,
              "it is removed here");
    return;
  }
  if ((target.seen.unsure & unsure_children) != 0) return;
  Problem& problem =
      context_.unknown({name, change.path.where},
                       fmt::format("{}: no child {} is inherited there", cannot, quote(name)),
                       [&](Suggestion& suggestion) {
                         for (const ResolvedChild* child : target.seen.children_in_order())
                           suggestion.offer(child->name);
                       });
  note_inheritance(problem, target);
  if (marker != nullptr && (*marker)->entity == nullptr) {
    problem.note((*marker)->where,
                 fmt::format("{} removes it here", quote((*marker)->writer->name)));
  }
}

void EntityEditor::edit_descendant(const Target& target, std::string_view rest,
                                   const PathEdit& change) {
  const std::string_view name = take_until(rest, '/');
  const ResolvedChild* seen = target.seen.find_child(name);
  const ResolvedChild* ours = target.entity.find_child(seen == nullptr ? name : seen->name);
  if (seen != nullptr) {
    context_.use(NameKind::child, {name, change.path.where}, {seen->name, seen->where},
                 name != seen->name);
  }
  if (seen == nullptr || ours == nullptr || ours->writer != seen->writer) {
    const bool went_with_ancestor = seen != nullptr && change.body == nullptr && !rest.empty();
    if (!target.is_reapplied && !went_with_ancestor) report_missing_child(target, name, change);
    return;
  }
  if (rest.empty() && change.body == nullptr) {
    unchecked_since_ = 0;
    return set_child(target.entity,
                     {ours->name, nullptr, change.path.where, &writer_, ours, ours->order});
  }
  ResolvedEntity entity = *ours->entity;
  const Target inner{entity, *seen->entity, target.extends, target.is_reapplied};
  path_.push_back(ours->name);
  if (rest.empty()) {
    if (change.body->body->is(NodeKind::null)) {
      context_.reporter
          .warning(change.body->body->where, "null does not remove " + quote(change.path.text))
          .help(fmt::format("write 'remove: {{children: [{}]}}'", change.path.text));
    }
    edit(inner, *change.body);
    add_own(inner, *change.body);
  } else {
    edit_descendant(inner, rest, change);
  }
  path_.pop_back();
  ResolvedChild edited = *ours;
  edited.entity = context_.arena.make(entity);
  set_child(target.entity, edited);
}

void EntityEditor::apply_overrides(const Target& target, std::span<const EntitySyntax> overrides) {
  // Parents go first, so that what one entry removes is gone for the others in any written order.
  std::vector<std::pair<std::ptrdiff_t, const EntitySyntax*>> by_depth;
  for (const EntitySyntax& entry : overrides) {
    const std::string_view path = relative_path(entry.name.text);
    by_depth.emplace_back(std::count(path.begin(), path.end(), '/'), &entry);
  }
  std::sort(by_depth.begin(), by_depth.end());
  for (const auto& [depth, entry] : by_depth)
    edit_descendant(target, relative_path(entry->name.text), {entry->name, entry});
}

bool EntityEditor::check_child_name(const Target& target, const Name& name,
                                    const EntitySyntax& child) {
  const std::string_view text = name.text;
  if (text.empty() || text.starts_with('$') || text == "." || text == ".." ||
      text.find('/') != text.npos) {
    target.entity.unsure |= unsure_children;
    context_.reporter.error(name.where, quote(text) + " cannot be a child's name")
        .help(
            "a name is not empty, '.' or '..', has no '/', and does not start with '$'; "
            "a path belongs under 'override'");
    return false;
  }
  const ResolvedChild* other = target.entity.find_child(text);
  if (other == nullptr) return true;
  const ResolvedChild* seen = target.seen.find_child(text);
  if (!target.is_reapplied && (seen == nullptr || other->name != text)) {
    context_.defined_twice(name, other->where, "child", &child,
                           other->entity == nullptr ? nullptr : other->entity->declaration);
  } else if (!target.is_reapplied) {
    Problem& problem = context_.reporter.error(
        name.where,
        fmt::format("the child {} is inherited, so it cannot be declared again", quote(text)));
    note_inheritance(
        problem.help(
            "to edit it, move it under 'override'; to swap it, also list it under 'remove'"),
        target);
    problem.note(other->where, fmt::format("{} declares it here", quote(other->writer->name)));
  } else if (seen == nullptr || seen->writer != other->writer) {
    clash_of_bases("child", name, other->where);
  }
  return false;
}

void EntityEditor::add_old_names(const Target& target, const EntitySyntax& child) {
  for (const Name& old : child.was) {
    if (old.text != child.name.text && check_child_name(target, old, child))
      target.entity.renamed_children.set(old.text, child.name.text, context_.arena, edition_);
  }
}

void EntityEditor::declare_child(const Target& target, const EntitySyntax& body) {
  const Temporarily in_round(context_.round, body.round);
  const Name& name = body.name;
  const bool is_free = check_child_name(target, name, body);
  const Inheritance inheritance = lineages_.inherit(body, writer_);
  unchecked_since_ = std::min(unchecked_since_, inheritance.lineage->unchecked_since);

  const ResolvedEntity seen = inheritance.entity();
  ResolvedEntity entity = seen;
  entity.declaration = &body;
  if (inheritance.bases.size() == 1 && can_be_called(*inheritance.bases.front())) {
    entity.instance_of = inheritance.bases.front();
  }
  const Target inner{entity, seen, body.extends, false};
  path_.push_back(name.text);
  edit(inner, body);
  apply_overrides(inner, body.overrides);
  add_own(inner, body);
  path_.pop_back();

  if (!is_free) return;
  const auto* removal = target.entity.children.find(name.text);
  set_child(target.entity, {name.text, context_.arena.make(entity), name.where, &writer_,
                            removal == nullptr ? nullptr : *removal, target.entity.next_order++});
  add_old_names(target, body);
}

}  // namespace prefab::toolchain
