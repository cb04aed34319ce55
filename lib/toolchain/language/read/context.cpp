#include <toolchain/language/read/context.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/templates.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool seems_meant_as_key(const Node& scalar, const SourceText& source) {
  return trim(source.line_before(scalar.where.offset)).empty() ||
         scalar.text().find_first_of(": =") != std::string_view::npos;
}

/// Whether a word of `text` starts with `name`, as it would in a key or under `was`.
bool seems_to_define(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    if (at == 0 || !is_identifier(text.substr(at - 1, 1))) return true;
  }
  return false;
}

/// The cell of a table that went into an entity's name, if one did.
Location cell_in_name(const Project& project, const EntitySyntax* entity) {
  if (entity == nullptr || entity->working == nullptr) return {};
  for (const Operand& operand : entity->working->operands) {
    if (!operand.text.empty() && project.tables.contains(operand.where.file) &&
        entity->working->text.find(operand.name) != std::string_view::npos)
      return operand.where;
  }
  return {};
}

/// What a name could have in it to differ from round to round.
std::string slot_for(const Round& round) {
  const std::span<const Entry> keys = round.value.entries();
  return keys.empty() ? std::string(round.variable.text)
                      : fmt::format("{}.{}", round.variable.text, keys.front().key.text());
}

}  // namespace

std::string_view describe_kind(const TypeModel& type) {
  if (type.role != Role::value) return type.role == Role::event ? "an event" : "a component";
  switch (type.kind) {
    case Kind::structure: return "a struct";
    case Kind::variant: return "a union";
    case Kind::enumeration: return "an enum";
    case Kind::flags: return "a set of flags";
    default: return "a built-in type";
  }
}

Context::Context(Project& target, const ProjectOptions& settings, Reporter& problems)
    : project(target),
      options(settings),
      reporter(problems),
      arena(target.arenas.emplace_back()),
      templates(std::make_unique<Templates>(*this)) {
  reporter.intercept = [this](Problem& problem) { return shape(problem); };
  for (const auto& document : project.documents) {
    for (const auto& [range, key] : document->lost()) {
      const std::string_view text = document->source().text(range);
      if (!key.empty()) lose(key);
      if (key.empty() || seems_to_define(text, "was")) unparsed_.push_back(text);
    }
  }
}

Context::~Context() { reporter.intercept = nullptr; }

bool Context::shape(Problem& problem) {
  if (is_silent || (problem.where >= muted_.first && problem.where < muted_.second)) return false;
  // Whoever makes a layer cannot act on the warnings of its bases.
  if (problem.severity == Severity::warning && project.is_in_base(problem.where)) return false;
  if (substituted.where && problem.severity == Severity::error && problem.where) {
    if (project.tables.contains(problem.where.file)) {
      problem.note(substituted.where,
                   fmt::format("it is used here, as {}", quote(substituted.text)));
    } else {
      const Location written = std::exchange(problem.where, substituted.where);
      problem.note(written, fmt::format("{} has this value", quote(substituted.text)));
    }
  }
  if (round == nullptr) return true;
  if (!told_in_loops_.emplace(problem.where, problem.severity).second) return false;
  const bool is_row = round->value.style == Style::cell;
  problem.notes.emplace_back(is_row ? round->value.where : round->variable.where,
                             "in the round with " + describe_round(*round));
  return true;
}

void Context::mismatch(const Node& node, std::string_view wanted, std::string help) {
  if (node.is(NodeKind::invalid)) return;
  std::string found = quote(node.text());
  if (node.is(NodeKind::empty)) {
    found = "no value";
    help = empty_value_hint(project.source_of(node.where).text(), node);
  } else if (!node.has_text()) {
    found = node.is(NodeKind::list) ? "a list" : "a map";
    if (std::string hint = dollar_hint(node); !hint.empty()) help = std::move(hint);
  } else if (node.is(NodeKind::null)) {
    found = "null";
  } else if (wanted.find("a map") != wanted.npos &&
             seems_meant_as_key(node, project.source_of(node.where))) {
    help = "a key needs a colon and then a space, as in 'key: value'";
  }
  reporter.error(node.where, fmt::format("expected {}, but found {}", wanted, found))
      .help(std::move(help));
}

