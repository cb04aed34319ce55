#include <prefab/bundle/detail/migrate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include <prefab/bundle/detail/assets.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/bundle/detail/type_records.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/converter.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/traits.hpp>

namespace prefab::detail {
namespace {

/// A command, flat or not, with the entity that it is for and the parameters that fill its value.
struct PatchedCommand {
  Command command;
  Entity entity;
  std::vector<ParameterPatch> patches;
  const Buffer* callee = nullptr;  ///< Also for an `argument`.
  std::optional<std::uint64_t> seed;
};

template <class Visit>
void visit_column(Operation operation, const FlatColumn& column,
                  std::span<const std::uint32_t> entities, const Visit& visit) {
  auto patch = column.parameter_patches.begin();
  PatchedCommand next{{.operation = operation, .type = column.type}};
  for (std::size_t row = 0; row < entities.size(); ++row) {
    const std::size_t start = row * column.type->size;
    next.entity = entities[row] == no_entity ? Entity() : relative_entity(entities[row]);
    next.command.value = {column.at(row), column.type->size};
    next.patches.clear();
    for (; patch != column.parameter_patches.end() && patch->offset < start + column.type->size;
         ++patch)
      next.patches.emplace_back(*patch).offset -= static_cast<std::uint32_t>(start);
    visit(next);
  }
}

template <class Visit>
void visit_flat(const Flat& flat, const Visit& visit) {
  visit({{.operation = Operation::reserve, .number = flat.entity_count}});
  const std::vector<std::string_view> names = split_names(flat);
  for (std::uint32_t number = 0; number < names.size(); ++number) {
    if (!names[number].empty())
      visit({{.operation = Operation::name, .name = names[number]}, relative_entity(number)});
  }
  for (const FlatBlock& block : flat.blocks) {
    for (const FlatColumn& column : block.columns)
      visit_column(Operation::add, column, block.entities, visit);
  }
  for (const auto [child, parent] : flat.links)
    visit({{.operation = Operation::set_parent, .entity = relative_entity(parent)},
           relative_entity(child)});
  for (const FlatEvent& event : flat.events)
    visit_column(Operation::raise, event.value, {&event.source, 1}, visit);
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
  const PackedCommand* next = data_of(buffer).commands.data();
  for (const Command& command : buffer) {
    const PackedCommand& packed = *next++;
    if (command.operation == Operation::patch_parameter) {
      pending.back().patches.push_back(
          {command.offset, command.number, command.from, command.part});
    } else if (command.operation == Operation::bind) {
      bound = command.entity;
    } else if (command.operation != Operation::patch_entity) {
      if (!pending.empty() && pending.back().command.operation != Operation::argument) flush();
      pending.push_back({command, bound});
      if (command.operation == Operation::call)
        pending.back().seed = data_of(buffer).calls[packed.number].seed;
    }
  }
  flush();
}

/// Whether a formula can carry each number of one type to the other.
bool widens(const Type& from, const Type& to) {
  if (!is_number(from.kind) || !is_number(to.kind) || from.size >= to.size) return false;
  if (!is_integer(to.kind)) return true;
  return is_integer(from.kind) && (is_signed(to.kind) || !is_signed(from.kind));
}

/// Records one buffer again.
class BufferMigrator {
 public:
  BufferMigrator(const Buffer& old, const Registry& registry, Converter& converter,
                 const std::function<const Buffer&(const Buffer&)>& migrated)
      : old_(old), converter_(converter), migrated_(migrated), recorder_(registry) {}

  Buffer run() {
    recording_of(recorder_).old_names() = data_of(old_).old_names;
    declare_sources();
    visit_commands(old_, [&](const PatchedCommand& one) {
      within([&] { return place_of(one); }, [&] { record(one); });
    });
    Result<Buffer> buffer = std::move(recorder_).seal();
    if (buffer && old_.is_flat()) buffer = buffer->flatten();
    if (buffer) return std::move(*buffer);
    refuse(buffer.error().code == ErrorCode::limit ? ErrorCode::limit : ErrorCode::stale_bundle,
           buffer.error().message);
  }

 private:
  using Part = Converter::Part;

