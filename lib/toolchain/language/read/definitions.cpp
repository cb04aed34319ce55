#include <toolchain/language/read/definitions.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/read/grammar.hpp>
#include <toolchain/language/read/loops.hpp>
#include <toolchain/language/read/shapes.hpp>
#include <toolchain/language/read/types.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/table.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

Kind kind_in(Section section) {
  switch (section) {
    case Section::enums: return Kind::enumeration;
    case Section::flags: return Kind::flags;
    case Section::unions: return Kind::variant;
    default: return Kind::structure;
  }
}

Role role_in(Section section) {
  if (section == Section::components) return Role::component;
  return section == Section::events ? Role::event : Role::value;
}

bool mentions_base(const Node& node) {
  return !find_base_words(node.text()).empty() ||
         std::ranges::any_of(node.items(), mentions_base) ||
         std::ranges::any_of(node.entries(), mentions_base, &Entry::value);
}

class DefinitionReader {
 public:
  explicit DefinitionReader(Context& context)
      : context_(context),
        project_(context.project),
        grammar_(context),
        types_(context),
        shapes_(context.reporter, types_.invalid()),
        values_(context),
        loops_(context) {}

  void read() {
    grammar_.list_declarations();
    // Main sources come first, so that their names, old ones too, are there to hide the context's.
    for (const bool is_context : {false, true}) {
      for (DefinitionSyntax& declaration : project_.declarations) {
        if (project_.is_context(declaration.name.where) != is_context) continue;
        if (declaration.is_patch) {
          patches_.push_back(&declaration);
        } else if (declaration.section == Section::prefabs) {
          prefabs_.push_back(&declaration);
        } else if (!is_hidden(declaration.name, declaration.section)) {
          declaration.is_type() ? declare_type(declaration) : declare_constant(declaration);
        }
      }
    }
    const std::vector<TypeModel*> structs = read_types();
    for (DefinitionSyntax* patch : patches_) {
      if (patch->section == Section::constants) patch_constant(*patch);
    }
    context_.templates->check_constants();
    // Loops are held to the limits by the sizes of types, and the types' defaults name prefabs.
    declare_prefabs(false);
    declare_prefabs(true);
    for (DefinitionSyntax* patch : patches_) {
      if (patch->section == Section::prefabs) patch_prefab(*patch);
    }
    context_.has_patches = !patches_.empty();
    const auto by_name = [](const auto* a, const auto* b) { return a->name < b->name; };
    std::sort(project_.schema.definitions.begin(), project_.schema.definitions.end(), by_name);
    std::sort(project_.prefabs.begin(), project_.prefabs.end(), by_name);
    for (const TypeModel* type : structs) values_.implied(*type, type->where);
    for (ResolvedPrefab& prefab : project_.prefab_storage) read_parameters(prefab);
  }

 private:
  /// Whether it lies in the context, and the main sources of this project or its rival have its
  /// name.
  bool is_hidden(const Name& name, Section section) const {
    const auto is_defined_in = [&](const Project* project) {
      if (project == nullptr) return false;
      const Definition* other = project->schema.find(name.text);
      if (section == Section::prefabs) other = project->find_prefab(name.text);
      if (section == Section::constants) other = project->find_constant(name.text);
      return other != nullptr && other->where && !project->is_context(other->where);
    };
    return project_.is_context(name.where) &&
           (is_defined_in(&project_) || is_defined_in(context_.options.rival));
  }

  /// Enters one name of a definition in `names`. Returns false if it is taken.
  template <class Names, class T>
  bool claim(Names& names, const Name& name, T& definition, std::string_view what) {
    const auto [found, is_new] = names.emplace(name.text, &definition);
    // One that has taken back an old name keeps that under `was`, since its draws go by the first.
    if (is_new || found->second == &definition) return true;
    const Definition& other = *found->second;
    if (!other.where) {
      context_.reporter.error(name.where, quote(name.text) + " is the name of a built-in type");
    } else if (project_.is_context(name.where) == project_.is_context(other.where)) {
      context_.defined_twice(name, location_of(name.text, other), what, syntax_of(definition),
                             syntax_of(*found->second));
    }
    return false;
  }

  static const EntitySyntax* syntax_of(const ResolvedPrefab& prefab) { return prefab.syntax; }
  static const EntitySyntax* syntax_of(const TypeModel& /*type*/) { return nullptr; }

  static Location location_of(std::string_view name, const Definition& definition) {
    for (const Name& old : definition.was) {
      if (old.text == name && name != definition.name) return old.where;
    }
    return definition.where;
  }

