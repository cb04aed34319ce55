#include <toolchain/review/uses.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/syntax/suggest.hpp>

namespace prefab::review {
namespace {

/// `Owner.member`. A prefab's name may have dots of its own.
std::pair<std::string_view, std::string_view> split_member(std::string_view name,
                                                           std::string_view example) {
  const std::size_t dot = name.rfind('.');
  if (dot != std::string_view::npos) return {name.substr(0, dot), name.substr(dot + 1)};
  throw Exception(
      {ErrorCode::not_found,
       fmt::format("{} does not say whose it is; write it as in '{}'", quote(name), example)});
}

Definition find_field(const Project& project, std::string_view name) {
  const auto [owner, member] = split_member(name, "Health.max");
  const TypeModel& type = require_type(project, owner);
  if (type.kind == Kind::structure) return require_field(type, member);
  throw Exception(
      {ErrorCode::not_found,
       fmt::format("{} has no fields; the KIND of what it holds is 'value'", quote(type.name))});
}

Definition find_value(const Project& project, std::string_view name) {
  const auto [owner, member] = split_member(name, "Faction.pirate");
  const TypeModel& type = require_type(project, owner);
  if (type.kind == Kind::variant) return require_field(type, member);
  if (type.kind == Kind::structure)
    throw Exception(
        {ErrorCode::not_found,
         fmt::format("{} has no values; the KIND of what it holds is 'field'", quote(type.name))});
  if (const auto found = type.members.find(member); found != type.members.end()) {
    const EnumeratorModel& one = type.enumerators[found->second];
    return {one.text, one.where, {}, one.was};
  }
  Suggestion suggestion(member);
  for (const EnumeratorModel& one : type.enumerators) suggestion.offer(one.text);
  throw Exception(
      suggestion.not_found(fmt::format("{} has no value {}", quote(type.name), quote(member))));
}

Definition find_parameter(const Project& project, std::string_view name) {
  const auto [owner, member] = split_member(name, "Turret.damage");
  const ResolvedEntity& root = *require_prefab(project, owner).root;
  if (const ResolvedParameter* found = root.parameters.find(member)) return *found->declaration;
  Suggestion suggestion(member);
  for (const ResolvedParameter* one : root.parameters_in_order())
    suggestion.offer(one->declaration->name);
  throw Exception(
      suggestion.not_found(fmt::format("{} has no parameter {}", quote(owner), quote(member))));
}

Definition find_child(const Project& project, std::string_view name) {
  // A prefab's name may have slashes of its own, and the longest that fits is meant.
  std::size_t slash = name.rfind('/');
  if (slash == std::string_view::npos)
    throw Exception(
        {ErrorCode::not_found,
         fmt::format("{} names no child; write it as in 'Ship/left/barrel'", quote(name))});
  while (slash != name.find('/') && project.find_prefab(name.substr(0, slash)) == nullptr)
    slash = name.rfind('/', slash - 1);
  const ResolvedEntity* entity = require_prefab(project, name.substr(0, slash)).root;
  for (std::string_view rest = name.substr(slash + 1);;) {
    const std::string_view above = name.substr(0, name.size() - rest.size() - 1);
    const std::string_view step = take_until(rest, '/');
    const ResolvedChild* child = entity->find_child(step);
    if (child == nullptr) {
      Suggestion suggestion(step);
      for (const ResolvedChild* other : entity->children_in_order()) suggestion.offer(other->name);
      throw Exception(
          suggestion.not_found(fmt::format("{} has no child {}", quote(above), quote(step))));
    }
    entity = child->entity;
    const std::span<const Name> was = entity->declaration->was;
    if (rest.empty()) return {child->name, child->where, {}, {was.begin(), was.end()}};
  }
}

Definition find_constant(const Project& project, std::string_view name) {
  if (const Constant* found = project.find_constant(name)) return *found;
  Suggestion suggestion(name);
  for (const auto& [other, constant] : project.constants) suggestion.offer(other);
  throw Exception(suggestion.not_found("there is no constant " + quote(name)));
}

Definition find_definition(const Project& project, NameKind kind, std::string_view name) {
  switch (kind) {
    case NameKind::prefab: return require_prefab(project, name);
    case NameKind::type: return require_type(project, name);
    case NameKind::constant: return find_constant(project, name);
    case NameKind::field: return find_field(project, name);
    case NameKind::value: return find_value(project, name);
    case NameKind::parameter: return find_parameter(project, name);
    case NameKind::child: break;
  }
  return find_child(project, name);
}

/// Whether `where` is in a definition's name, or just behind it. The name may be in quotes.
bool touches(const Project& project, const Name& name, Location where) {
  if (where.file != name.where.file || where.offset < name.where.offset) return false;
  const std::string_view text = project.source_of(where).text().substr(name.where.offset);
  return where.offset - name.where.offset <=
         name.text.size() + (text.starts_with(name.text) ? 0 : 1);
}

const EntitySyntax* child_at(const Project& project, const EntitySyntax& entity, Location where) {
  for (const EntitySyntax& child : entity.children) {
    if (touches(project, child.name, where)) return &child;
  }
  for (const std::span<const EntitySyntax> below : {entity.children, entity.overrides}) {
    for (const EntitySyntax& one : below) {
      const bool is_inside =
          one.body->range.begin <= where.offset && where.offset <= one.body->range.end;
      if (const EntitySyntax* found = is_inside ? child_at(project, one, where) : nullptr)
        return found;
    }
  }
  return nullptr;
}

std::optional<Named> defined_at(const Project& project, Location where) {
  const DefinitionSyntax* owner = project.owner_of(where);
  if (owner == nullptr || owner->definition == nullptr) return std::nullopt;
  const auto is_here = [&](const Definition& one) {
    return touches(project, {one.name, one.where}, where);
  };
  const bool is_prefab = owner->section == Section::prefabs;
  if (touches(project, owner->name, where))
    return Named{owner->is_type() ? NameKind::type
                 : is_prefab      ? NameKind::prefab
                                  : NameKind::constant,
                 *owner->definition, owner};
  if (owner->is_type()) {
    const auto& type = static_cast<const TypeModel&>(*owner->definition);
    for (const FieldModel& field : type.fields) {
      if (is_here(field))
        return Named{type.kind == Kind::variant ? NameKind::value : NameKind::field, field, owner,
                     &field};
    }
    for (const EnumeratorModel& one : type.enumerators) {
      if (touches(project, one, where))
        return Named{NameKind::value, {one.text, one.where, {}, one.was}, owner};
    }
  }
  if (!is_prefab) return std::nullopt;
  const auto& prefab = static_cast<const ResolvedPrefab&>(*owner->definition);
  for (const FieldModel* parameter : prefab.own_parameters) {
    if (is_here(*parameter)) return Named{NameKind::parameter, *parameter, owner, parameter};
  }
  const EntitySyntax* child = child_at(project, *prefab.syntax, where);
  for (const PrefabPatch& patch : prefab.patches) {
    if (child == nullptr) child = child_at(project, *patch.syntax, where);
  }
  return child == nullptr ? std::nullopt
                          : std::optional(Named{NameKind::child, Definition::of(*child), owner});
}

}  // namespace

std::optional<Named> named_at(const Project& project, Location where) {
  const auto next = std::ranges::upper_bound(project.uses, where, {}, &Use::where);
  if (next == project.uses.begin()) return defined_at(project, where);
  const Use& use = next[-1];
  const std::size_t size = use.is_verbatim ? use.size : use.name.size() + 1;
  if (use.where.file != where.file || where.offset > use.where.offset + size)
    return defined_at(project, where);
  std::optional<Named> named = use.target ? defined_at(project, use.target) : std::nullopt;
  // One loop defines many.
  if (named) named->definition.name = use.name;
  return named;
}

const ResolvedPrefab& require_prefab(const Project& project, std::string_view name) {
  if (const ResolvedPrefab* found = project.find_prefab(name)) return *found;
  Suggestion suggestion(name);
  for (const ResolvedPrefab* other : project.prefabs) suggestion.offer(other->name);
  throw Exception(suggestion.not_found("there is no prefab " + quote(name)));
}

const TypeModel& require_type(const Project& project, std::string_view name) {
  const TypeModel* found = project.schema.find(name);
  if (found != nullptr && found->where) return *found;
  if (found != nullptr)
    throw Exception(
        {ErrorCode::not_found, quote(name) + " is built in, and no type of the project's"});
  Suggestion suggestion(name);
  for (const TypeModel* other : project.schema.definitions) suggestion.offer(other->name);
  throw Exception(suggestion.not_found("there is no type " + quote(name)));
}

const FieldModel& require_field(const TypeModel& type, std::string_view name) {
  const auto found = type.members.find(name);
  if (found != type.members.end() && !type.fields.empty()) return type.fields[found->second];
  Suggestion suggestion(name);
  for (const FieldModel& field : type.fields) suggestion.offer(field.name);
  throw Exception(suggestion.not_found(fmt::format("{} has no {} {}", quote(type.name),
                                                   type.kind == Kind::variant ? "case" : "field",
                                                   quote(name))));
}

Result<Named> find_named(const Project& project, NameKind kind, std::string_view name) {
  try {
    Definition definition = find_definition(project, kind, name);
    const DefinitionSyntax* owner = project.owner_of(definition.where);
    return Named{kind, std::move(definition), owner};
  } catch (const Exception& exception) {
    return exception.error();
  }
}

Result<Named> find_named(const Projects& projects, NameKind kind, std::string_view name) {
  Result<Named> found = find_named(projects.front(), kind, name);
  if (found) return found;
  for (const Project& layer : projects) {
    Result<Named> own = find_named(layer, kind, name);
    if (!own) continue;
    const Location where = own->definition.where;
    if (found && found->definition.where != where) {
      const Location other = found->definition.where;
      return Error{ErrorCode::invalid_argument,
                   fmt::format("two layers define {}, at {} and {}: give one of them as the PATH, "
                               "and the project file with --base",
                               quote(name), line_text(holder_of(projects, other), other),
                               line_text(layer, where))};
    }
    if (!found) found = std::move(own);
  }
  return found;
}

std::vector<Use> uses_of(const Project& project, const Named& named) {
  std::vector<Use> uses;
  std::ranges::copy_if(project.uses, std::back_inserter(uses), [&](const Use& use) {
    return use.kind == named.kind && use.target == named.definition.where &&
           use.name == named.definition.name;
  });
  std::ranges::sort(uses, {}, [&](const Use& use) {
    return std::pair(std::string_view(project.source_of(use.where).name), use);
  });
  uses.erase(std::unique(uses.begin(), uses.end(),
                         [](const Use& a, const Use& b) { return a.where == b.where; }),
             uses.end());
  return uses;
}

std::vector<Use> uses_of(const Projects& projects, const Named& named) {
  std::map<std::pair<std::string_view, Location>, Use> places;
  for (const Project& project : projects) {
    for (const Use& use : uses_of(project, named))
      places.try_emplace({project.source_of(use.where).name, use.where}, use);
  }
  std::vector<Use> uses;
  uses.reserve(places.size());
  for (const auto& place : places) uses.push_back(place.second);
  return uses;
}

std::string uses_text(const Projects& projects, std::span<const Use> uses, bool is_json) {
  constexpr std::size_t excerpt_bytes = 120;  // Either way.
  std::string out;
  Location last;
  std::size_t column = 0;
  for (const Use& use : uses) {
    const Project& project = holder_of(projects, use.where);
    const SourceText& source = project.source_of(use.where);
    const std::uint32_t line = project.line_of(use.where);
    const std::string_view before = source.line_before(use.where.offset);
    // A file in JSON's style may be one line, so the count goes on from the last use.
    const bool goes_on = last.file == use.where.file && project.line_of(last) == line;
    column = goes_on ? column + count_characters(source.text({last.offset, use.where.offset}))
                     : count_characters(before) + 1;
    last = use.where;
    if (is_json) {
      out += fmt::format(R"({}  {{"file": {}, "line": {}, "column": {}}})",
                         out.empty() ? "\n" : ",\n", json_string(source.name), line, column);
      continue;
    }
    std::string_view after = source.text().substr(use.where.offset, 4 * excerpt_bytes);
    after = after.substr(0, after.find_first_of("\r\n"));
    const std::string excerpt = (before.size() > excerpt_bytes ? "..." : std::string(before)) +
                                shortened(after, excerpt_bytes);
    out += fmt::format("{}:{}:{}: {}\n", printable(source.name), line, column,
                       printable(trim(excerpt)));
  }
  return is_json ? "{\"uses\": [" + out + "]}\n" : out;
}

}  // namespace prefab::review
