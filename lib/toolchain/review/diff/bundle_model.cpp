#include <toolchain/review/diff/bundle_model.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/flat_entities.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <toolchain/review/save_details.hpp>
#include <toolchain/review/value_model.hpp>
#include <toolchain/syntax/limits.hpp>

namespace prefab::review {
namespace {

using prefab::detail::Flat;
using prefab::detail::FlatColumn;
using prefab::detail::FlatEntities;
using prefab::detail::Formula;
using prefab::detail::ParameterPatch;

class BundleModeller {
 public:
  explicit BundleModeller(Project& project)
      : project_(project), arena_(project.arenas.emplace_back()), values_(project.schema, arena_) {}

  void add(const Type& type) {
    const TypeModel* model = project_.schema.definitions.emplace_back(&values_.model_of(type));
    project_.schema.by_name.emplace(model->name, model);
  }

  void add(Prefab loaded, const SaveDetails& saved) {
    const Buffer buffer = loaded.buffer().value().flatten().value();
    const FlatEntities parts(buffer);
    const Flat& flat = parts.flat();
    ResolvedPrefab& prefab = project_.prefab_storage.emplace_back();
    prefab.name = loaded.name();
    add_hierarchy(prefab.name, parts);
    prefab.root = &entities_[flat.roots.front()];
    formulas_ = data_of(buffer).formulas;
    add_parameters(buffer.parameters(), entities_[flat.roots.front()]);
    for (const std::uint32_t entity : parts.top_down()) add_components(entity, parts[entity]);
    for (const prefab::detail::FlatEvent& event : flat.events) {
      const std::uint32_t source =
          event.source == prefab::detail::no_entity ? flat.roots.front() : event.source;
      entities_[source].events.push_back(
          arena_.make(ResolvedEvent{read_row(event.value, 0, source)}), arena_);
    }
    add_saved(saved, flat.roots.front());
    project_.prefabs.push_back(&prefab);
    project_.prefab_names.emplace(prefab.name, &prefab);
  }

 private:
  struct Position {
    std::string path;  // From the root, with no leading slash.
    std::uint8_t depth = 0;
  };

  /// Only a buffer that a game recorded itself can be refused here.
  [[noreturn]] static void refuse(std::string_view prefab, std::string_view reason) {
    throw Exception(
        {ErrorCode::limit, fmt::format("cannot compare {}: {}", quote(prefab), reason)});
  }

  void add_hierarchy(std::string_view prefab, const FlatEntities& parts) {
    const Flat& flat = parts.flat();
    if (flat.roots.size() != 1) refuse(prefab, "it does not have exactly one root");
    entities_ = arena_.array<ResolvedEntity>(flat.entity_count);
    positions_.assign(flat.entity_count, {});
    for (const std::uint32_t child : parts.top_down().subspan(1)) {
      const std::uint32_t parent = parts[child].parent;
      const Position& above = positions_[parent];
      if (above.depth == toolchain::max_child_depth) {
        refuse(prefab, fmt::format("its children nest deeper than {} levels", above.depth));
      }
      ResolvedEntity& entity = entities_[parent];
      std::string_view name = parts[child].name;
      while (name.empty() || entity.find_child(name) != nullptr) {
        name = arena_.keep(fmt::format("{}@{}", name, child));
      }
      entity.is_dynamic = true;
      entity.children.set(
          name,
          arena_.make(ResolvedChild{
              .name = name, .entity = &entities_[child], .order = entity.next_order++}),
          arena_, 0);
      positions_[child] = {fmt::format("{}{}{}", above.path, above.depth == 0 ? "" : "/", name),
                           static_cast<std::uint8_t>(above.depth + 1)};
    }
  }

  void add_parameters(std::span<const ParameterInfo> parameters, ResolvedEntity& root) {
    stored_parameters_ = parameters;
    parameters_.clear();
    std::map<std::pair<std::size_t, std::ptrdiff_t>, const Formula*> defaults;
    for (const Formula& formula : formulas_) {
      if (const auto& part = formula.default_of) defaults[{part->source, part->offset}] = &formula;
    }
    for (const ParameterInfo& stored : parameters) {
      FieldModel& parameter = project_.parameter_storage.emplace_back();
      parameter.name = stored.name.view();
      parameter.type = &values_.model_of(*stored.type);
      parameter.range = stored.range;
      const std::byte* bytes = stored.default_value.data();
      parameter.default_value =
          values_.value_of(*stored.type, bytes, [&](const Type& part, const std::byte* at) {
            const auto drawn = defaults.find({parameters_.size(), at - bytes});
            return drawn == defaults.end() || drawn->second->type != &part
                       ? nullptr
                       : computed(*drawn->second, at);
          });
      root.parameters.set(parameter.name,
                          {&parameter, parameter.default_value, root.parameter_count++}, arena_, 0);
      parameters_.push_back(&parameter);
    }
  }

  void add_components(std::uint32_t entity, const FlatEntities::Part& part) {
    for (const FlatColumn& column : part.components)
      add_component(entity, read_row(column, part.row, entity));
  }

  void add_component(std::uint32_t entity, const Value* value) {
    entities_[entity].components.set(value->type->name,
                                     arena_.make(ResolvedComponent{value->type, value}), arena_, 0);
  }

