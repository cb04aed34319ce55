// The outline of a file, and the search for a definition by name.
#include <algorithm>

#include <toolchain/server/features.hpp>
#include <toolchain/server/places.hpp>

namespace prefab::server {
namespace {

using namespace toolchain;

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

Json file_symbols(Session& session, const Json& params) {
  const std::uint32_t file = session.file_number(file_in(params));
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
    if (found == query.size() && !one.is_patch && can_open(session.project(), one.name.where))
      writer.add_declaration(one, false, symbols);
  }
  return symbols;
}

}  // namespace prefab::server