  std::string place_of(const PatchedCommand& one) const {
    if (one.command.operation == Operation::argument)
      return "an argument for " + quote(one.callee->parameters()[one.command.number].name.view());
    if (!one.entity) return "with no entity";
    const Result<std::vector<std::string>> paths = old_.paths();
    return "at " + (paths ? quote((*paths)[one.entity.index]) : entity_to_string(one.entity));
  }

  /// The parameter of the converted callee that an argument is for. Null if it is gone.
  const ParameterInfo* receiver(const PatchedCommand& argument) const {
    const std::span<const ParameterInfo> parameters = migrated_(*argument.callee).parameters();
    const std::string_view name =
        argument.callee->parameters()[argument.command.number].name.view();
    // Parameters are only ever dropped, so it is at most that far along.
    for (std::size_t index = std::min<std::size_t>(argument.command.number + 1, parameters.size());
         index-- > 0;) {
      if (parameters[index].name == name) return &parameters[index];
    }
    return nullptr;
  }

  /// What the value of a command becomes, and for a `set` where that lies. Nothing if it is
  /// dropped.
  std::optional<Part> target_of(const PatchedCommand& one) {
    const Command& command = one.command;
    if (command.operation == Operation::argument) {
      const ParameterInfo* parameter = receiver(one);
      return parameter == nullptr ? std::nullopt : std::optional(Part{0, parameter->type});
    }
    if (command.operation == Operation::extension) {
      if (const Type* type = converter_.counterpart(*command.type)) return Part{0, type};
      refuse(ErrorCode::stale_bundle, fmt::format("the extension {} takes {}, which is gone",
                                                  quote(command.name), command.type->name));
    }
    const Type* type = converter_.successor(*command.type);
    if (type == nullptr) return std::nullopt;
    if (command.operation != Operation::set) return Part{0, type};
    return converter_.locate(*command.type, nullptr, {command.offset, command.part}, *type);
  }

  static const Type& value_type(const Command& command) {
    return command.operation == Operation::set ? *command.part : *command.type;
  }

  std::optional<Part> locate(const PatchedCommand& one, const ParameterPatch& patch,
                             const Type& target) {
    return converter_.locate(value_type(one.command), one.command.value.data(),
                             {patch.offset, patch.part}, target);
  }

  const Type& old_type_of(std::size_t source) const {
    const Formula* formula = formula_of(data_of(old_), source);
    return formula == nullptr ? *old_.parameters()[source].type : *formula->type;
  }

  std::string name_of(std::size_t source) const {
    const Formula* formula = formula_of(data_of(old_), source);
    return formula == nullptr ? "the parameter " + quote(old_.parameters()[source].name.view())
                              : "the formula " + quote(formula->text.view());
  }

  /// Whether it is neither a parameter nor the default of one.
  bool is_free_formula(std::size_t source) const {
    const Formula* formula = formula_of(data_of(old_), source);
    return formula != nullptr && !formula->default_of;
  }

  /// Each parameter and formula takes the type of the fields that it fills whole. Null if it fills
  /// none. Where those differ it keeps its own if it can, and `source_as` serves the others.
  std::vector<const Type*> types_of_fields() {
    std::vector<const Type*> types(source_count(data_of(old_)));
    const auto follow = [&](std::size_t source, const Type* type) {
      const Type* earlier = std::exchange(types[source], type);
      if (earlier == nullptr || earlier == type) return;
      const Type* own = converter_.counterpart(old_type_of(source));
      if (is_free_formula(source)) {
        if (earlier == own) types[source] = own;
        return;
      }
      const auto is_served = [&](const Type* field) {
        return field == own || widens(*own, *field);
      };
      types[source] = own;
      if (own != nullptr && is_served(earlier) && is_served(type)) return;
      refuse(ErrorCode::stale_bundle,
             fmt::format("{} fills fields that are now {} and {}{}", name_of(source), earlier->name,
                         type->name, filled_by(source)));
    };
    if (types.empty()) return types;
    visit_commands(old_, [&](const PatchedCommand& one) {
      const std::optional<Part> target = one.patches.empty() ? std::nullopt : target_of(one);
      for (std::size_t index = 0; target && index < one.patches.size(); ++index) {
        const ParameterPatch& patch = one.patches[index];
        const std::optional<Part> field = locate(one, patch, *target->type);
        if (field && patch.part == &old_type_of(patch.parameter))
          follow(patch.parameter, field->type);
      }
    });
    // A parameter whose default is a formula fills its fields through that.
    for (std::size_t source = old_.parameters().size(); source < types.size(); ++source) {
      const std::optional<SourcePart>& parameter = formula_of(data_of(old_), source)->default_of;
      if (parameter && types[source] != nullptr &&
          parameter->type == &old_type_of(parameter->source))
        follow(parameter->source, types[source]);
    }
    return types;
  }

