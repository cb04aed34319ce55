#include <toolchain/server/features.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/old_names.hpp>
#include <toolchain/edit/rename.hpp>
#include <toolchain/server/cursor.hpp>
#include <toolchain/syntax/suggest.hpp>

namespace prefab::server {
namespace {

using namespace toolchain;
using review::Named;

/// A request's place in one of the project's files. It is nowhere in any other file.
Location place_of(const Session& session, const Json& params) {
  const std::uint32_t file =
      session.file_number(Session::name_of(params.at("textDocument").at("uri")));
  const Position position = position_from(params.at("position"));
  return file == 0 ? Location()
                   : Location{file, offset_at(session.project().sources[file - 1]->text(), position,
                                              session.client.units)};
}

std::optional<Named> named_in(const Session& session, const Json& params) {
  const Location where = place_of(session, params);
  return where ? review::named_at(session.project(), where) : std::nullopt;
}

bool can_open(const Session& session, Location where) {
  return session.file_number(session.project().source_of(where).name) != 0;
}

const Document* document_of(const Project& project, Location where) {
  const auto found = std::ranges::find(project.documents, &project.source_of(where),
                                       [](const auto& one) { return &one->source(); });
  return found == project.documents.end() ? nullptr : found->get();
}

/// The scalar that starts there.
TextRange scalar_range(const Project& project, Location where) {
  const Document* document = document_of(project, where);
  const Node* scalar = document == nullptr ? nullptr : find_spot(*document, where.offset).scalar;
  return scalar == nullptr ? TextRange{where.offset, where.offset} : scalar->range;
}

TextRange range_of(const Project& project, const Use& use) {
  return use.is_verbatim ? TextRange{use.where.offset, use.where.offset + use.size}
                         : scalar_range(project, use.where);
}

TextRange range_of(const SourceSpan& span, const SourceText& source) {
  const std::uint32_t begin = review::offset_of(span, source);
  return {begin, begin + static_cast<std::uint32_t>(
                             first_characters(source.text().substr(begin), span.length).size())};
}

/// Paragraphs in which the project's text is never markup.
class HoverText {
 public:
  explicit HoverText(bool is_markdown) : is_markdown_(is_markdown) {}

  void add_code(std::string_view line) {
    const std::string shown = printable(shortened(line, longest_line));
    std::string fence = "```";
    while (shown.find(fence) != std::string::npos) fence += '`';
    add(is_markdown_ ? fmt::format("{0}yaml\n{1}\n{0}", fence, shown) : shown);
  }

  void add_prose(std::string_view text) {
    std::string lines;
    for (text = first_characters(trim(text), longest_prose); !text.empty();
         lines += text.empty() ? "" : "\n") {
      for (const char letter : printable(trim(take_until(text, '\n')))) {
        const bool is_punctuation =
            is_visible_ascii(letter) && !is_identifier(std::string{'_', letter});
        lines.append(is_markdown_ && (is_punctuation || letter == '_') ? "\\" : "") += letter;
      }
    }
    add(lines);
  }

  Json finish() const {
    if (text_.empty()) return nullptr;
    return {{"contents", {{"kind", is_markdown_ ? "markdown" : "plaintext"}, {"value", text_}}}};
  }

 private:
  static constexpr std::size_t longest_line = 300;
  static constexpr std::size_t longest_prose = 1000;

  void add(std::string_view paragraph) {
    if (!paragraph.empty()) text_.append(text_.empty() ? "" : "\n\n").append(paragraph);
  }

