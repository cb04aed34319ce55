#include <prefab/bundle/detail/migrate.hpp>

#include <fmt/format.h>

#include <deque>
#include <unordered_map>

#include <prefab/bundle/detail/assets.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/bundle/detail/type_records.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/converter.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// A command, flat or not, with the entity that it is for and the parameters that fill its value.
struct PatchedCommand {
  Command command;
  Entity entity;
  std::vector<ParameterPatch> patches;
  const Buffer* callee = nullptr;  ///< Also for an `argument`.
};

template <class Visit>
void visit_column(Operation operation, const FlatColumn& column, std::span<const std::uint32_t> entities, const Visit& visit) {
  auto patch = column.parameter_patches.begin();
  PatchedCommand next{{.operation = operation, .type = column.type}};
  for (std::size_t row = 0; row < entities.size(); ++row) {
    const std::size_t start = row * column.type->size;
    next.entity = entities[row] == no_entity ? Entity() : relative_entity(entities[row]);
    next.command.value = {column.at(row), column.type->size};
    next.patches.clear();
    for (; patch != column.parameter_patches.end() && patch->offset < start + column.type->size; ++patch)
      next.patches.emplace_back(*patch).offset -= static_cast<std::uint32_t>(start);
    visit(next);
  }
}

template <class Visit>
void visit_flat(const Flat& flat, const Visit& visit) {
  visit({{.operation = Operation::reserve, .number = flat.entity_count}});
  const std::vector<std::string_view> names = split_names(flat);
  for (std::uint32_t number = 0; number < names.size(); ++number) {
    if (!names[number].empty()) visit({{.operation = Operation::name, .name = names[number]}, relative_entity(number)});
  }
  for (const FlatBlock& block : flat.blocks) {
    for (const FlatColumn& column : block.columns) visit_column(Operation::add, column, block.entities, visit);
  }
  for (const auto [child, parent] : flat.links)
    visit({{.operation = Operation::set_parent, .entity = relative_entity(parent)}, relative_entity(child)});
  for (const FlatEvent& event : flat.events) visit_column(Operation::raise, event.value, {&event.source, 1}, visit);
}

/// Calls `visit(const PatchedCommand&)` for all but `bind` and the patches.
template <class Visit>
void visit_commands(const Buffer& buffer, const Visit& visit) {
  if (buffer.is_flat()) return visit_flat(*data_of(buffer).flat, visit);
  std::vector<PatchedCommand> pending;  // The last command, and any arguments before it.
  const auto flush = [&] {
    for (PatchedCommand& one : pending) {
      one.callee = pending.back().command.callee;
      visit(one);
    }
    pending.clear();
  };
  Entity bound;
  for (const Command& command : buffer) {
    if (command.operation == Operation::patch_parameter) {
      pending.back().patches.push_back({command.offset, command.number, command.from, command.part});
    } else if (command.operation == Operation::bind) {
      bound = command.entity;
    } else if (command.operation != Operation::patch_entity) {
      if (!pending.empty() && pending.back().command.operation != Operation::argument) flush();
      pending.push_back({command, bound});
    }
  }
  flush();
}

/// Records one buffer again.
class BufferMigrator {
 public:
  BufferMigrator(const Buffer& old, const Registry& registry, Converter& converter,
                 const std::function<const Buffer&(const Buffer&)>& migrated)
      : old_(old), converter_(converter), migrated_(migrated), recorder_(registry) {}

  Buffer run() {
    declare_parameters();
    visit_commands(old_, [&](const PatchedCommand& one) { within([&] { return place_of(one); }, [&] { record(one); }); });
    Result<Buffer> buffer = std::move(recorder_).seal();
    if (buffer && old_.is_flat()) buffer = buffer->flatten();
    if (buffer) return std::move(*buffer);
    refuse(buffer.error().code == ErrorCode::limit ? ErrorCode::limit : ErrorCode::stale_bundle, buffer.error().message);
  }

 private:
  using Part = Converter::Part;

  std::string place_of(const PatchedCommand& one) const {
    if (one.command.operation == Operation::argument) return "an argument for " + quote(one.callee->parameters()[one.command.number].name.view());
    if (!one.entity) return "with no entity";
    const Result<std::vector<std::string>> paths = old_.paths();
    return "at " + (paths ? quote((*paths)[one.entity.index]) : entity_to_string(one.entity));
  }

  /// The parameter of the converted callee that an argument is for. Null if it is gone.
  const ParameterInfo* receiver(const PatchedCommand& argument) const {
    const std::span<const ParameterInfo> parameters = migrated_(*argument.callee).parameters();
    const std::string_view name = argument.callee->parameters()[argument.command.number].name.view();
    // Parameters are only ever dropped, so it is at most that far along.
    for (std::size_t index = std::min<std::size_t>(argument.command.number + 1, parameters.size()); index-- > 0;) {
      if (parameters[index].name == name) return &parameters[index];
    }
    return nullptr;
  }

