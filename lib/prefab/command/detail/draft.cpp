#include <prefab/command/detail/draft.hpp>

#include <algorithm>
#include <cmath>

#include <prefab/command/detail/name_index.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {
namespace {

std::uint32_t size_of(const ParameterPatch& patch) {
  return patch.part == nullptr ? sizeof(Entity) : patch.part->size;
}

bool overlaps(const ParameterPatch& patch, std::uint32_t offset, std::uint32_t size) {
  return patch.offset < offset + size && offset < patch.offset + size_of(patch);
}

bool lies_within(const ParameterPatch& patch, std::uint32_t offset, std::uint32_t size) {
  return patch.offset >= offset && patch.offset + size_of(patch) <= offset + size;
}

/// Where the seeds of a buffer that is called come from.
struct DraftSeed {
  std::uint64_t number = 0;
  bool is_fixed = false;  ///< Otherwise it counts on from the seed of the spawn.
};

/// What all runs on one draft share.
struct DraftJob {
  Draft& draft;
  std::size_t parameter_count;  ///< Of the outermost buffer.
  /// It passes over the commands that would be skipped, and stops only at a set that is out of
  /// range.
  bool checks_sets = false;
};

/// Runs one buffer, whose entity 0 is the draft's entity `first`.
class DraftRun {
 public:
  DraftRun(const DraftJob& job, const BufferData& data, std::uint32_t first,
           std::vector<DraftValue> arguments, DraftSeed seed)
      : job_(job),
        draft_(job.draft),
        data_(data),
        first_(first),
        arguments_(std::move(arguments)),
        first_formula_(static_cast<std::uint32_t>(job.parameter_count + draft_.formulas.size())),
        seed_(seed) {
    arguments_.resize(data.parameters.size());
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const ParameterInfo& parameter = data.parameters[index];
      is_given_.push_back(arguments_[index].type != nullptr);
      if (is_given_.back()) continue;
      arguments_[index] =
          copy_of(parameter.type, parameter.default_value.data(), parameter.type->size);
    }
  }

  /// Makes each argument stand for the spawn's own.
  void open_parameters() {
    for (std::uint32_t index = 0; index < arguments_.size(); ++index) {
      arguments_[index].patches.push_back({0, index, 0, arguments_[index].type});
    }
    is_outermost_ = true;
  }

  Result<> run() {
    for (const Formula& formula : data_.formulas) {
      if (const Problem problem = add_formula(formula); problem && !job_.checks_sets) {
        return Error{ErrorCode::invalid_command,
                     "formula " + quote(formula.text.view()) + *problem};
      }
    }
    seed_.number += seeds_taken(data_.formulas);
    if (data_.flat) {
      run_flat(*data_.flat);
      return {};
    }
    for (std::size_t index = 0; index < data_.commands.size(); ++index) {
      if (const Problem problem = run_command(index);
          problem && (!job_.checks_sets || is_out_of_range_)) {
        return Error{ErrorCode::invalid_command, describe_command(data_, index) + *problem};
      }
    }
    return {};
  }

 private:
  /// Adds a formula in the draft's terms: what a call has fixed becomes a constant.
  Problem add_formula(const Formula& own) {
    Formula& formula = draft_.formulas.emplace_back(own);
    // Those of fields are gathered afresh, since a later command may overwrite the field.
    std::erase_if(formula.constraints, [](const Constraint& one) { return one.from_field; });
    for (Constraint& constraint : formula.constraints) {
      constraint.parameter = source_in_draft(constraint.parameter);
    }
    if (is_outermost_) return std::nullopt;
    formula.default_of.reset();
    if (own.default_of && is_given_[own.default_of->source]) {
      return take_argument(*own.default_of, formula);
    }
    for (FormulaStep& step : formula.steps) {
      if (step.operation == FormulaOperation::chance) {
        if (seed_.is_fixed) step = {.number = draw(step, seed_.number)};
        if (!seed_.is_fixed) step.later_seed += seed_.number;
      } else if (step.operation != FormulaOperation::source) {
        continue;
      } else if (step.part.source >= arguments_.size()) {
        step.part.source = source_in_draft(step.part.source);
      } else if (const std::optional<SourcePart> open = forwarded(step.part)) {
        step.part = *open;
      } else {
        const std::byte* const value = arguments_[step.part.source].bytes + step.part.offset;
        step = {.number = formula_operand(operand_kind(*step.part.type), value)};
        if (!std::isfinite(step.number)) return " is given a number that it cannot count with";
      }
    }
    return std::nullopt;
  }