  bool is_markdown_;
  std::string text_;
};

std::string short_place(const Project& project, Location where) {
  const std::string& name = project.source_of(where).name;
  return fmt::format("{}:{}", name.substr(name.rfind('/') + 1), project.line_of(where));
}

void describe_field(const FieldModel& field, HoverText& text) {
  const std::string range = range_text(field.range, Notation::yaml);
  text.add_code(fmt::format("{}: {}{}{}", field.name,
                            field.type == nullptr ? "null" : field.type->name,
                            range.empty() ? "" : "  # ", range));
  text.add_prose(field.doc);
}

void describe_inherited(const Project& project, const Value& value, HoverText& text) {
  const DefinitionSyntax* owner = value.where ? project.owner_of(value.where) : nullptr;
  const std::string source = owner == nullptr ? ""
                                              : fmt::format(" from {} ({})", owner->name.text,
                                                            short_place(project, value.where));
  text.add_prose((value.is_default ? "The default" : "Inherited") + source + ':');
  // What a path or a `$name` comes to depends on the place, so its line is shown.
  constexpr std::uint32_t most_values = 200;
  const bool shows_line =
      value.is_dynamic || value.weight > most_values || value.type->kind == Kind::opaque;
  if (!shows_line) text.add_code(value_text(value, {}));
  if (shows_line && value.where)
    text.add_code(trim(project.source_of(value.where).span_of(value.where.offset).excerpt));
}

void describe_named(const Project& project, const Named& named, HoverText& text) {
  const Definition& one = named.definition;
  if (named.field != nullptr) {
    describe_field(*named.field, text);
    if (named.field->default_value != nullptr)
      describe_inherited(project, *named.field->default_value, text);
    return;
  }
  std::string line =
      fmt::format("{} {}", review::kind_words[static_cast<std::size_t>(named.kind)], one.name);
  if (named.kind == NameKind::value || named.kind == NameKind::child)
    line += fmt::format(" of {}", named.owner->name.text);
  if (const ResolvedPrefab* prefab =
          named.kind == NameKind::prefab ? project.find_prefab(one.name) : nullptr)
    line = (prefab->is_abstract ? "abstract " : "") + line +
           (prefab->bases.empty() ? "" : " extends " + review::names_of(prefab->bases));
  if (named.kind == NameKind::constant)
    line += fmt::format(": {}", project.source_of(one.where).text(named.owner->body->range));
  text.add_code(line);
  text.add_prose(one.doc);
  text.add_prose("Defined in " + short_place(project, one.where));
}

/// The edit that takes a diagnostic's advice, if that is one name.
std::optional<Edit> fix_for(const Diagnostic& diagnostic, const SourceText& source) {
  const std::string_view help = diagnostic.help;
  const bool is_one_name = (help.starts_with("did you mean '") && help.ends_with("'?")) ||
                           (help.starts_with("write '") && help.ends_with("' instead"));
  std::string_view name = help.substr(help.find('\'') + 1, help.rfind('\'') - help.find('\'') - 1);
  if (!is_one_name || name.find_first_of("'\"\\") != std::string_view::npos ||
      name.ends_with("..."))
    return std::nullopt;
  TextRange range = range_of(diagnostic.span, source);
  std::string_view text = source.text(range);
  const bool is_quoted = text.size() > 1 && (text.front() == '"' || text.front() == '\'') &&
                         text.back() == text.front();
  if (is_quoted) text = text.substr(1, text.size() - 2);
  // It may be a step of a path, or a name in a formula or a type: the one that the message quotes.
  const std::string_view message = diagnostic.message;
  std::string_view mistake;
  const auto consider = [&](std::string_view part, bool must_be_like) {
    const bool is_like = !Suggestion(part).offer(name).closest().empty();
    const bool is_better =
        mistake.empty() ? is_like || !must_be_like : is_like && part.size() < mistake.size();
    if (!part.empty() && part != name && text.find(part) != std::string_view::npos && is_better)
      mistake = part;
  };
  for (std::string_view rest = message.substr(std::min(message.find('\''), message.size()));
       !rest.empty();) {
    take_until(rest, '\'');
    std::string_view part = take_until(rest, '\'');
    consider(part, false);
    while (!part.empty() && name.find('/') == std::string_view::npos)
      consider(take_until(part, '/'), true);
  }
  if (mistake.empty()) return std::nullopt;
  if (mistake.starts_with('$') && !name.starts_with('$')) mistake.remove_prefix(1);
  range.begin += static_cast<std::uint32_t>(text.find(mistake)) + (is_quoted ? 1 : 0);
  range.end = range.begin + static_cast<std::uint32_t>(mistake.size());
  const bool needs_quotes = !is_quoted && mistake == text &&
                            name.find_first_of(":#,[]{}&*!|>%@` ") != std::string_view::npos;
  return Edit{range, needs_quotes ? json_string(name) : std::string(name)};
}

Json diagnostic_json(Session& session, const Diagnostic& diagnostic, const SourceText& source) {
  Json json{{"range", session.range(source, range_of(diagnostic.span, source))},
            {"severity", diagnostic.severity == Severity::error ? 1 : 2},
            {"source", "prefabc"}};
  std::string message =
      diagnostic.message + (diagnostic.help.empty() ? "" : "\nhelp: " + diagnostic.help);
  for (const Note& note : diagnostic.notes) {
    const SourceText* other = session.source(note.span.file);
    if (other != nullptr && note.span.line != 0 && session.client.shows_notes) {
      json["relatedInformation"].push_back(
          {{"location", session.location(*other, range_of(note.span, *other))},
           {"message", note.message}});
    } else {
      message += fmt::format("\nnote: {} ({}:{})", note.message,
                             note.span.file.substr(note.span.file.rfind('/') + 1), note.span.line);
    }
  }
  json["message"] = message;
  return json;
}

/// The protocol's numbers, from among those that every client knows.
enum SymbolSort : std::uint8_t {
  module_symbol = 2,
  class_symbol = 5,
  property_symbol = 7,
  field_symbol = 8,
  enum_symbol = 10,
  variable_symbol = 13,
  constant_symbol = 14
};

SymbolSort sort_of(const DefinitionSyntax& one) {
  if (one.section <= Section::flags) return enum_symbol;
  return one.is_type()                       ? class_symbol
         : one.section == Section::constants ? constant_symbol
                                             : module_symbol;
}

class SymbolWriter {
 public:
  explicit SymbolWriter(Session& session) : session_(session), project_(session.project()) {}

