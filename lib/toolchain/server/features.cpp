// Completion, and the features that follow a name: definition, references and rename.
#include <toolchain/server/features.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/rename.hpp>
#include <toolchain/server/cursor.hpp>
#include <toolchain/server/places.hpp>

namespace prefab::server {

using namespace toolchain;
using review::Named;

Json completion(Session& session, const Json& params) {
  const std::string name = file_in(params);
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

Json definition(Session& session, const Json& params) {
  const std::optional<Named> named = named_in(session, params);
  if (!named || !can_open(session.project(), named->definition.where)) return nullptr;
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
      can_open(project, named->definition.where))
    places.push_back(definition(session, params));
  const auto add = [&](const Project& holder, const Use& use) {
    if (can_open(holder, use.where))
      places.push_back(session.location(holder.source_of(use.where), range_of(holder, use)));
  };
  // The layers are loaded only over a project that has no errors.
  const Projects all = session.has_layers() ? session.reloader()({}) : Projects();
  if (all.size() < 2) {
    for (const Use& use : review::uses_of(project, *named)) add(project, use);
  } else {
    for (const Use& use : review::uses_of(all, *named)) add(holder_of(all, use.where), use);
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
  const auto text_of = [](const Diagnostic& one) {
    const SourceSpan& span = one.span;
    return one.message + (span.line == 0 ? "" : fmt::format(" ({}:{})", span.file, span.line));
  };
  const auto refuse = [&](const Report& report, const std::string& lead) {
    const auto error =
        std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
    throw Refusal{Refusal::failed, lead + text_of(*error)};
  };
  // This has all the layers.
  const Reload reload = session.reloader();
  const Projects projects = reload({});
  if (const Report report = report_of(projects); !report)
    refuse(report, "mend the project's errors first: ");
  Rewrite rewrite =
      plan_rename(projects, *named, params.at("newName").get<std::string>(), true, reload);
  if (!rewrite.report) refuse(rewrite.report, "");
  add_report(rewrite.report, session.warn_of_unreached());
  for (const Diagnostic& warning : rewrite.report.diagnostics)
    session.warnings.push_back(text_of(warning));
  Json changes = Json::object();
  for (const RewrittenFile& file : rewrite.files) {
    Json& edits = changes[session.uri_of(file.before->name)];
    for (const auto& [range, text] : in_order(file.edits))
      edits.push_back({{"range", session.range(*file.before, range)},
                       {"newText", replace_all(text, "\n", file.before->line_end())}});
  }
  return {{"changes", changes}};
}

}  // namespace prefab::server