bool Context::check_identifier(const Name& name, std::string_view what) {
  if (is_identifier(name.text)) return true;
  reporter
      .error(name.where,
             fmt::format("{} cannot name {}: it is not a C identifier", quote(name.text), what))
      .help("use letters from A to Z, digits and '_', and do not start with a digit");
  return false;
}

Problem& Context::unknown(const Name& name, std::string message,
                          const std::function<void(Suggestion&)>& offer) {
  const std::string_view text = project.source_of(name.where).text();
  std::string help = punctuation_hint(name.text, text.substr(0, name.where.offset));
  const bool is_told = round != nullptr && told_in_loops_.contains({name.where, Severity::error});
  if (reporter.wants_suggestions() && !is_told && !is_silent) {
    Suggestion suggestion(name.text);
    offer(suggestion);
    const bool has_colon_too = suggestion.closest().find(':') != std::string_view::npos;
    if (help.empty() && suggestion.closest().empty())
      help = comma_hint(text, name.where.offset, name.text.size());
    if (help.empty() || has_colon_too) help = suggestion.help();
  }
  return reporter.error(name.where, std::move(message)).help(std::move(help));
}

void Context::defined_twice(const Name& name, Location first, std::string_view what,
                            const EntitySyntax* own, const EntitySyntax* other) {
  std::string message = fmt::format("the {} {} is defined twice", what, quote(name.text));
  const Location cell = cell_in_name(project, own);
  const Location first_cell = cell_in_name(project, other);
  if (cell && first_cell && cell != first_cell && own->name.where == name.where) {
    reporter.error(cell, std::move(message))
        .help("each row needs a name of its own: change this one, or delete a row")
        .note(first_cell, "this row has it too")
        .note(name.where, "the name is made here");
    return;
  }
  std::string help = "rename or delete one of them; a name under 'was' counts too";
  if (round != nullptr && first == name.where) {
    help = fmt::format("each round needs a name of its own, as in name_$({})", slot_for(*round));
  } else if (project.is_in_base(first) && project.layer_of(first) < project.layer_of(name.where) &&
             (what == "prefab" || what == "constant")) {
    help = fmt::format("to change a base's {0}, write it under 'patches: {{{0}s: ...}}'", what);
  }
  reporter.error(name.where, std::move(message))
      .help(std::move(help))
      .note(first_cell && first != name.where ? first_cell : first, "it is also defined here");
}

void Context::add_member(TypeModel& type, const Name& name, std::size_t index,
                         std::string_view what) {
  const auto [found, is_new] = type.members.emplace(name.text, static_cast<std::uint32_t>(index));
  if (is_new || found->second == index) return;
  defined_twice(name,
                type.fields.empty() ? type.enumerators[found->second].where
                                    : type.fields[found->second].where,
                what);
}

Location Context::locate(std::string_view part, Location otherwise) const {
  const auto in = [&](std::uint32_t file) {
    const auto& source = project.sources[file - 1];
    const auto offset = source == nullptr ? std::nullopt : source->offset_of(part);
    return offset ? Location{file, *offset} : Location{};
  };
  Location found = otherwise ? in(otherwise.file) : Location{};
  for (std::uint32_t file = 1; !found && file <= project.sources.size(); ++file) found = in(file);
  return found ? found : otherwise;
}

Name Context::part_of(const Name& whole, std::size_t offset, std::size_t size) const {
  const std::string_view part = whole.text.substr(offset, size);
  const SourceText& source = project.source_of(whole.where);
  if (const auto found = source.offset_of(part)) return {part, {whole.where.file, *found}};
  // YAML only ever leaves letters out, so those of the text come in the source in the same order.
  const std::string_view written =
      source.text().substr(whole.where.offset, 4 * whole.text.size() + 1000);
  std::size_t at =
      written.starts_with('>') || written.starts_with('"') || written.starts_with('\'') ? 1 : 0;
  for (std::size_t index = 0; index <= offset && index < whole.text.size(); ++index) {
    if (!is_visible_ascii(whole.text[index])) continue;
    at = written.find(whole.text[index], at);
    if (at == written.npos) return {part, whole.where};
    if (index < offset) ++at;
  }
  return {part, {whole.where.file, static_cast<std::uint32_t>(whole.where.offset + at)}};
}

void Context::warn_of_old_name(const Name& used, std::string_view present) {
  reporter
      .warning(used.where, fmt::format("{} is an old name of {}", quote(used.text), quote(present)))
      .help(fmt::format("write {} instead", quote(present)));
}