  /// What the value of a command becomes, and for a `set` where that lies. Nothing if it is dropped.
  std::optional<Part> target_of(const PatchedCommand& one) {
    const Command& command = one.command;
    if (command.operation == Operation::argument) {
      const ParameterInfo* parameter = receiver(one);
      return parameter == nullptr ? std::nullopt : std::optional(Part{0, parameter->type});
    }
    if (command.operation == Operation::extension) {
      if (const Type* type = converter_.counterpart(*command.type)) return Part{0, type};
      refuse(ErrorCode::stale_bundle, fmt::format("the extension {} takes {}, which is gone", quote(command.name), command.type->name));
    }
    const Type* type = converter_.successor(*command.type);
    if (type == nullptr) return std::nullopt;
    if (command.operation != Operation::set) return Part{0, type};
    return converter_.locate(*command.type, nullptr, {command.offset, command.part}, *type);
  }

  static const Type& value_type(const Command& command) { return command.operation == Operation::set ? *command.part : *command.type; }

  std::optional<Part> locate(const PatchedCommand& one, const ParameterPatch& patch, const Type& target) {
    return converter_.locate(value_type(one.command), one.command.value.data(), {patch.offset, patch.part}, target);
  }

  /// Each takes the type of the fields that it fills whole, and otherwise keeps its own.
  std::vector<const Type*> parameter_types() {
    const std::span<const ParameterInfo> parameters = old_.parameters();
    std::vector<const Type*> types(parameters.size());
    if (parameters.empty()) return types;
    visit_commands(old_, [&](const PatchedCommand& one) {
      const std::optional<Part> target = one.patches.empty() ? std::nullopt : target_of(one);
      for (std::size_t index = 0; target && index < one.patches.size(); ++index) {
        const ParameterPatch& patch = one.patches[index];
        const std::optional<Part> field = locate(one, patch, *target->type);
        if (!field || patch.part != parameters[patch.parameter].type) continue;
        const Type* earlier = std::exchange(types[patch.parameter], field->type);
        if (earlier == nullptr || earlier == field->type) continue;
        refuse(ErrorCode::stale_bundle, fmt::format("the parameter {} fills fields that are now {} and {}, one of them in {}",
                                                    quote(parameters[patch.parameter].name.view()), earlier->name, field->type->name, target->type->name));
      }
    });
    for (std::size_t index = 0; index < types.size(); ++index) {
      if (types[index] == nullptr) types[index] = converter_.counterpart(*parameters[index].type);
    }
    return types;
  }

  void declare_parameters() {
    const std::vector<const Type*> types = parameter_types();
    for (std::size_t index = 0; index < types.size(); ++index) {
      const ParameterInfo& old = old_.parameters()[index];
      const std::string_view name = old.name.view();
      if (types[index] == nullptr) converter_.note(fmt::format("dropped the parameter {}, with its type {}", name, old.type->name), true);
      parameters_.push_back(types[index] == nullptr ? ParameterId() : within([&] { return "in the default of the parameter " + quote(name) + filled_by(index); }, [&] {
        return recorder_.parameter(name, *types[index], converter_.convert(*old.type, old.default_value.data(), *types[index]), old.range);
      }));
    }
    for (const Constraint& constraint : data_of(old_).constraints) {
      const ParameterId& parameter = parameters_[constraint.parameter];
      if (constraint.from_field || parameter.type == nullptr) continue;
      if (const std::optional<Part> part = part_of_parameter(constraint.parameter, {constraint.offset, constraint.part}))
        recorder_.constrain(parameter, part->offset, *part->type, constraint.range, constraint.owner);
    }
  }

  /// Names a field that the parameter fills, for a message.
  std::string filled_by(std::size_t parameter) const {
    std::string text;
    visit_commands(old_, [&](const PatchedCommand& one) {
      for (const ParameterPatch& patch : one.patches) {
        std::vector<Step> trail;
        const Type& type = value_type(one.command);
        if (text.empty() && patch.parameter == parameter && one.command.operation != Operation::argument &&
            find_part(type, one.command.value.data(), patch.offset, *patch.part, &trail))
          text = ", which fills " + type.name + trail_to_string(trail);
      }
    });
    return text;
  }

  std::optional<Part> part_of_parameter(std::uint32_t index, Part part) {
    const ParameterInfo& old = old_.parameters()[index];
    if (parameters_[index].type == nullptr) return std::nullopt;
    return converter_.locate(*old.type, old.default_value.data(), part, *parameters_[index].type);
  }

  std::vector<Forward> convert_patches(const PatchedCommand& one, const Type& target) {
    std::vector<Forward> patches;
    for (const ParameterPatch& patch : one.patches) {
      const std::optional<Part> field = locate(one, patch, target);
      if (!field) continue;
      const std::optional<Part> source = part_of_parameter(patch.parameter, {patch.from, patch.part});
      if (!source || source->type != field->type) {
        refuse(ErrorCode::stale_bundle, fmt::format("a part of the parameter {} fills a field of {} that is now {}",
                                                    quote(old_.parameters()[patch.parameter].name.view()), target.name, field->type->name));
      }
      patches.push_back({{}, parameters_[patch.parameter], field->type, field->offset, source->offset});
    }
    return patches;
  }