  void declare_type(DefinitionSyntax& declaration) {
    const TypeSyntax syntax = grammar_.lower_type(declaration);
    TypeModel& type = project_.schema.storage.emplace_back(
        TypeModel{Definition::of(syntax), kind_in(declaration.section),
                  role_in(declaration.section), syntax.storage});
    type.is_incomplete = syntax.is_incomplete;
    context_.check_identifier(syntax.name, "a type");
    if (type.name == "list" || type.name == "array" || type.name == "map") {
      context_.reporter.error(type.where, quote(type.name) + " is the name of a built-in type");
    }
    if (!claim(project_.schema.by_name, syntax.name, type, "type")) return;
    declaration.definition = &type;
    for (const Name& old : type.was) {
      if (context_.check_identifier(old, "a type"))
        claim(project_.schema.by_name, old, type, "type");
    }
    project_.schema.definitions.push_back(&type);
    declared_types_.emplace_back(&type, syntax);
  }

  bool claim_prefab(const Name& name, ResolvedPrefab& prefab) {
    if (name.text.empty() || name.text.starts_with('$')) {
      context_.reporter.error(name.where, "a prefab's name cannot be empty or start with '$'");
    }
    return claim(project_.prefab_names, name, prefab, "prefab");
  }

  void declare_constant(DefinitionSyntax& declaration) {
    const ConstantSyntax syntax = grammar_.lower_constant(declaration);
    const auto [found, is_new] = project_.constants.try_emplace(
        syntax.name.text, Constant{Definition::of(syntax), nullptr, nullptr, &declaration});
    Constant& constant = found->second;
    if (!is_new) return context_.defined_twice(syntax.name, constant.where, "constant");
    declaration.definition = &constant;
    constant.value = value_of(syntax);
  }

  const Node* value_of(const ConstantSyntax& syntax) {
    const Table* table =
        syntax.table == nullptr ? nullptr : context_.read_table(name_of(*syntax.table));
    if (table == nullptr) return syntax.value;
    project_.owners.emplace(Location{table->rows().where.file, 0}, syntax.owner);
    return &table->rows();
  }

  bool is_below(const Definition& target, const Name& patch) const {
    return project_.layer_of(target.where) < project_.layer_of(patch.where);
  }

  /// `earlier` is the target's last patch so far, if it has one.
  bool may_patch(const Name& patch, const Definition& target, Location earlier) {
    if (!is_below(target, patch)) {
      context_.reporter
          .error(patch.where,
                 fmt::format("cannot patch {}: it is not in a base", quote(patch.text)))
          .help("edit it where it is defined, or pass those sources with --base")
          .note(target.where, "it is defined here");
    } else if (earlier && project_.layer_of(earlier) == project_.layer_of(patch.where)) {
      context_.reporter.error(patch.where, quote(patch.text) + " is patched twice in one layer")
          .help("join the two patches")
          .note(earlier, "the other is here");
    } else {
      return true;
    }
    return false;
  }

  void patch_constant(DefinitionSyntax& patch) {
    const Node* value = value_of(grammar_.lower_constant(patch));
    const auto found = project_.constants.find(patch.name.text);
    if (found == project_.constants.end()) {
      if (context_.may_be_lost(patch.name.text)) return;
      context_.unknown(patch.name, "cannot patch the unknown constant " + quote(patch.name.text),
                       [&](Suggestion& suggestion) {
                         for (const auto& other : project_.constants) suggestion.offer(other.first);
                       });
      return;
    }
    Constant& constant = found->second;
    const Location earlier =
        constant.patches.empty() ? Location{} : constant.patches.back()->name.where;
    if (!may_patch(patch.name, constant, earlier)) return;
    context_.use(NameKind::constant, patch.name, constant);
    patch.definition = &constant;
    constant.patches.push_back(&patch);
    if (value == nullptr || constant.value == nullptr) {
      constant.value = nullptr;
      return;
    }
    const bool uses_base = mentions_base(*value);
    if (earlier && !uses_base && !equal_nodes(*value, *constant.value))
      context_.warn_of_rival(value->where, constant.value->where);
    constant.base = !uses_base
                        ? nullptr
                        : context_.arena.make(Round{
                              {"base", patch.name.where}, *constant.value, constant.base, true});
    constant.value = value;
  }

