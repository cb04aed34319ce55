#include <toolchain/emit/record.hpp>

#include <fmt/format.h>

#include <optional>

#include <prefab/command/recorder.hpp>
#include <toolchain/emit/formulas.hpp>
#include <toolchain/emit/layer.hpp>
#include <toolchain/emit/roots.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Numbers entities in pre-order without expanding them.
class Numbering {
 public:
  Entity locate(const Bound& path) {
    const Place& start = path.place->above(path.value->up);
    std::uint32_t number = 0;
    for (const Place* place = &start; place->parent != nullptr; place = place->parent) {
      number += distance(*place->parent->entity, *place->child);
    }
    const ResolvedEntity* entity = start.entity;
    for (std::string_view rest = path.value->text(); !rest.empty();) {
      const ResolvedChild& child = *entity->find_child(take_until(rest, '/'));
      number += distance(*entity, child);
      entity = child.entity;
    }
    return prefab::detail::relative_entity(number);
  }

 private:
  std::uint32_t distance(const ResolvedEntity& parent, const ResolvedChild& child) {
    if (child.order == 0) return 1;
    std::vector<std::uint32_t>& distances = distances_[&parent];
    if (distances.empty()) {
      distances.resize(parent.next_order);
      std::uint64_t next = 1;
      for (const ResolvedChild* sibling : parent.children_in_order()) {
        distances[sibling->order] = static_cast<std::uint32_t>(next);
        next += sibling->entity->totals.entities;
      }
    }
    return distances[child.order];
  }

  std::unordered_map<const ResolvedEntity*, std::vector<std::uint32_t>> distances_;
};

class PrefabRecorder {
 public:
  PrefabRecorder(const Registry& registry, std::size_t prefab_count)
      : registry_(registry),
        encoder_(registry, [this](const Bound& path) { return numbering_.locate(path); }),
        recorder_(registry),
        buffers_(prefab_count) {}

  /// Call it in order of rank.
  Result<Buffer> record(const ResolvedPrefab& prefab) {
    recorder_ = Recorder(registry_);
    const Place root{prefab.root};
    formulas_.emplace(recording_of(recorder_), encoder_, registry_);
    std::vector<std::pair<const FieldModel*, Encoded>> defaults;
    for (const ResolvedParameter* parameter : prefab.root->parameters_in_order()) {
      if (!stays_open(*parameter->value)) continue;
      auto& [declaration, value] = defaults.emplace_back(parameter->declaration, Encoded{});
      encoder_.encode(*parameter->value, root, value);
      recorder_.parameter(declaration->name, *value.type, value.bytes.data(), declaration->range);
    }
    for (const auto& [declaration, value] : defaults) formulas_->add_parameter(*declaration, value);
    recorder_.reserve(static_cast<std::uint32_t>(prefab.root->totals.entities));
    note_old_names(prefab);
    next_ = 0;
    record_entity(root, {});
    Result<Buffer> buffer = std::move(recorder_).seal();
    if (buffer) buffers_[prefab.rank] = *buffer;
    return buffer;
  }

 private:
  void note_old_names(const ResolvedPrefab& prefab) {
    prefab::detail::OldNames& names = recording_of(recorder_).old_names();
    for (const Name& old : prefab.was) {
      if (old.text != prefab.name) names.of_prefab.emplace_back(old.text);
    }
    for (const ResolvedParameter* parameter : prefab.root->parameters_in_order()) {
      const FieldModel& declared = *parameter->declaration;
      for (const Name& old : declared.was) {
        if (stays_open(*parameter->value) && old.text != declared.name)
          names.of_parameters.push_back({std::string(old.text), std::string(declared.name)});
      }
    }
  }

  /// For the entity that is to be recorded next.
  void note_old_names(const ResolvedChild& child) {
    if (child.entity->declaration == nullptr) return;
    for (const Name& old : child.entity->declaration->was) {
      if (old.text != child.name)
        recording_of(recorder_).old_names().of_entities.push_back({std::string(old.text), next_});
    }
  }

  ParameterId id_of(const FieldModel& parameter) {
    return {registry_.text(parameter.name), &encoder_.type_of(*parameter.type)};
  }

  void record_value(EntityRecorder& target, const Value& value, const Place& place,
                    std::uint64_t positions = 0) {
    encoder_.encode(value, place, encoded_, positions);
    std::vector<SourcePart> sources;
    sources.reserve(encoded_.open.size());
    for (const OpenPart& open : encoded_.open)
      sources.push_back(formulas_->source_of(open.value, open.positions));
    if (value.type->role == Role::event) {
      target.raise(*encoded_.type, encoded_.bytes.data());
    } else {
      target.add(*encoded_.type, encoded_.bytes.data());
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const auto& [source, from, type] = sources[index];
      recording_of(recorder_).patch_source(encoded_.open[index].offset, source, type, from);
    }
  }

  void record_entity(const Place& place, Entity parent) {
    const ResolvedEntity& entity = *place.entity;
    if (place.child != nullptr) note_old_names(*place.child);
    if (entity.instance_of != nullptr && record_call(place, parent)) return;
    EntityRecorder target = recorder_.on(prefab::detail::relative_entity(next_++));
    if (place.child != nullptr) {
      target.name(place.child->name).set_parent(parent);
      for (const ResolvedParameter* parameter : entity.parameters_in_order()) {
        constrain(*parameter->value, place, *parameter->declaration);
      }
    }
    for (const ResolvedComponent* component : entity.components_by_name())
      record_value(target, *component->value, place);
    std::uint64_t position = 0;
    for (const ResolvedEvent* event : entity.events)
      record_value(target, *event->value, place, key_below(0, position++));
    for (const ResolvedChild* child : entity.children_in_order())
      record_entity(place.below(*child), target.entity());
  }