  void add_declaration(const DefinitionSyntax& one, bool is_nested, Json& out) {
    Json* inner = add(one.name, sort_of(one), one.body, is_nested, out);
    if (inner == nullptr || one.definition == nullptr || one.is_patch) return;
    if (one.is_type()) {
      const auto& type = static_cast<const TypeModel&>(*one.definition);
      for (const FieldModel& field : type.fields)
        add({field.name, field.where}, field_symbol, one.body, true, *inner, false);
      for (const EnumeratorModel& value : type.enumerators)
        add(value, constant_symbol, one.body, true, *inner, false);
    } else if (one.section == Section::prefabs) {
      const auto& prefab = static_cast<const ResolvedPrefab&>(*one.definition);
      for (const FieldSyntax& parameter : prefab.syntax->parameters)
        add(parameter.name, variable_symbol, one.body, true, *inner, false);
      add_children(*prefab.syntax, *inner);
    }
  }

 private:
  void add_children(const EntitySyntax& entity, Json& out) {
    for (const EntitySyntax& child : entity.children) {
      const bool is_written_here = entity.body->range.begin <= child.name.where.offset &&
                                   child.name.where.offset < entity.body->range.end;
      if (Json* inner =
              is_written_here ? add(child.name, property_symbol, child.body, true, out) : nullptr)
        add_children(child, *inner);
    }
  }

  /// Gives the list for its members, if it has one. `body` is its own, or else its owner's.
  Json* add(const Name& name, SymbolSort sort, const Node* body, bool is_nested, Json& out,
            bool is_own_body = true) {
    // What an alias brings in lies elsewhere.
    if (trim(name.text).empty() || (!is_own_body && (name.where.offset < body->range.begin ||
                                                     name.where.offset >= body->range.end)))
      return nullptr;
    const SourceText& source = project_.source_of(name.where);
    const TextRange word = range_of(source.span_of(name.where.offset), source);
    const TextRange whole{word.begin, is_own_body ? std::max(word.end, body->range.end) : word.end};
    if (!is_nested) {
      out.push_back(
          {{"name", name.text}, {"kind", sort}, {"location", session_.location(source, word)}});
      return nullptr;
    }
    out.push_back({{"name", name.text},
                   {"kind", sort},
                   {"selectionRange", session_.range(source, word)},
                   {"range", session_.range(source, whole)},
                   {"children", Json::array()}});
    return &out.back()["children"];
  }