  void patch_prefab(DefinitionSyntax& patch) {
    const PrefabSyntax& written = *context_.arena.make(grammar_.lower_prefab(patch));
    const bool is_optional = is_set(written.optional, "'optional'", nullptr);
    loops_.expand(written, [&](const PrefabSyntax& syntax) {
      const ResolvedPrefab* known = project_.find_prefab(syntax.name.text);
      if (is_optional && (known == nullptr ||
                          project_.layer_of(known->where) > project_.layer_of(patch.name.where))) {
        if (!project_.is_in_base(patch.name.where))
          project_.absent_targets.push_back(syntax.name.text);
        return;
      }
      if (context_.find_prefab(syntax.name) == nullptr) return;
      ResolvedPrefab& target = *project_.prefab_names.at(syntax.name.text);
      const Location earlier =
          target.patches.empty() ? Location{} : target.patches.back().syntax->name.where;
      if (!may_patch(syntax.name, target, earlier)) return;
      patch.definition = &target;
      target.patches.push_back({&syntax});
    });
  }

  bool is_set(const Node* flag, std::string_view key, const Round* round) {
    if (flag == nullptr) return false;
    const Value* no = values_.implied(*project_.schema.find("bool"), {});
    return values_.merge(*no, *flag, Site::settled(key, {true, round}))->bits != 0;
  }

  void declare_prefabs(bool is_context) {
    std::vector<std::pair<DefinitionSyntax*, const PrefabSyntax*>> lowered;
    for (DefinitionSyntax* declaration : prefabs_) {
      if (project_.is_context(declaration->name.where) != is_context ||
          is_hidden(declaration->name, Section::prefabs)) {
        continue;
      }
      lowered.emplace_back(declaration, context_.arena.make(grammar_.lower_prefab(*declaration)));
      loops_.offer_as_base(*lowered.back().second);
    }
    for (const auto& written : lowered) {
      loops_.expand(*written.second,
                    [&](const PrefabSyntax& one) { declare_prefab(*written.first, one); });
    }
  }

  void declare_prefab(DefinitionSyntax& declaration, const PrefabSyntax& syntax) {
    if (is_hidden(syntax.name, Section::prefabs)) return;
    ResolvedPrefab& prefab =
        project_.prefab_storage.emplace_back(ResolvedPrefab{Definition::of(syntax), &syntax});
    prefab.is_context = project_.is_context(prefab.where);
    if (!claim_prefab(syntax.name, prefab)) return project_.prefab_storage.pop_back();
    if (declaration.definition == nullptr) declaration.definition = &prefab;
    for (const Name& old : prefab.was) claim_prefab(old, prefab);
    prefab.is_abstract = is_set(syntax.abstract, "'abstract'", syntax.round);
    project_.prefabs.push_back(&prefab);
  }

  /// Gives the structs, components and events, which still lack their defaults.
  std::vector<TypeModel*> read_types() {
    std::vector<TypeModel*> compounds;
    for (const auto& [type, syntax] : declared_types_) {
      type->kind == Kind::structure ? read_fields(*type, syntax)
                                    : types_.read_members(*type, syntax);
      if (type->kind == Kind::structure || type->kind == Kind::variant) compounds.push_back(type);
    }
    shapes_.lay_out(compounds);
    std::erase_if(compounds, [](const TypeModel* type) { return type->kind == Kind::variant; });
    for (TypeModel* type : compounds) {
      for (FieldModel& field : type->fields) shapes_.check_field(field);
    }
    return compounds;
  }

  void read_fields(TypeModel& type, const TypeSyntax& syntax) {
    for (const FieldSyntax& field : syntax.fields) {
      const std::size_t index = type.fields.size();
      type.fields.push_back(types_.read_field(field));
      context_.add_member(type, field.name, index, "field");
      for (const Name& old : field.was) context_.add_member(type, old, index, "field");
    }
  }

  void read_parameters(ResolvedPrefab& prefab) {
    const Temporarily in_round(context_.round, prefab.syntax->round);
    for (const FieldSyntax& syntax : prefab.syntax->parameters) {
      FieldModel& parameter = project_.parameter_storage.emplace_back(types_.read_field(syntax));
      if (!parameter.type->shape.varies) shapes_.check_field(parameter);
      if (parameter.type->shape.varies) {
        context_.reporter.error(
            parameter.where,
            fmt::format("a parameter cannot be or hold a list, a map or a union, as {} does",
                        quote(parameter.type->name)));
        parameter.type = &types_.invalid();
      }
      values_.default_of(parameter, {true, prefab.syntax->round});
      prefab.own_parameters.push_back(&parameter);
    }
  }

  Context& context_;
  Project& project_;
  Grammar grammar_;
  TypeReader types_;
  ShapeChecker shapes_;
  ValueReader values_;
  LoopExpander loops_;
  std::vector<DefinitionSyntax*> prefabs_;
  std::vector<DefinitionSyntax*> patches_;  // In the order of their layers.
  std::vector<std::pair<TypeModel*, TypeSyntax>> declared_types_;
};

}  // namespace

void read_definitions(Context& context) { DefinitionReader(context).read(); }

}  // namespace prefab::toolchain
