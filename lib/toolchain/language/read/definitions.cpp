#include <toolchain/language/read/definitions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <toolchain/language/read/enumerators.hpp>
#include <toolchain/language/read/shapes.hpp>
#include <toolchain/language/read/types.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

struct TypeSection {
  std::string_view key;
  Kind kind;
  Role role = Role::value;
};

constexpr std::array<TypeSection, 6> type_sections{{
    {"enums", Kind::enumeration},
    {"flags", Kind::flags},
    {"structs", Kind::structure},
    {"unions", Kind::variant},
    {"components", Kind::structure, Role::component},
    {"events", Kind::structure, Role::event},
}};

class DefinitionReader {
 public:
  explicit DefinitionReader(Context& context)
      : context_(context),
        project_(context.project),
        types_(context),
        shapes_(context.reporter, types_.invalid()),
        values_(context) {}

  void read() {
    // Main sources come first, so that their names, old ones too, are there to hide the context's.
    for (const bool is_context : {false, true}) {
      for (const auto& document : project_.documents) {
        for (const Node& root : document->roots()) {
          if (project_.is_context(root.where) == is_context) declare_all(root);
        }
      }
    }
    const auto by_name = [](const auto* a, const auto* b) { return a->name < b->name; };
    std::sort(project_.schema.definitions.begin(), project_.schema.definitions.end(), by_name);
    std::sort(project_.prefabs.begin(), project_.prefabs.end(), by_name);
    read_types();
    for (ResolvedPrefab& prefab : project_.prefab_storage) read_parameters(prefab);
  }

 private:
  void declare_all(const Node& root) {
    context_.check_keys(root,
                        {"enums", "flags", "structs", "unions", "components", "events", "prefabs"},
                        "the file");
    for (const auto& [key, body] : root.entries()) {
      const std::string_view name = key.text();
      const auto* section =
          std::find_if(type_sections.begin(), type_sections.end(),
                       [&](const TypeSection& known) { return known.key == name; });
      const bool is_types = section != type_sections.end();
      if (!(is_types || name == "prefabs") || !body.is(NodeKind::map)) context_.lose(body);
      if (!is_types && (name != "prefabs" || context_.options.schemas_only)) continue;
      for (const Entry& entry : context_.section(&body, quote(name))) {
        if (is_hidden_by_rival(entry.key, is_types)) continue;
        is_types ? declare_type(entry, *section) : declare_prefab(entry);
      }
    }
  }

  bool is_hidden_by_rival(const Node& name, bool is_type) const {
    const Project* rival = context_.options.rival;
    if (rival == nullptr || !project_.is_context(name.where)) return false;
    const Definition* theirs = rival->find_prefab(name.text());
    if (is_type) theirs = rival->schema.find(name.text());
    return theirs != nullptr && theirs->where && !rival->is_context(theirs->where);
  }

  /// Enters one name of a definition in `names`. Returns false if it is taken.
  template <class Names, class T>
  bool claim(Names& names, const Name& name, T& definition, std::string_view what) {
    const auto [found, is_new] = names.emplace(name.text, &definition);
    if (is_new) return true;
    const Definition& other = *found->second;
    if (!other.where) {
      context_.reporter.error(name.where, quote(name.text) + " is the name of a built-in type");
    } else if (project_.is_context(name.where) == project_.is_context(other.where)) {
      context_.defined_twice(name, location_of(name.text, other), what);
    }
    return false;
  }

  static Location location_of(std::string_view name, const Definition& definition) {
    for (const Name& old : definition.was) {
      if (old.text == name && name != definition.name) return old.where;
    }
    return definition.where;
  }

  void declare_type(const Entry& entry, const TypeSection& section) {
    TypeModel& type = project_.schema.storage.emplace_back();
    type.name = entry.key.text();
    type.where = entry.key.where;
    type.kind = section.kind;
    type.role = section.role;
    context_.check_identifier(name_of(entry.key), "a type");
    if (type.name == "list" || type.name == "array" || type.name == "map") {
      context_.reporter.error(type.where, quote(type.name) + " is the name of a built-in type");
    }
    if (!claim(project_.schema.by_name, name_of(entry.key), type, "type")) return;
    context_.describe(type, entry.value);
    for (const Name& old : type.was) {
      if (context_.check_identifier(old, "a type"))
        claim(project_.schema.by_name, old, type, "type");
    }
    project_.schema.definitions.push_back(&type);
    bodies_.emplace_back(&type, &entry.value);
  }

  bool claim_prefab(const Name& name, ResolvedPrefab& prefab) {
    if (name.text.empty() || name.text.starts_with('$')) {
      context_.reporter.error(name.where, "a prefab's name cannot be empty or start with '$'");
    }
    return claim(project_.prefab_names, name, prefab, "prefab");
  }