  void declare_sources() {
    const BufferData& data = data_of(old_);
    for (const Type* type : types_of_fields()) {
      const std::size_t source = sources_.size();
      if (type == nullptr) type = converter_.counterpart(old_type_of(source));
      if (type == nullptr && source < data.parameters.size())
        converter_.note("dropped " + name_of(source) + ", whose type is gone", true);
      if (type == nullptr) {
        sources_.emplace_back();
        continue;
      }
      sources_.push_back(within([&] { return "in " + name_of(source) + filled_by(source); },
                                [&] { return declare(source, *type); }));
    }
    keep_ranges(data.constraints);
    for (const Formula& formula : data.formulas) keep_ranges(formula.constraints);
  }

  std::optional<SourcePart> declare(std::size_t source, const Type& type) {
    if (const Formula* formula = formula_of(data_of(old_), source))
      return add_formula(*formula, type);
    const ParameterInfo& old = old_.parameters()[source];
    const auto number = static_cast<std::uint32_t>(source_count(recording_of(recorder_).data()));
    recorder_.parameter(old.name.view(), type,
                        converter_.convert(*old.type, old.default_value.data(), type), old.range);
    return SourcePart{number, 0, &type};
  }

  std::optional<SourcePart> add_formula(const Formula& old, const Type& wanted) {
    Formula formula{.type = &wanted,
                    .text = recorder_.registry().text(old.text.view()),
                    .steps = old.steps,
                    .weights = old.weights};
    if (old.default_of) {
      // If that part of the parameter is gone, it is a formula like any other.
      formula.default_of = convert_source(*old.default_of);
      if (formula.default_of) formula.type = formula.default_of->type;
    }
    const Kind kind = formula.type->kind;
    const bool keeps_results =
        kind == old.type->kind || (is_number(kind) && is_number(old.type->kind) &&
                                   (is_integer(old.type->kind) || !is_integer(kind)));
    if (old.weights.empty() && !keeps_results)
      refuse(ErrorCode::stale_bundle, fmt::format("it gives {}, where {} is now needed",
                                                  old.type->name, formula.type->name));
    for (std::size_t index = 0; index < old.weights.size(); ++index) {
      const std::byte* choice =
          converter_.convert(*old.type, old.choices.data() + index * old.type->size, *formula.type);
      formula.choices.insert(formula.choices.end(), choice, choice + formula.type->size);
    }
    for (FormulaStep& step : formula.steps) {
      if (step.operation != FormulaOperation::source) continue;
      const std::optional<SourcePart> operand = convert_source(step.part);
      if (!operand || !has_same_numbers(*step.part.type, *operand->type))
        refuse(ErrorCode::stale_bundle,
               "it reads a part of " + name_of(step.part.source) + " that has changed");
      step.part = *operand;
    }
    const Type* type = formula.type;
    return SourcePart{recording_of(recorder_).add_formula(std::move(formula)), 0, type};
  }

  /// A formula knows an enum's values by their numbers.
  static bool has_same_numbers(const Type& was, const Type& is) {
    return was.enumerators.size() <= is.enumerators.size() &&
           std::equal(was.enumerators.begin(), was.enumerators.end(), is.enumerators.begin(),
                      [](const Enumerator& a, const Enumerator& b) {
                        return a.name == b.name && a.value == b.value;
                      });
  }