  /// A save's singletons become components of its root, and being disabled is one with no fields.
  /// What no prefab could have gets a name that no type can have.
  void add_saved(const SaveDetails& saved, std::uint32_t root) {
    const auto read = [&](const SaveDetails::Item& item, std::uint32_t entity) {
      entities_[entity].is_dynamic = true;
      return values_.value_of(*item.type, item.bytes, [&](const Type& part, const std::byte* at) {
        return path_at(part, at, positions_[entity].depth);
      });
    };
    for (const SaveDetails::Item& one : saved.singletons) add_component(root, read(one, root));
    for (const SaveDetails::Item& event : saved.next_events) {
      const std::uint32_t source = event.source ? event.source.index : root;
      Value* value = arena_.make(*read(event, source));
      value->type = called(event.type->name + " (next frame)", *value->type);
      entities_[source].events.push_back(arena_.make(ResolvedEvent{value}), arena_);
    }
    Value disabled;
    if (!saved.disabled.empty()) disabled.type = called("(disabled)", {{}, Kind::structure});
    for (const std::uint32_t entity : saved.disabled) add_component(entity, arena_.make(disabled));
  }

  const TypeModel* called(const std::string& name, const TypeModel& type) {
    if (const TypeModel* known = project_.schema.find(name)) return known;
    TypeModel& copy = project_.schema.storage.emplace_back(type);
    copy.name = arena_.keep(name);
    return project_.schema.by_name[copy.name] = &copy;
  }

  const Value* read_row(const FlatColumn& column, std::size_t row, std::uint32_t entity) {
    const Type& type = *column.type;
    const std::byte* bytes = column.at(row);
    if (column.parameter_patches.empty() && column.entity_patches.empty()) {
      // Equal bytes become one value, as they were before baking, so they are compared once.
      const Value*& known = constants_[&type][{prefab::detail::objects_at<char>(bytes), type.size}];
      if (known == nullptr) known = values_.value_of(type, bytes);
      return known;
    }
    entities_[entity].is_dynamic = true;
    return values_.value_of(type, bytes, [&](const Type& part, const std::byte* at) {
      return patched(column, part, at, positions_[entity].depth);
    });
  }

  /// The parameter or the entity path at this place in a column, if there is one.
  const Value* patched(const FlatColumn& column, const Type& part, const std::byte* at,
                       std::uint8_t depth) {
    const auto offset = static_cast<std::uint32_t>(at - column.values);
    const auto patch =
        std::partition_point(column.parameter_patches.begin(), column.parameter_patches.end(),
                             [&](const ParameterPatch& one) { return one.offset < offset; });
    if (patch != column.parameter_patches.end() && patch->offset == offset &&
        patch->part == &part) {
      if (patch->parameter < parameters_.size()) return parameter_use(*patch, depth);
      const Formula& formula = formulas_[patch->parameter - parameters_.size()];
      if (!formula.default_of || formula.type != &part) return computed(formula, at, &part);
      return parameter_use({offset, formula.default_of->source, formula.default_of->offset, &part},
                           depth);
    }
    return path_at(part, at, depth);
  }

  const Value* path_at(const Type& part, const std::byte* at, std::uint8_t depth) {
    if (part.kind != Kind::entity || !prefab::detail::load<Entity>(at)) return nullptr;
    const std::string_view path =
        arena_.keep(positions_[prefab::detail::load<Entity>(at).index].path);
    Value value = dynamic_value(part, depth);
    value.is_path = true;
    value.set_text(path);
    return arena_.make(value);
  }

  const Value* parameter_use(const ParameterPatch& patch, std::uint8_t depth) {
    const Type* type = stored_parameters_[patch.parameter].type;
    Value value = dynamic_value(*type, depth);
    value.form = Form::parameter;
    value.parameter = parameters_[patch.parameter];
    std::vector<prefab::detail::Step> trail;
    prefab::detail::find_part(*type, nullptr, patch.from, *patch.part, &trail);
    for (const auto [field, index] : trail) {
      value.set_part(*arena_.make(value), field == nullptr ? index : field - type->fields.data());
      type = field == nullptr ? type->item : field->type;
      value.type = &values_.model_of(*type);
    }
    return arena_.make(value);
  }

  /// A bundle has a formula's text, and a value that can stand for its result.
  const Value* computed(const Formula& formula, const std::byte* sample,
                        const Type* part = nullptr) {
    const Type& type = part == nullptr ? *formula.type : *part;
    if (project_.samples == nullptr) project_.samples = std::make_shared<Samples>();
    const std::array outcomes{values_.value_of(type, sample)};
    Value value = dynamic_value(type, 0);
    value.form = Form::computed;
    value.computation =
        arena_.make(Computation{.draw = {arena_.copy<const Value*>(outcomes)},
                                .samples = project_.samples.get(),
                                .text = formula.text.view().empty() ? "?" : formula.text.view()});
    return arena_.make(value);
  }

  Value dynamic_value(const Type& type, std::uint8_t depth) {
    Value value;
    value.type = &values_.model_of(type);
    value.up = depth;
    value.is_dynamic = true;
    return value;
  }

  Project& project_;
  Arena& arena_;
  ValueModeller values_;
  std::unordered_map<const Type*, std::unordered_map<std::string_view, const Value*>> constants_;
  // Of the prefab at hand:
  std::span<ResolvedEntity> entities_;
  std::vector<Position> positions_;
  std::span<const ParameterInfo> stored_parameters_;
  std::span<const Formula> formulas_;
  std::vector<const FieldModel*> parameters_;
};

}  // namespace

Project model_bundle(const StandaloneBundle& file) {
  Project project;
  BundleModeller modeller(project);
  for (const Type* type : file.library.registry().types()) modeller.add(*type);
  for (const Prefab loaded : file.prefabs())
    modeller.add(loaded, read_save_details(file.library, loaded));
  std::sort(project.prefabs.begin(), project.prefabs.end(),
            [](const auto* a, const auto* b) { return a->name < b->name; });
  return project;
}

}  // namespace prefab::review