void Context::use(NameKind kind, const Name& used, const Name& defined, bool is_old) {
  if (is_old) warn_of_old_name(used, defined.text);
  if (!options.record_uses) return;
  const Location where = locate(used.text, used.where);
  const bool is_verbatim = project.source_of(where).offset_of(used.text).has_value();
  project.uses.push_back({where, is_verbatim ? static_cast<std::uint32_t>(used.text.size()) : 0,
                          kind, defined.where, defined.text, is_old, is_verbatim});
}

void Context::use_constant(const Name& used, const Constant& constant) {
  use(NameKind::constant, used, constant);
  project.constants_read[project.owner_of(used.where)].insert(constant.name);
}

void Context::warn_of_rival(Location where, Location earlier) {
  reporter.warning(where, "an earlier layer patches this to another value, and this one wins")
      .help("to build on that value, write a formula of 'base'")
      .note(earlier, "that layer writes it here");
}

bool Context::may_be_lost(std::string_view name) {
  const auto begins = [&](std::string_view beginning) { return name.starts_with(beginning); };
  if (has_unread_file || std::any_of(lost_beginnings_.begin(), lost_beginnings_.end(), begins))
    return true;
  const auto [found, is_new] = lost_.emplace(name, false);
  if (is_new && !unparsed_.empty()) {
    // With errors by the hundred, the search would cost more than it could tell.
    found->second = !reporter.wants_suggestions() ||
                    std::any_of(unparsed_.begin(), unparsed_.end(),
                                [&](std::string_view text) { return seems_to_define(text, name); });
  }
  return found->second;
}

void Context::lose(std::string_view name) {
  lost_[name] = true;
  if (const std::size_t slot = name.find("$("); slot != name.npos)
    lost_beginnings_.insert(name.substr(0, slot));
}

void Context::lose(const Node& definitions) {
  for (const Entry& entry : definitions.entries()) lose(entry.key.text());
  for (const Node& item : definitions.items()) lose(item);
}

const ResolvedPrefab* Context::find_prefab(const Name& name) {
  const ResolvedPrefab* found = project.find_prefab(name.text);
  if (found != nullptr) {
    use(NameKind::prefab, name, *found);
  } else if (!may_be_lost(name.text)) {
    Problem& problem =
        unknown(name, "unknown prefab " + quote(name.text), [&](Suggestion& suggestion) {
          for (const ResolvedPrefab* other : project.prefabs) suggestion.offer(other->name);
        });
    if (name.text.find(", ") != name.text.npos) problem.help("write several bases as [A, B]");
    if (project.schema.definitions.empty() && options.read.bases.empty() &&
        is_identifier(name.text)) {
      problem.advice += problem.advice.empty()          ? ""
                        : problem.advice.ends_with('?') ? " Or, "
                                                        : "; ";
      problem.advice += "if this is a level or a mod, pass its game with --base";
    }
  }
  return found;
}

const TypeModel* Context::find_type(const Name& name, Role role) {
  const std::string_view noun = role == Role::value   ? "type"
                                : role == Role::event ? "event"
                                                      : "component";
  const TypeModel* found = project.schema.find(name.text);
  if (found == nullptr) {
    if (may_be_lost(name.text)) return nullptr;
    Problem& problem = unknown(
        name, fmt::format("unknown {} {}", noun, quote(name.text)), [&](Suggestion& suggestion) {
          for (const auto& [key, type] : project.schema.by_name) {
            if (type->role == role && key == type->name && is_identifier(key))
              suggestion.offer(key);
          }
        });
    if (project.schema.definitions.empty() && role != Role::value) {
      problem.help(
          "no file that was read defines a type: pass the schemas too, or for a level "
          "or a mod, its game with --base");
    }
    return nullptr;
  }
  if (found->role == role) {
    use(NameKind::type, name, *found);
    return found;
  }
  const std::string_view wanted = role == Role::value   ? "a field's type"
                                  : role == Role::event ? "an event"
                                                        : "a component";
  reporter
      .error(name.where,
             fmt::format("{} is {}, not {}", quote(name.text), describe_kind(*found), wanted))
      .help(role == Role::value          ? "define the fields that they share under 'structs'"
            : found->role == Role::event ? "list it under 'events'"
                                         : "")
      .note(found->where, "it is defined here");
  return nullptr;
}

}  // namespace prefab::toolchain
