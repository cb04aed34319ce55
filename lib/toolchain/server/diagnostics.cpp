// The compiler's diagnostics as the protocol has them, and their advice as quick fixes.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/server/features.hpp>
#include <toolchain/server/places.hpp>
#include <toolchain/syntax/edit.hpp>
#include <toolchain/syntax/suggest.hpp>

namespace prefab::server {
namespace {

using namespace toolchain;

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

}  // namespace

std::map<std::string, Json> diagnostics_by_file(Session& session) {
  std::map<std::string, Json> files;
  const Report report = session.report();
  for (const Diagnostic& diagnostic : report.diagnostics) {
    const SourceText* source =
        diagnostic.span.line == 0 ? nullptr : session.source(diagnostic.span.file);
    if (source == nullptr) files[""].push_back(diagnostic.message);
    if (source != nullptr)
      files[source->name].push_back(diagnostic_json(session, diagnostic, *source));
  }
  return files;
}

Json quick_fixes(Session& session, const Json& params) {
  const std::string name = file_in(params);
  const std::uint32_t first = position_from(params.at("range").at("start")).line + 1;
  const std::uint32_t last = position_from(params.at("range").at("end")).line + 1;
  const SourceText* source = session.source(name);
  const Json kinds = params.value("/context/only"_json_pointer, Json{"quickfix"});
  Json actions = Json::array();
  if (source == nullptr || std::find(kinds.begin(), kinds.end(), "quickfix") == kinds.end())
    return actions;
  const Report report = session.report();
  for (const Diagnostic& diagnostic : report.diagnostics) {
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

}  // namespace prefab::server
