#include <toolchain/server/places.hpp>

#include <algorithm>

#include <toolchain/edit/old_names.hpp>

namespace prefab::server {

using namespace toolchain;
using review::Named;

namespace {

const Document* document_of(const Project& project, Location where) {
  const auto found = std::ranges::find(project.documents, &project.source_of(where),
                                       [](const auto& one) { return &one->source(); });
  return found == project.documents.end() ? nullptr : found->get();
}

}  // namespace

std::string file_in(const Json& params) {
  return Session::name_of(params.at("textDocument").at("uri"));
}

Location place_of(const Session& session, const Json& params) {
  const std::uint32_t file = session.file_number(file_in(params));
  const Position position = position_from(params.at("position"));
  return file == 0 ? Location()
                   : Location{file, offset_at(session.project().sources[file - 1]->text(), position,
                                              session.client.units)};
}

std::optional<Named> named_in(const Session& session, const Json& params) {
  const Location where = place_of(session, params);
  return where ? review::named_at(session.project(), where) : std::nullopt;
}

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

}  // namespace prefab::server