  /// Makes a default's formula give the call's argument, as a pick with one choice.
  Problem take_argument(const SourcePart& part, Formula& formula) const {
    const DraftValue& argument = arguments_[part.source];
    formula.steps = {{}};
    formula.weights = {1};
    formula.choices.assign(argument.bytes + part.offset,
                           argument.bytes + part.offset + part.type->size);
    formula.default_of = forwarded(part);
    const auto touches = [&](const ParameterPatch& patch) {
      return overlaps(patch, part.offset, part.type->size);
    };
    if (formula.default_of || std::ranges::none_of(argument.patches, touches)) return std::nullopt;
    return " is the default of a value of which only a part is forwarded";
  }

  /// The part of the spawn's own arguments that fills this part of one of ours, if any does.
  std::optional<SourcePart> forwarded(const SourcePart& part) const {
    for (const ParameterPatch& patch : arguments_[part.source].patches) {
      if (patch.part != nullptr && patch.offset <= part.offset &&
          part.offset + part.type->size <= patch.offset + patch.part->size) {
        return SourcePart{patch.parameter, patch.from + part.offset - patch.offset, part.type};
      }
    }
    return std::nullopt;
  }

  std::uint32_t source_in_draft(std::uint32_t formula_source) const {
    return first_formula_ + formula_source - static_cast<std::uint32_t>(arguments_.size());
  }

  DraftValue copy_of(const Type* type, const std::byte* bytes, std::uint32_t size) {
    return {type, draft_.arena.copy(bytes, size), {}};
  }

  std::uint32_t number_of(Entity entity) const {
    return entity ? first_ + entity.index : no_entity;
  }

  void patch_entity(DraftValue& value, const std::byte* source, std::uint32_t offset) const {
    const auto entity = load<Entity>(source + offset);
    if (!is_own(data_, entity)) return;  // Borrowed, and changed.
    value.unpatch(offset, sizeof(Entity));
    store(value.bytes + offset, relative_entity(first_ + entity.index));
    value.patches.push_back({offset, 0, 0, nullptr});
  }

  void patch_parameter(DraftValue& value, const ParameterPatch& patch) const {
    if (patch.parameter >= arguments_.size()) {
      value.unpatch(patch.offset, patch.part->size);
      value.patches.push_back(
          {patch.offset, source_in_draft(patch.parameter), patch.from, patch.part});
      return;
    }
    value.copy_part(patch.offset, arguments_[patch.parameter], patch.from, patch.part->size,
                    patch.part);
  }

  DraftValue value_of(std::size_t index) {
    const PackedCommand& command = data_.commands[index];
    DraftValue value = copy_of(value_type(command), command.data, value_size(command));
    for (++index; index < data_.commands.size() && is_patch(data_.commands[index]); ++index) {
      const PackedCommand& patch = data_.commands[index];
      if (patch.operation == Operation::patch_entity) {
        patch_entity(value, command.data, patch.offset);
      } else {
        patch_parameter(value, {patch.offset, patch.number, patch.from, patch.type});
      }
    }
    return value;
  }