  Session& session_;
  const Project& project_;
};

}  // namespace

Json completion(Session& session, const Json& params) {
  const std::string name = Session::name_of(params.at("textDocument").at("uri"));
  const std::string* text = session.open_text(name);
  const Position position = position_from(params.at("position"));
  Json items = Json::array();
  if (text == nullptr || session.file_number(name) == 0) return items;
  const std::uint32_t offset = offset_at(*text, position, session.client.units);
  const Cursor cursor = read_cursor(session.project(), session.asset_root(), *text, offset);
  if (cursor.offers.empty()) return items;
  const SourceText source("", text->substr(0, offset));
  PositionFinder find(source, session.client.units);
  const Position start = find(cursor.start);
  const Position end = find(offset);
  const Json range{
      {"start", {{"line", end.line}, {"character", start.line == end.line ? start.character : 0}}},
      {"end", {{"line", end.line}, {"character", end.character}}}};
  const std::size_t next = text->find_first_of(":,]}\r\n", offset);
  const bool needs_colon =
      cursor.is_key && cursor.is_whole && (next == std::string::npos || (*text)[next] != ':');
  for (const Offer& offer : cursor.offers) {
    const Node plain{.kind = NodeKind::scalar};
    const bool may_need_quotes = cursor.is_whole && offer.sort != Offer::keyword;
    const std::string written =
        may_need_quotes ? set_text(source, plain, offer.text).text : offer.text;
    Json& item = items.emplace_back(
        Json{{"label", offer.text},
             {"kind", offer.sort},
             {"textEdit", {{"range", range}, {"newText", written + (needs_colon ? ": " : "")}}}});
    if (!offer.detail.empty()) item["detail"] = offer.detail;
    if (!offer.doc.empty()) item["documentation"] = offer.doc;
  }
  return items;
}

Json hover(Session& session, const Json& params) {
  const Project& project = session.project();
  const Location where = place_of(session, params);
  HoverText text(session.client.shows_markdown);
  if (!where) return nullptr;
  const std::optional<Named> named = review::named_at(project, where);
  const bool is_definition = named && named->definition.where.file == where.file &&
                             scalar_range(project, where).begin == named->definition.where.offset;
  const bool may_be_written =
      !is_definition && (!named || named->field != nullptr || named->kind == NameKind::value);
  const Cursor cursor =
      may_be_written ? read_cursor(project, {}, project.source_of(where).text(), where.offset)
                     : Cursor();
  const bool is_that_field = cursor.field != nullptr && named && named->field == cursor.field;
  if (named && !is_that_field) describe_named(project, *named, text);
  if (cursor.field != nullptr && (!named || is_that_field || named->kind == NameKind::value)) {
    describe_field(*cursor.field, text);
    if (cursor.inherited != nullptr && cursor.inherited->form != Form::removed)
      describe_inherited(project, *cursor.inherited, text);
  }
  return text.finish();
}

Json definition(Session& session, const Json& params) {
  const std::optional<Named> named = named_in(session, params);
  if (!named || !can_open(session, named->definition.where)) return nullptr;
  const Location where = named->definition.where;
  return session.location(session.project().source_of(where),
                          scalar_range(session.project(), where));
}

Json references(Session& session, const Json& params) {
  const Project& project = session.project();
  const std::optional<Named> named = named_in(session, params);
  Json places = Json::array();
  if (!named) return places;
  if (params.value("/context/includeDeclaration"_json_pointer, false) &&
      can_open(session, named->definition.where))
    places.push_back(definition(session, params));
  for (const Use& use : review::uses_of(project, *named)) {
    if (can_open(session, use.where))
      places.push_back(session.location(project.source_of(use.where), range_of(project, use)));
  }
  return places;
}

Json prepare_rename(Session& session, const Json& params) {
  const Project& project = session.project();
  const std::optional<Named> named = named_in(session, params);
  if (!named) return nullptr;
  const Location where = place_of(session, params);
  TextRange range = scalar_range(project, named->definition.where);
  for (const Use& use : review::uses_of(project, *named)) {
    const TextRange own = use.where.file == where.file ? range_of(project, use) : TextRange();
    if (own.size() != 0 && own.begin <= where.offset && where.offset <= own.end) range = own;
  }
  return {{"range", session.range(project.source_of(where), range)},
          {"placeholder", named->definition.name}};
}

Json rename_symbol(Session& session, const Json& params) {
  const std::optional<Named> named = named_in(session, params);
  if (!named) throw Refusal{Refusal::failed, "there is nothing to rename here"};
  const auto refuse = [](const Report& report, const std::string& lead) {
    const auto error =
        std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
    const SourceSpan& span = error->span;
    throw Refusal{Refusal::failed,
                  lead + error->message +
                      (span.line == 0 ? "" : fmt::format(" ({}:{})", span.file, span.line))};
  };
  if (!session.project().report)
    refuse(session.project().report, "mend the project's errors first: ");
  Rewrite rewrite = plan_rename(session.project(), *named, params.at("newName").get<std::string>(),
                                true, session.reloader());
  if (!rewrite.report) refuse(rewrite.report, "");
  Json changes = Json::object();
  for (const RewrittenFile& file : rewrite.files) {
    // Several insertions at one place keep their order.
    std::multimap<TextRange, std::string_view> in_order;
    for (const Edit& edit : file.edits) {
      if (edit.range.size() == 0 || !in_order.contains(edit.range))
        in_order.emplace(edit.range, edit.text);
    }
    Json& edits = changes[session.uri_of(file.before->name)];
    for (const auto& [range, text] : in_order)
      edits.push_back({{"range", session.range(*file.before, range)},
                       {"newText", replace_all(text, "\n", file.before->line_end())}});
  }
  return {{"changes", changes}};
}

Json quick_fixes(Session& session, const Json& params) {
  const std::string name = Session::name_of(params.at("textDocument").at("uri"));
  const std::uint32_t first = position_from(params.at("range").at("start")).line + 1;
  const std::uint32_t last = position_from(params.at("range").at("end")).line + 1;
  const SourceText* source = session.source(name);
  const Json kinds = params.value("/context/only"_json_pointer, Json{"quickfix"});
  Json actions = Json::array();
  if (source == nullptr || std::find(kinds.begin(), kinds.end(), "quickfix") == kinds.end())
    return actions;
  for (const Diagnostic& diagnostic : session.project().report.diagnostics) {
    if (diagnostic.span.file != name || diagnostic.span.line < first || diagnostic.span.line > last)
      continue;
    const std::optional<Edit> edit = fix_for(diagnostic, *source);
    if (!edit) continue;
    Json& action = actions.emplace_back(
        Json{{"title", "Change to " + quote(edit->text)}, {"kind", "quickfix"}});
    action["diagnostics"].push_back(diagnostic_json(session, diagnostic, *source));
    action["edit"]["changes"][session.uri_of(name)].push_back(
        {{"range", session.range(*source, edit->range)}, {"newText", edit->text}});
  }
  return actions;
}

Json file_symbols(Session& session, const Json& params) {
  const std::uint32_t file =
      session.file_number(Session::name_of(params.at("textDocument").at("uri")));
  Json symbols = Json::array();
  SymbolWriter writer(session);
  for (const DefinitionSyntax& one : session.project().declarations) {
    if (one.name.where.file == file)
      writer.add_declaration(one, session.client.shows_nested_symbols, symbols);
  }
  return symbols;
}

Json workspace_symbols(Session& session, const Json& params) {
  const std::string query = lower_case(params.at("query").get<std::string>());
  Json symbols = Json::array();
  SymbolWriter writer(session);
  for (const DefinitionSyntax& one : session.project().declarations) {
    // The letters must come in order; the client does the ranking.
    std::size_t found = 0;
    for (const char letter : lower_case(one.name.text))
      found += found < query.size() && letter == query[found] ? 1 : 0;
    if (found == query.size() && !one.is_patch && can_open(session, one.name.where))
      writer.add_declaration(one, false, symbols);
  }
  return symbols;
}

std::map<std::string, Json> diagnostics_by_file(Session& session) {
  std::map<std::string, Json> files;
  for (const Diagnostic& diagnostic : session.project().report.diagnostics) {
    const SourceText* source =
        diagnostic.span.line == 0 ? nullptr : session.source(diagnostic.span.file);
    if (source == nullptr) files[""].push_back(diagnostic.message);
    if (source != nullptr)
      files[source->name].push_back(diagnostic_json(session, diagnostic, *source));
  }
  return files;
}

}  // namespace prefab::server
