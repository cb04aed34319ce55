#include <toolchain/language/read/context.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/read/hints.hpp>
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

Context::Context(Project& target, const ProjectOptions& settings, Reporter& problems,
                 const FileSystem* files)
    : project(target),
      options(settings),
      reporter(problems),
      arena(target.arenas.emplace_back()),
      files_(files) {
  for (const auto& document : project.documents) {
    for (const auto& [range, key] : document->lost()) {
      const std::string_view text = document->source().text(range);
      if (!key.empty()) lost_[key] = true;
      if (key.empty() || seems_to_define(text, "was")) unparsed_.push_back(text);
    }
  }
}

void Context::mismatch(const Node& node, std::string_view wanted, std::string help) {
  if (node.is(NodeKind::invalid)) return;
  std::string found = quote(node.text());
  if (node.is(NodeKind::empty)) {
    found = "no value";
    help = "'#' starts a comment, so put a value such as \"#ff8000\" in quotes";
  } else if (!node.has_text()) {
    found = node.is(NodeKind::list) ? "a list" : "a map";
  } else if (node.is(NodeKind::null)) {
    found = "null";
  } else if (wanted.find("a map") != wanted.npos &&
             seems_meant_as_key(node, project.source_of(node.where))) {
    help = "a key needs a colon and then a space, as in 'key: value'";
  }
  reporter.error(node.where, fmt::format("expected {}, but found {}", wanted, found))
      .help(std::move(help));
}

std::span<const Entry> Context::section(const Node* node, std::string_view what, std::string help) {
  if (node == nullptr) return {};
  const bool is_empty = node->is_nothing() || (node->is(NodeKind::list) && node->size == 0);
  if (!node->is(NodeKind::map) && !is_empty) {
    if (help.empty() && node->is(NodeKind::list))
      help = "write each entry as 'name: ...', with no dash";
    mismatch(*node, fmt::format("a map for {}", what), std::move(help));
  }
  return node->entries();
}

bool Context::check_keys(const Node& node, std::initializer_list<std::string_view> keys,
                         std::string_view what, std::string help) {
  bool known = node.is(NodeKind::map) || node.is_nothing();
  for (const Entry& entry : section(&node, what, std::move(help))) {
    if (std::find(keys.begin(), keys.end(), entry.key.text()) != keys.end()) continue;
    known = false;
    Problem& problem = unknown(name_of(entry.key),
                               fmt::format("unknown key {} in {}", quote(entry.key.text()), what),
                               [&](Suggestion& suggestion) { suggestion.offer_all(keys); });
    // What is no identifier is a slip of punctuation, which has its help already.
    if (!is_identifier(entry.key.text())) continue;
    if (std::string hint = key_hint(entry.key.text(), keys, project.schema); !hint.empty())
      problem.help(std::move(hint));
  }
  return known;
}

std::vector<Name> Context::names(const Node* node, std::string_view wanted) {
  std::vector<Name> found;
  if (node == nullptr || node->is_nothing()) return found;
  for (const Node& item : node->one_or_more()) {
    item.has_text() ? found.push_back(name_of(item)) : mismatch(item, wanted);
  }
  return found;
}

bool Context::check_identifier(const Name& name, std::string_view what) {
  if (is_identifier(name.text)) return true;
  reporter
      .error(name.where,
             fmt::format("{} cannot name {}: it is not a C identifier", quote(name.text), what))
      .help("use letters from A to Z, digits and '_', and do not start with a digit");
  return false;
}

void Context::describe(Definition& definition, const Node& body) {
  if (const Node* doc = body.find("doc")) {
    if (!doc->has_text()) mismatch(*doc, "text for 'doc'");
    definition.doc = doc->text();
  }
  const Node* was = body.find("was");
  if (was != nullptr && was->is(NodeKind::empty)) mismatch(*was, "a list of earlier names");
  definition.was = names(was, "an earlier name");
}

Problem& Context::unknown(const Name& name, std::string message,
                          const std::function<void(Suggestion&)>& offer) {
  std::string help =
      punctuation_hint(name.text, project.source_of(name.where).text({0, name.where.offset}));
  if (reporter.wants_suggestions()) {
    Suggestion suggestion(name.text);
    offer(suggestion);
    const bool has_colon_too = suggestion.closest().find(':') != std::string_view::npos;
    if (help.empty() || has_colon_too) help = suggestion.help();
  }
  return reporter.error(name.where, std::move(message)).help(std::move(help));
}

void Context::defined_twice(const Name& name, Location first, std::string_view what) {
  reporter.error(name.where, fmt::format("the {} {} is defined twice", what, quote(name.text)))
      .help("rename or delete one of them; a name under 'was' counts too")
      .note(first, "it is also defined here");
}

void Context::check_renamed(const Name& used, const Definition& definition) {
  if (used.text == definition.name) return;
  reporter
      .warning(used.where,
               fmt::format("{} is an old name of {}", quote(used.text), quote(definition.name)))
      .help(fmt::format("write {} instead", quote(definition.name)));
}

bool Context::may_be_lost(std::string_view name) {
  if (has_unread_file) return true;
  const auto [found, is_new] = lost_.emplace(name, false);
  if (is_new && !unparsed_.empty()) {
    // With errors by the hundred, the search would cost more than it could tell.
    found->second = !reporter.wants_suggestions() ||
                    std::any_of(unparsed_.begin(), unparsed_.end(),
                                [&](std::string_view text) { return seems_to_define(text, name); });
  }
  return found->second;
}

void Context::lose(const Node& definitions) {
  for (const Entry& entry : definitions.entries()) lost_[entry.key.text()] = true;
  for (const Node& item : definitions.items()) lose(item);
}

const ResolvedPrefab* Context::find_prefab(const Name& name) {
  const ResolvedPrefab* found = project.find_prefab(name.text);
  if (found != nullptr) {
    check_renamed(name, *found);
  } else if (!may_be_lost(name.text)) {
    Problem& problem =
        unknown(name, "unknown prefab " + quote(name.text), [&](Suggestion& suggestion) {
          for (const ResolvedPrefab* other : project.prefabs) suggestion.offer(other->name);
        });
    if (name.text.find(", ") != name.text.npos) problem.help("write several bases as [A, B]");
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
      problem.help("no file that was read defines a type: pass the schemas too");
    }
    return nullptr;
  }
  if (found->role == role) {
    check_renamed(name, *found);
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

bool Context::asset_exists(std::string_view path) {
  const auto [found, is_new] = assets_.emplace(path, false);
  if (!is_new) return found->second;
  const std::filesystem::path inside =
      prefab::detail::from_utf8(path).relative_path().lexically_normal();
  if (!inside.empty() && *inside.begin() == "..") return false;
  const auto& whole = project.report.assets.emplace_back(options.read.asset_root / inside);
  return found->second = static_cast<bool>(files_->info(whole));
}

}  // namespace prefab::toolchain