  Problem run_command(std::size_t index) {
    const PackedCommand& command = data_.commands[index];
    switch (command.operation) {
      case Operation::reserve:
      case Operation::destroy:
      case Operation::extension:
      case Operation::patch_entity:
      case Operation::patch_parameter: return std::nullopt;
      case Operation::bind: bound_ = number_of(command.entity); return std::nullopt;
      case Operation::raise:
        draft_.events.push_back({bound_, value_of(index)});
        return std::nullopt;
      case Operation::argument:
        passed_.resize(std::max<std::size_t>(passed_.size(), command.number + 1));
        passed_[command.number] = value_of(index);
        return std::nullopt;
      case Operation::call: return run_call(command);
      default: return bound_ == no_entity ? " acts on the null entity" : run_on_entity(index);
    }
  }

  Problem run_on_entity(std::size_t index) {
    const PackedCommand& command = data_.commands[index];
    if (command.operation == Operation::name) {
      draft_.names[bound_] = {objects_at<char>(command.data), command.number};
      return std::nullopt;
    }
    if (command.operation == Operation::set_parent) {
      if (draft_.forest.set_parent(bound_ + 1, number_of(command.entity) + 1)) return std::nullopt;
      return " would make an entity its own ancestor";
    }
    std::vector<DraftValue>& components = draft_.components[bound_];
    const auto present =
        std::find_if(components.begin(), components.end(),
                     [&](const DraftValue& one) { return one.type == command.type; });
    if (command.operation == Operation::set) {
      if (present == components.end()) return " writes to a component that the entity lacks";
      if (has(*command.type, has_tag) &&
          !find_part(*command.type, present->bytes, command.offset, *command.part())) {
        return " writes to a union case or a list item that is not in use";
      }
      const DraftValue value = value_of(index);
      if (job_.checks_sets && is_outermost_ && command.part() != nullptr) {
        const Problem problem = check_ranges_around(*command.type, present->bytes, command.offset,
                                                    *command.part(), value.bytes);
        is_out_of_range_ = problem.has_value();
        if (problem) return ": " + command.type->name + *problem;
      }
      present->copy_part(command.offset, value, 0, command.number, command.part());
      return std::nullopt;
    }
    if (present != components.end()) components.erase(present);
    if (command.operation == Operation::add) components.push_back(value_of(index));
    return std::nullopt;
  }

  Problem run_call(const PackedCommand& command) {
    const Call& call = data_.calls[command.number];
    const std::uint32_t first = first_ + call.first;
    const DraftSeed seed = call.seed ? DraftSeed{*call.seed, true} : seed_;
    if (!call.seed) seed_.number += data_of(call.callee).seed_count;
    const Result<> ran =
        DraftRun(job_, data_of(call.callee), first, std::exchange(passed_, {}), seed).run();
    if (!ran) return " fails, because its " + ran.error().message;
    if (!command.entity) return std::nullopt;
    for (std::uint32_t node = first + 1; node <= first + call.callee.entity_count(); ++node) {
      if (draft_.forest[node].parent != 0) continue;
      Forest::append(draft_.forest.data(), node, number_of(command.entity) + 1);
    }
    return std::nullopt;
  }

  /// Calls `take(row, value)` for each row in turn.
  template <class Take>
  void read_column(const FlatColumn& column, std::size_t rows, Take take) {
    const std::uint32_t size = column.type->size;
    auto entity = column.entity_patches.begin();
    auto parameter = column.parameter_patches.begin();
    for (std::uint32_t row = 0, start = 0; row < rows; ++row, start += size) {
      DraftValue value = copy_of(column.type, column.at(row), size);
      for (; entity != column.entity_patches.end() && *entity < start + size; ++entity) {
        patch_entity(value, column.values + start, *entity - start);
      }
      for (; parameter != column.parameter_patches.end() && parameter->offset < start + size;
           ++parameter) {
        patch_parameter(value, {parameter->offset - start, parameter->parameter, parameter->from,
                                parameter->part});
      }
      take(row, std::move(value));
    }
  }