  /// Those of fields come with the patches.
  void keep_ranges(std::span<const Constraint> constraints) {
    for (const Constraint& constraint : constraints) {
      if (constraint.from_field) continue;
      if (const std::optional<SourcePart> part =
              convert_source({constraint.parameter, constraint.offset, constraint.part}))
        recording_of(recorder_).constrain(*part, constraint.range, constraint.owner);
    }
  }

  /// Names a field that the source fills, for a message.
  std::string filled_by(std::size_t parameter) const {
    std::string text;
    visit_commands(old_, [&](const PatchedCommand& one) {
      for (const ParameterPatch& patch : one.patches) {
        std::vector<Step> trail;
        const Type& type = value_type(one.command);
        if (text.empty() && patch.parameter == parameter &&
            one.command.operation != Operation::argument &&
            find_part(type, one.command.value.data(), patch.offset, *patch.part, &trail))
          text = " (for " + type.name + trail_to_string(trail) + ')';
      }
    });
    return text;
  }

  /// Nothing if it has been dropped. A source holds no union, so its value is not needed.
  std::optional<SourcePart> convert_source(const SourcePart& old) {
    const std::optional<SourcePart>& whole = sources_[old.source];
    const std::optional<Part> part = whole ? converter_.locate(old_type_of(old.source), nullptr,
                                                               {old.offset, old.type}, *whole->type)
                                           : std::nullopt;
    return part ? std::optional(SourcePart{whole->source, part->offset, part->type}) : std::nullopt;
  }

  /// A further formula, for a field whose type is no longer that of its source. Equal formulas are
  /// stored once, so a shared one is added again: it draws the same. An argument is widened.
  std::optional<SourcePart> source_as(const SourcePart& old, const SourcePart& present,
                                      const Type& wanted) {
    const auto [known, is_new] = retyped_.try_emplace({old.source, old.offset, old.type, &wanted});
    if (!is_new) return known->second;
    if (is_free_formula(old.source) && old.type == &old_type_of(old.source)) {
      known->second =
          within([&] { return "in " + name_of(old.source); },
                 [&] { return add_formula(*formula_of(data_of(old_), old.source), wanted); });
    } else if (widens(*present.type, wanted)) {
      const Formula* formula = formula_of(data_of(old_), old.source);
      const std::string text = formula != nullptr
                                   ? std::string(formula->text.view())
                                   : '$' + std::string(old_.parameters()[old.source].name.view());
      known->second = SourcePart{
          recording_of(recorder_).add_formula({.type = &wanted,
                                               .text = recorder_.registry().text(text),
                                               .steps = {{FormulaOperation::source, 0, present}}}),
          0, &wanted};
    }
    return known->second;
  }

