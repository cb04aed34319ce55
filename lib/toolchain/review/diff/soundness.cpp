#include <toolchain/review/diff/soundness.hpp>

#include <algorithm>

namespace prefab::review {
namespace {

template <class Find>
const Definition* counterpart(const Definition& definition, const Find& find) {
  const Definition* found = find(definition.name);
  for (const Name& old : definition.was) {
    if (found == nullptr) found = find(old.text);
  }
  return found;
}

}  // namespace

Soundness::Soundness(const Project& project) : project_(project) {
  if (project.report) return;
  for (std::uint32_t number = 1; number <= project.sources.size(); ++number) {
    if (project.sources[number - 1])
      file_numbers_.emplace(project.sources[number - 1]->name, number);
  }
  for (const Diagnostic& diagnostic : project.report.diagnostics) {
    if (diagnostic.severity != Severity::error) continue;
    blame(diagnostic.span, false);
    for (const Note& note : diagnostic.notes) blame(note.span, true);
  }
  for (const ResolvedPrefab* prefab : project.prefabs) {
    if (prefab->root == nullptr) broken_.insert(prefab);
  }
  for (const ResolvedPrefab* prefab : project.dependency_order) {
    const bool has_broken_base = std::ranges::any_of(
        prefab->bases, [&](const auto* base) { return broken_.contains(base); });
    // A mistake in a loop is told once, for all its rounds.
    if (has_broken_base || broken_.contains(prefab) ||
        broken_.contains(prefab->syntax->owner->definition) || !is_sound(*prefab->root))
      broken_.insert(prefab);
  }
}

/// A note that points into a schema only shows what a prefab failed to match.
void Soundness::blame(const SourceSpan& span, bool is_note) {
  const auto file = file_numbers_.find(span.file);
  if (file == file_numbers_.end() || span.line == 0) return;
  const SourceText& source = *project_.sources[file->second - 1];
  broken_files_.insert(&source);
  const Location where{file->second, offset_of(span, source)};
  const DefinitionSyntax* owner = project_.owner_of(where);
  if (owner == nullptr || (is_note && owner->section != Section::prefabs)) return;
  if (where.offset > std::max(owner->body->range.end, owner->name.where.offset)) return;
  broken_.insert(owner->definition);
  // One that is defined twice is as unsure as its twin.
  if (owner->is_type()) broken_.insert(project_.schema.find(owner->name.text));
  if (owner->section == Section::prefabs) broken_.insert(project_.find_prefab(owner->name.text));
}

bool Soundness::is_sound(const ResolvedEntity& entity) {
  if (const auto known = known_.find(&entity); known != known_.end()) return known->second;
  bool sound = entity.unsure == 0;
  if (entity.declaration != nullptr) {
    for (const ResolvedPrefab* base : bases_in(*entity.declaration, project_))
      sound = sound && !broken_.contains(base);
  }
  for (const ResolvedParameter* parameter : entity.parameters_in_order())
    sound = sound && is_sound(*parameter->value);
  for (const ResolvedComponent* component : entity.components_by_name())
    sound = sound && is_sound(*component->value);
  for (const ResolvedEvent* event : entity.events) sound = sound && is_sound(*event->value);
  for (const ResolvedChild* child : entity.children_in_order())
    sound = sound && is_sound(*child->entity);
  return known_[&entity] = sound;
}

bool Soundness::is_sound(const Value& value) {
  const TypeModel& type = *value.type;
  if (value.is_tainted || type.kind == Kind::opaque || type.is_incomplete ||
      broken_.contains(&type))
    return false;
  if (value.form != Form::literal || value.weight == 1) return true;
  if (const auto known = known_.find(&value); known != known_.end()) return known->second;
  bool sound = true;
  for_each_part(value,
                [&](const Value& part, const FieldModel*) { sound = sound && is_sound(part); });
  return known_[&value] = sound;
}

bool Soundness::may_have_lost(const Definition& definition) const {
  return std::ranges::any_of(broken_files_, [&](const SourceText* source) {
    return source->check_encoding() || source->text().find("$(") != std::string_view::npos ||
           source->text().find(definition.name) != std::string_view::npos;
  });
}

bool Soundness::vouches_for_prefab(const ResolvedPrefab& prefab) const {
  if (project_.report) return true;
  const Definition* own =
      counterpart(prefab, [&](std::string_view name) { return project_.find_prefab(name); });
  return own == nullptr ? !may_have_lost(prefab) : !broken_.contains(own);
}

bool Soundness::vouches_for_type(const TypeModel& type) const {
  if (project_.report) return true;
  const Definition* own =
      counterpart(type, [&](std::string_view name) { return project_.schema.find(name); });
  if (own == nullptr) return !may_have_lost(type);
  const TypeModel& found = *project_.schema.find(own->name);
  const auto is_unknown = [](const FieldModel& field) {
    return field.type != nullptr && field.type->kind == Kind::opaque;
  };
  return !broken_.contains(own) && found.kind != Kind::opaque && !found.is_incomplete &&
         std::ranges::none_of(found.fields, is_unknown);
}

}  // namespace prefab::review