  /// Holds the root's parameters to the ranges of a nested prefab's, as a call to it would.
  void constrain(const Value& value, const Place& place, const FieldModel& field) {
    if (!value.is_dynamic) return;
    if (field.range) constrain_open_parts(follow(value, place), field);
    if (value.form != Form::literal) return;
    const FieldModel no_range;
    for_each_part(value, [&](const Value& part, const FieldModel* inner) {
      constrain(part, place, inner == nullptr ? no_range : *inner);
    });
  }

  void constrain_open_parts(const Bound& bound, const FieldModel& field) {
    if (bound.varies() && !bound.value->is_dynamic)
      return recording_of(recorder_).constrain(formulas_->source_of(bound, 0), field.range,
                                               field.name);
    for (std::size_t index = 0; index < bound.value->items().size(); ++index)
      constrain_open_parts(bound.item(index), field);
  }

  /// Gives up where formulas have a part. Their draws depend on where the entity stands, and those
  /// whose arguments are known here should be gone after baking.
  bool record_call(const Place& place, Entity parent) {
    const ResolvedEntity& entity = *place.entity;
    const Buffer& buffer = *buffers_[entity.instance_of->rank];
    if (!data_of(buffer).formulas.empty()) return false;
    const ResolvedEntity& callee = *entity.instance_of->root;
    const EntityRange filled{next_, static_cast<std::uint32_t>(entity.totals.entities)};
    CallOptions options{.parent = parent, .entities = filled};
    std::vector<Encoded> arguments;  // The call borrows their bytes.
    for (const ResolvedParameter* parameter : entity.parameters_in_order()) {
      if (parameter->value == callee.parameters.find(parameter->declaration->name)->value) continue;
      Encoded& argument = arguments.emplace_back();
      encoder_.encode(*parameter->value, place, argument);
      const ParameterId id = id_of(*parameter->declaration);
      options.args.push_back(Argument::one(id, argument.bytes.data()));
      for (const OpenPart& open : argument.open) {
        if (open.value.sampled != nullptr) return false;
        options.forwards.push_back({id, id_of(*open.value.open), open.type, open.offset,
                                    encoder_.offset_in_parameter(open.value)});
      }
    }
    next_ += filled.count;
    recorder_.call(buffer, options);
    EntityRecorder target = recorder_.on(filled[0]);
    target.name(place.child->name);
    if (entity.components.is_same(callee.components)) return true;
    for (const ResolvedComponent* component : entity.components_by_name()) {
      const ResolvedComponent* theirs = callee.find_component(component->type->name);
      if (theirs == nullptr || theirs->value != component->value)
        record_value(target, *component->value, place);
    }
    return true;
  }

  const Registry& registry_;
  Numbering numbering_;
  Encoder encoder_;
  Encoded encoded_;
  Recorder recorder_;
  std::optional<FormulaRecorder> formulas_;     // Of the prefab at hand.
  std::uint32_t next_ = 0;                      // The number of the next entity.
  std::vector<std::optional<Buffer>> buffers_;  // By rank.
};

Result<std::vector<NamedBuffer>> record_prefabs(const Project& project, const Registry& registry,
                                                const BakeSettings& settings,
                                                const LayerPlan& layer) {
  if (project.below && !settings.roots.empty())
    return Error{ErrorCode::invalid_argument,
                 "a layer holds all that it changes, so it takes no --root"};
  const Result<std::vector<Need>> needs =
      project.below ? find_needs(project, layer.held) : find_needs(project, settings.roots);
  if (!needs) return needs.error();
  const std::size_t count = project.dependency_order.size();
  PrefabRecorder recorder(registry, count);
  std::vector<NamedBuffer> buffers;
  for (const ResolvedPrefab* prefab : project.dependency_order) {
    if (settings.progress) settings.progress("baking", prefab->rank, count);
    const Need need = (*needs)[prefab->rank];
    if (need == Need::none) continue;
    Result<Buffer> buffer = recorder.record(*prefab);
    if (!buffer) {
      return Error{buffer.error().code,
                   fmt::format("cannot bake {}: {}", quote(prefab->name), buffer.error().message)};
    }
    if (need == Need::baked) buffers.push_back({std::string(prefab->name), std::move(*buffer)});
  }
  return buffers;
}

}  // namespace

Baked bake_project(Project project, const BakeSettings& settings) {
  Baked baked{std::move(project.report)};
  if (!baked.report) return baked;
  try {
    const std::unique_ptr<Registry> registry =
        prefab::detail::make_registry(to_schema(project.schema)).value();
    LayerPlan layer;
    if (project.below || settings.keep_sources) layer = plan_layer(project, settings.keep_sources);
    const std::vector<NamedBuffer> prefabs =
        record_prefabs(project, *registry, settings, layer).value();
    std::vector<std::byte> sources;
    if (settings.keep_sources)
      sources = pack_sources(sources_to_keep(project), settings.bake.level).value();
    project = {};
    baked.bundle = bake_layer(prefabs, settings.bake, std::move(layer.record), sources).value();
    baked.prefab_count = prefabs.size();
    for (const NamedBuffer& prefab : prefabs) baked.entity_count += prefab.buffer.entity_count();
  } catch (const Exception& exception) {
    add_error(baked.report, exception.error());
  }
  return baked;
}

}  // namespace prefab::toolchain