  void run_flat(const Flat& flat) {
    for (const FlatBlock& block : flat.blocks) {
      for (const std::uint32_t entity : block.entities) {
        draft_.components[first_ + entity].reserve(block.columns.size());
      }
      for (const FlatColumn& column : block.columns) {
        read_column(column, block.entities.size(), [&](std::uint32_t row, DraftValue value) {
          draft_.components[first_ + block.entities[row]].push_back(std::move(value));
        });
      }
    }
    for (const auto [child, parent] : flat.links) {
      Forest::append(draft_.forest.data(), first_ + child + 1, first_ + parent + 1);
    }
    for (const FlatEvent& event : flat.events) {
      read_column(event.value, 1, [&](std::uint32_t /*row*/, DraftValue value) {
        draft_.events.push_back(
            {event.source == no_entity ? no_entity : first_ + event.source, std::move(value)});
      });
    }
    const std::vector<std::string_view> names = split_names(flat);
    std::copy(names.begin(), names.end(), draft_.names.begin() + first_);
  }

  const DraftJob& job_;
  Draft& draft_;
  const BufferData& data_;
  std::uint32_t first_;
  std::vector<DraftValue> arguments_;
  std::vector<bool> is_given_;   ///< By parameter.
  std::uint32_t first_formula_;  ///< As a source of the draft.
  DraftSeed seed_;               ///< The next to be taken.
  bool is_outermost_ = false;
  bool is_out_of_range_ = false;
  std::vector<DraftValue> passed_;  ///< For the next call, by parameter.
  std::uint32_t bound_ = no_entity;
};

Result<> run_job(const DraftJob& job, const BufferData& data) {
  Draft& draft = job.draft;
  draft.components.resize(data.entity_count);
  draft.names.resize(data.entity_count);
  draft.links.resize(std::size_t{data.entity_count} + 1);
  draft.forest = Forest(draft.links.data());
  DraftRun run(job, data, 0, {}, {});
  run.open_parameters();
  return run.run();
}

}  // namespace

void DraftValue::unpatch(std::uint32_t offset, std::uint32_t size) {
  for (std::size_t index = 0; index < patches.size();) {
    const ParameterPatch patch = patches[index];
    if (!overlaps(patch, offset, size)) {
      ++index;
      continue;
    }
    patches[index] = patches.back();
    patches.pop_back();
    if (patch.part == nullptr || lies_within(patch, offset, size)) continue;
    for_each_part(*patch.part, bytes + patch.offset,
                  [&](const Type& part, std::uint32_t at, const Field*) {
                    patches.push_back({patch.offset + at, patch.parameter, patch.from + at, &part});
                  });
  }
}

void DraftValue::copy_part(std::uint32_t offset, const DraftValue& source, std::uint32_t from,
                           std::uint32_t size, const Type* part) {
  unpatch(offset, size);
  copy_bytes(bytes + offset, source.bytes + from, size);
  for (const ParameterPatch& patch : source.patches) {
    // A struct with one field, or an array with one item, takes no more bytes than that part.
    const bool only_wraps_part = part != nullptr && patch.part != nullptr &&
                                 patch.part->size == size &&
                                 find_part(*patch.part, nullptr, 0, *part);
    if (lies_within(patch, from, size) && !only_wraps_part) {
      patches.push_back({offset + patch.offset - from, patch.parameter, patch.from, patch.part});
    } else if (overlaps(patch, from, size)) {
      patches.push_back({offset, patch.parameter, patch.from + from - patch.offset, part});
    }
  }
}

Result<> run_on_draft(const BufferData& data, Draft& draft) {
  return run_job({draft, data.parameters.size()}, data);
}

bool has_sets_in_unions(const BufferData& data) {
  return std::ranges::any_of(data.commands, [](const PackedCommand& command) {
    return command.operation == Operation::set && has(*command.type, has_tag) &&
           has(*command.type, has_range);
  });
}

Problem check_sets_in_unions(const BufferData& data) {
  if (!has_sets_in_unions(data)) return std::nullopt;
  Draft draft;
  const Result<> ran = run_job({draft, data.parameters.size(), true}, data);
  return ran ? Problem() : ran.error().message;
}

}  // namespace prefab::detail