  void record(const PatchedCommand& one) {
    const Command& command = one.command;
    EntityRecorder entity = recorder_.on(one.entity);
    switch (command.operation) {
      case Operation::reserve: recorder_.reserve(command.number); break;
      case Operation::name: entity.name(command.name); break;
      case Operation::destroy: entity.destroy(); break;
      case Operation::set_parent: entity.set_parent(command.entity); break;
      case Operation::remove:
        if (const Type* type = converter_.successor(*command.type)) entity.remove(*type);
        break;
      case Operation::call:
        recording_of(recorder_).call(migrated_(*one.callee), command.number, command.entity, std::exchange(arguments_, {}), std::exchange(forwards_, {}));
        argument_bytes_.clear();
        break;
      default:
        if (const std::optional<Part> target = target_of(one)) record_value(one, *target);
    }
  }

  void record_value(const PatchedCommand& one, Part target) {
    const Command& command = one.command;
    const Type& type = *target.type;
    const std::byte* value = converter_.convert(value_type(command), command.value.data(), type);
    // After the value, since a hook shows which fields it takes only by running.
    const std::vector<Forward> patches = convert_patches(one, type);
    if (command.operation == Operation::argument) {
      const ParameterId parameter = *receiver(one);
      arguments_.push_back(Argument::one(parameter, argument_bytes_.emplace_back(value, value + type.size).data()));
      for (const Forward& patch : patches) forwards_.emplace_back(patch).to = parameter;
      return;
    }
    EntityRecorder entity = recorder_.on(one.entity);
    if (command.operation == Operation::add) entity.add(type, value);
    if (command.operation == Operation::raise) entity.raise(type, value);
    if (command.operation == Operation::extension) recording_of(recorder_).extension(one.entity, command.name, &type, value);
    if (command.operation == Operation::set) {
      const Type& component = *converter_.successor(*command.type);
      if (const Problem problem = check_ranges_around(component, target.offset, type, value)) refuse(ErrorCode::stale_bundle, component.name + *problem);
      entity.set(component, target.offset, type, value);
    }
    for (const Forward& patch : patches) entity.patch(patch.to_offset, patch.from, patch.part, patch.from_offset);
  }

  const Buffer& old_;
  Converter& converter_;
  const std::function<const Buffer&(const Buffer&)>& migrated_;
  Recorder recorder_;
  std::vector<ParameterId> parameters_;  // By old index. A dropped one has no type.
  // For the next call:
  Arguments arguments_;
  std::vector<Forward> forwards_;
  std::deque<std::vector<std::byte>> argument_bytes_;
};

}  // namespace

CheckedBundle migrate_bundle(const Registry& registry, const Body& body, const LoadOptions& options) {
  Budget budget(options.max_bytes);
  const Result<std::unique_ptr<Registry>> old_registry = make_registry(schema_from(read_metadata(body.metadata, budget).types));
  if (!old_registry) damaged("in its table of types, " + old_registry.error().message);
  const CheckedBundle old = read_bundle(**old_registry, body, options);

  Converter converter(**old_registry, registry, options.hooks, options.max_bytes);
  std::unordered_map<const BufferData*, Buffer> done;
  const std::function<const Buffer&(const Buffer&)> migrated = [&](const Buffer& buffer) -> const Buffer& {
    if (const auto known = done.find(&data_of(buffer)); known != done.end()) return known->second;
    // Callees go first, since they use the converter too.
    for (const Call& call : data_of(buffer).calls) migrated(call.callee);
    Buffer result = BufferMigrator(buffer, registry, converter, migrated).run();
    check_limits(data_of(result), options);
    return done.emplace(&data_of(buffer), std::move(result)).first->second;
  };
  CheckedBundle bundle;
  // Those that others call come first, so that a failure names the prefab that has the value.
  std::vector<std::pair<std::uint32_t, const NamedBuffer*>> order;
  order.reserve(old.prefabs.size());
  for (const NamedBuffer& prefab : old.prefabs) order.emplace_back(data_of(prefab.buffer).call_depth, &prefab);
  std::sort(order.begin(), order.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.first, a.second->buffer.entity_count(), a.second) < std::tuple(b.first, b.second->buffer.entity_count(), b.second);
  });
  for (const auto& [depth, prefab] : order) {
    const NamedBuffer& named = *prefab;
    within([&] { return "the prefab " + quote(named.name) + " cannot be migrated"; }, [&] { migrated(named.buffer); });
  }
  for (const NamedBuffer& prefab : old.prefabs) {
    const Buffer& buffer = bundle.prefabs.emplace_back(NamedBuffer{prefab.name, migrated(prefab.buffer)}).buffer;
    const std::vector<Asset> assets = find_assets(buffer);
    bundle.assets.insert(bundle.assets.end(), assets.begin(), assets.end());
  }
  bundle.notes = converter.notes();
  if (bundle.notes.empty()) bundle.notes.push_back({false, "laid the values out anew"});
  return bundle;
}

}  // namespace prefab::detail