  void declare_prefab(const Entry& entry) {
    ResolvedPrefab& prefab = project_.prefab_storage.emplace_back();
    prefab.name = entry.key.text();
    prefab.where = entry.key.where;
    prefab.body = &entry.value;
    prefab.is_context = project_.is_context(prefab.where);
    if (!claim_prefab(name_of(entry.key), prefab)) return project_.prefab_storage.pop_back();
    context_.describe(prefab, entry.value);
    for (const Name& old : prefab.was) claim_prefab(old, prefab);
    if (const Node* abstract = entry.value.find("abstract")) {
      const Value* no = values_.implied(*project_.schema.find("bool"), {});
      prefab.is_abstract = values_.merge(*no, *abstract, Site::constant("'abstract'"))->bits != 0;
    }
    project_.prefabs.push_back(&prefab);
  }

  void read_types() {
    std::vector<TypeModel*> compounds;
    for (const auto& [type, body] : bodies_) {
      if (type->kind == Kind::enumeration || type->kind == Kind::flags) {
        read_enumerators(*type, *body, context_);
        continue;
      }
      type->kind == Kind::variant ? read_cases(*type, *body) : read_fields(*type, *body);
      compounds.push_back(type);
    }
    shapes_.lay_out(compounds);
    std::erase_if(compounds, [](const TypeModel* type) { return type->kind == Kind::variant; });
    for (TypeModel* type : compounds) {
      for (FieldModel& field : type->fields) shapes_.check_field(field);
    }
    for (const TypeModel* type : compounds) values_.implied(*type, type->where);
  }

  void read_fields(TypeModel& type, const Node& body) {
    const std::string_view what = describe_kind(type);
    const bool keys_known =
        type.role == Role::component
            ? context_.check_keys(body, {"fields", "storage", "doc", "was"}, what)
            : context_.check_keys(body, {"fields", "doc"}, what);
    const Node* fields = body.find("fields");
    for (const Entry& entry : context_.section(fields, "'fields'")) {
      const FieldModel& field = type.fields.emplace_back(types_.read_field(entry, "a field"));
      context_.add_member(type, name_of(entry.key), type.fields, "field");
      for (const Name& old : field.was) context_.add_member(type, old, type.fields, "field");
    }
    type.is_incomplete =
        fields == nullptr ? !keys_known : !fields->is(NodeKind::map) && !fields->is_nothing();
    const Node* storage = type.role == Role::component ? body.find("storage") : nullptr;
    if (storage == nullptr || storage->text() == "archetype") return;
    if (storage->text() != "gapped")
      context_.mismatch(*storage, "'archetype' or 'gapped' for the storage");
    type.storage = Storage::gapped;
  }

  void read_cases(TypeModel& type, const Node& body) {
    const bool keys_known = context_.check_keys(body, {"cases", "doc"}, "a union");
    const Node* cases = body.find("cases");
    for (const auto& [key, value] : context_.section(cases, "'cases'")) {
      context_.check_identifier(name_of(key), "a union's case");
      type.fields.push_back({{key.text(), key.where}, read_case_type(value)});
      context_.add_member(type, name_of(key), type.fields, "case");
    }
    if (!type.fields.empty()) return;
    type.is_incomplete = true;
    if (keys_known && (cases == nullptr || cases->size == 0)) {
      context_.reporter.error(type.where, quote(type.name) + " has no cases")
          .help("list them as in 'cases: {circle: Circle, point: null}'");
    }
  }

  const TypeModel* read_case_type(const Node& node) {
    if (node.has_no_fields()) return nullptr;
    const TypeModel* type = nullptr;
    if (node.has_text()) type = context_.find_type(name_of(node), Role::value);
    if (type != nullptr && type->kind == Kind::structure) return type;
    if (type != nullptr || !node.has_text()) {
      context_.mismatch(node, "the name of a struct, or null, for a union's case");
    }
    return &types_.invalid();
  }

  void read_parameters(ResolvedPrefab& prefab) {
    for (const Entry& entry : context_.section(prefab.body->find("params"), "'params'")) {
      FieldModel& parameter =
          project_.parameter_storage.emplace_back(types_.read_field(entry, "a parameter"));
      if (!parameter.type->shape.varies) shapes_.check_field(parameter);
      if (parameter.type->shape.varies) {
        context_.reporter.error(
            parameter.where,
            fmt::format("a parameter cannot be or hold a list, a map or a union, as {} does",
                        quote(parameter.type->name)));
        parameter.type = &types_.invalid();
      }
      values_.default_of(parameter);
      prefab.own_parameters.push_back(&parameter);
    }
  }

  Context& context_;
  Project& project_;
  TypeReader types_;
  ShapeChecker shapes_;
  ValueReader values_;
  std::vector<std::pair<TypeModel*, const Node*>> bodies_;
};

}  // namespace

void read_definitions(Context& context) { DefinitionReader(context).read(); }

bool holds_no_types(std::string_view text) {
  std::size_t margin = std::string_view::npos;
  bool has_prefabs = false;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const std::size_t indent = line.find_first_not_of(' ');
    if (trim(line).empty() || indent > margin || line[indent] == '#') continue;
    const std::string_view content = line.substr(indent);
    margin = line.starts_with("---") || line.starts_with("...") ? std::string_view::npos : indent;
    if (content.starts_with("prefabs:")) {
      has_prefabs = true;
    } else if (content.find_first_of(":{") != std::string_view::npos && content.front() != '\t') {
      return false;
    }
  }
  return has_prefabs;
}

}  // namespace prefab::toolchain