  std::vector<ParameterPatch> convert_patches(const PatchedCommand& one, const Type& target) {
    std::vector<ParameterPatch> patches;
    for (const ParameterPatch& patch : one.patches) {
      const std::optional<Part> field = locate(one, patch, target);
      if (!field) continue;
      const SourcePart old{patch.parameter, patch.from, patch.part};
      std::optional<SourcePart> source = convert_source(old);
      if (source && source->type != field->type) {
        // Only a parameter can be passed on to a call.
        if (one.command.operation == Operation::argument)
          refuse(ErrorCode::stale_bundle,
                 fmt::format("{} fills fields that are now {} and {}", name_of(old.source),
                             source->type->name, field->type->name));
        source = source_as(old, *source, *field->type);
      }
      if (!source || source->type != field->type)
        refuse(ErrorCode::stale_bundle,
               fmt::format("a part of {} fills a field of {} that is now {}",
                           name_of(patch.parameter), target.name, field->type->name));
      patches.push_back({field->offset, source->source, source->offset, field->type});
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
        recording_of(recorder_).call(migrated_(*one.callee), command.number, command.entity,
                                     Arguments(std::move(arguments_)), std::exchange(forwards_, {}),
                                     one.seed);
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
    const std::vector<ParameterPatch> patches = convert_patches(one, type);
    if (command.operation == Operation::argument) {
      const ParameterId parameter = *receiver(one);
      arguments_.push_back(
          Argument::one(parameter, argument_bytes_.emplace_back(value, value + type.size).data()));
      // After a mistake the recording may lack the parameter, and sealing will tell of that.
      const std::vector<ParameterInfo>& own = recording_of(recorder_).data().parameters;
      for (const ParameterPatch& patch : patches) {
        if (patch.parameter < own.size())
          forwards_.push_back(
              {parameter, own[patch.parameter], patch.part, patch.offset, patch.from});
      }
      return;
    }
    EntityRecorder entity = recorder_.on(one.entity);
    if (command.operation == Operation::add) entity.add(type, value);
    if (command.operation == Operation::raise) entity.raise(type, value);
    if (command.operation == Operation::extension)
      recording_of(recorder_).extension(one.entity, command.name, &type, value);
    if (command.operation == Operation::set) {
      const Type& component = *converter_.successor(*command.type);
      if (const Problem problem =
              check_ranges_around(component, nullptr, target.offset, type, value))
        refuse(ErrorCode::stale_bundle, component.name + *problem);
      entity.set(component, target.offset, type, value);
    }
    for (const ParameterPatch& patch : patches)
      recording_of(recorder_).patch_source(patch.offset, patch.parameter, patch.part, patch.from);
  }

  const Buffer& old_;
  Converter& converter_;
  const std::function<const Buffer&(const Buffer&)>& migrated_;
  Recorder recorder_;
  std::vector<std::optional<SourcePart>> sources_;  // Each whole, by its old number.
  std::map<std::tuple<std::uint32_t, std::uint32_t, const Type*, const Type*>,
           std::optional<SourcePart>>
      retyped_;  // By old part and new type.
  // For the next call:
  Arguments arguments_;
  std::vector<Forward> forwards_;
  std::deque<std::vector<std::byte>> argument_bytes_;
};

}  // namespace

CheckedBundle migrate_bundle(const Registry& registry, const Body& body,
                             const LoadOptions& options) {
  Budget budget(options.max_bytes);
  const Result<std::unique_ptr<Registry>> old_registry =
      make_registry(schema_from(read_metadata(body.metadata, body.header.version, budget).types));
  if (!old_registry) damaged("in its table of types, " + old_registry.error().message);
  const CheckedBundle old = read_bundle(**old_registry, body, options);

  Converter converter(**old_registry, registry, options.migration_hooks, options.max_bytes);
  std::unordered_map<const BufferData*, Buffer> done;
  const std::function<const Buffer&(const Buffer&)> migrated =
      [&](const Buffer& buffer) -> const Buffer& {
    if (const auto known = done.find(&data_of(buffer)); known != done.end()) return known->second;
    // Callees go first, since they use the converter too.
    for (const Call& call : data_of(buffer).calls) migrated(call.callee);
    Buffer result = BufferMigrator(buffer, registry, converter, migrated).run();
    check_limits(data_of(result), options);
    return done.emplace(&data_of(buffer), std::move(result)).first->second;
  };
  CheckedBundle bundle;
  bundle.layer = old.layer;
  std::vector<NamedBuffer> prefabs;
  prefabs.reserve(old.prefabs.size());
  for (const StoredPrefab& prefab : old.prefabs)
    prefabs.push_back({std::string(prefab.name()), buffer_of(prefab.buffer)});
  // Those that others call come first, so that a failure names the prefab that has the value.
  std::ranges::sort(prefabs, {}, [](const NamedBuffer& prefab) {
    return std::tuple(data_of(prefab.buffer).call_depth, prefab.buffer.entity_count(),
                      std::string_view(prefab.name));
  });
  for (const NamedBuffer& named : prefabs) {
    within([&] { return "the prefab " + quote(named.name) + " cannot be migrated"; },
           [&] { migrated(named.buffer); });
  }
  for (const StoredPrefab& prefab : old.prefabs) {
    const Buffer& buffer = migrated(buffer_of(prefab.buffer));
    bundle.prefabs.push_back({registry.prefab(prefab.name()), stored(buffer)});
    const std::vector<Asset> assets = find_assets(buffer);
    bundle.assets.insert(bundle.assets.end(), assets.begin(), assets.end());
  }
  bundle.notes = converter.notes();
  if (bundle.notes.empty()) bundle.notes.push_back({false, "laid the values out anew"});
  return bundle;
}

}  // namespace prefab::detail
