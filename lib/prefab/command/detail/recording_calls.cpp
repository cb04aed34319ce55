// Parameters, and the calls that pass them on.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/detail/constraints.hpp>
#include <prefab/command/detail/recording.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/binding.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {

ParameterId Recording::declare(std::string_view name, const Type& type,
                               const std::byte* default_value, const Range& range) {
  if (const Problem problem = add_parameter(data_, name, type, default_value, range))
    fail(*problem);
  return {data_.registry->text(name), &type};
}

ParameterId Recording::declare(std::string_view name, const std::string& expression,
                               std::size_t size, const std::byte* default_value,
                               const Range& range) {
  const Result<const Type*> type = data_.registry->find(expression);
  if (type && can_stand_for(*data_.registry, expression, size, **type)) {
    return declare(name, **type, default_value, range);
  }
  fail(fmt::format("the C++ type of the parameter {} is not in the schema", quote(name)));
  // Sealing will report that. Until then arguments can be made: no C++ value is smaller than this.
  return {data_.registry->text(name), data_.registry->find("u8").value()};
}

std::optional<std::uint32_t> Recording::index_of(ParameterId parameter) {
  const Result<std::uint32_t> index = find_parameter(data_, parameter);
  if (index) return *index;
  fail(index.error().message);
  return std::nullopt;
}

void Recording::constrain(ParameterId parameter, std::uint32_t offset, const Type& part,
                          const Range& range, std::string_view owner) {
  if (const auto index = index_of(parameter)) constrain({*index, offset, &part}, range, owner);
}

void Recording::constrain(const SourcePart& part, const Range& range, std::string_view owner) {
  if (const Problem problem =
          add_constraint(data_, {part.source, part.offset, part.type, range, std::string(owner)})) {
    fail(*problem);
  }
}

void Recording::constrain(std::uint32_t source, const Range& range, std::string_view owner) {
  if (const Type* type = type_of_source(source)) constrain({source, 0, type}, range, owner);
}

std::uint32_t Recording::add_formula(Formula formula) {
  const auto source = static_cast<std::uint32_t>(source_count(data_));
  if (const Problem problem = check_formula(data_, formula)) {
    fail(*problem);
  } else {
    data_.formulas.push_back(std::move(formula));
  }
  return source;
}

const Type* Recording::type_of_source(std::uint32_t source) {
  if (source >= source_count(data_)) {
    fail(fmt::format("there is no parameter {}", source));
    return nullptr;
  }
  const Formula* const formula = formula_of(data_, source);
  return formula != nullptr ? formula->type : data_.parameters[source].type;
}

void Recording::patch_member(const Type* type, std::uint32_t offset, ParameterId parameter) {
  const std::optional<PackedCommand> target = patched_command();
  if (type == nullptr || !target) return;
  if (value_type(*target) != type) return fail("the value just recorded is not a " + type->name);
  patch_parameter(offset, parameter, nullptr, 0);
}

void Recording::patch_parameter(std::uint32_t offset, ParameterId parameter, const Type* part,
                                std::uint32_t from) {
  if (!patched_command()) return;
  if (const auto index = index_of(parameter)) patch_source(offset, *index, part, from);
}

void Recording::patch_source(std::uint32_t offset, std::uint32_t source, const Type* part,
                             std::uint32_t from) try {
  const std::optional<PackedCommand> target = patched_command();
  const Type* const whole = type_of_source(source);
  if (!target || whole == nullptr) return;
  if (value_type(*target) == nullptr) return fail("a set with no schema takes no parameter");

  ParameterPatch patch{offset, source, from, part == nullptr ? whole : part};
  const bool into_field = target->operation != Operation::argument;
  Problem problem =
      add_patch_constraints(data_, *value_type(*target), target->data, patch, into_field);
  if (!problem && target->operation == Operation::set) {
    patch.offset += target->offset;  // The fields around the part that is set have ranges too.
    problem = add_patch_constraints(data_, *target->type, nullptr, patch, true);
  }
  if (problem) return fail(*problem);

  PackedCommand& command = push(Operation::patch_parameter);
  command.offset = static_cast<std::uint16_t>(offset);
  command.number = patch.parameter;
  command.type = patch.part;
  command.from = from;
} catch (...) {
  fail_and_rethrow();
}

void Recording::forward(const BufferData& callee, std::uint32_t parameter, const Forward& forward) {
  patch_parameter(forward.to_offset, forward.from, forward.part, forward.from_offset);
  if (error_) return;
  const PackedCommand& command = data_.commands.back();
  const ParameterPatch patch{command.offset, command.number, command.from, command.type};
  if (const Problem problem = inherit_constraints(data_, callee, parameter, patch)) fail(*problem);
}

void Recording::pass(const BufferData& callee, std::uint32_t parameter, const std::byte* value,
                     const std::vector<Forward>& forwards) {
  const ParameterInfo& info = callee.parameters[parameter];
  const auto fills_it = [&](const Forward& one) { return one.to.name == info.name; };
  if (value == nullptr && std::none_of(forwards.begin(), forwards.end(), fills_it)) return;
  if (value == nullptr) value = info.default_value.data();

  push_value(Operation::argument, *info.type, value, info.type->size).number = parameter;
  patch_entities_in(*info.type, value);
  // What is forwarded is checked at each replay, so here it stands in as its default.
  std::byte* checked = data_.arena.copy(value, info.type->size);
  for (const Forward& one : forwards) {
    if (!fills_it(one)) continue;
    forward(callee, parameter, one);
    if (error_) return;
    const PackedCommand& patch = data_.commands.back();
    copy_bytes(checked + patch.offset,
               data_.parameters[patch.number].default_value.data() + patch.from, patch.type->size);
  }
  if (const Problem problem = check_argument(callee, parameter, {checked, 1, 0})) {
    fail(*problem, ErrorCode::invalid_argument);
  }
}

void Recording::call(const Buffer& callee, std::uint32_t first, Entity parent,
                     const Arguments& arguments, const std::vector<Forward>& forwards,
                     std::optional<std::uint64_t> seed) try {
  close_loop();
  const BufferData& theirs = data_of(callee);
  const std::uint64_t end = std::uint64_t{first} + theirs.entity_count;
  if (theirs.registry != data_.registry) return fail("the sub-buffer is of another registry");
  if (const Result<> relative = require_relative(theirs); !relative) {
    return fail("cannot call a buffer in which " + relative.error().message);
  }
  if (end > data_.entity_count) return fail("a call fills entities that were not reserved");
  if (theirs.call_depth >= max_call_depth) {
    return fail("calls are nested past the limit of 128 levels", ErrorCode::limit);
  }
  if (theirs.expanded_size > max_expanded_size - data_.expanded_size) {
    return fail("the calls expand past the limit of 64 GiB", ErrorCode::limit);
  }
  const bool just_reserved = end == data_.entity_count && !data_.commands.empty() &&
                             data_.commands.back().operation == Operation::reserve &&
                             data_.commands.back().number >= theirs.entity_count;
  if (!just_reserved || (is_relative(parent) && parent.index >= first)) {
    calls_into_earlier_entities_ = true;
  }

  if (const Result<> matched = match_arguments(theirs, arguments, 1, bound_arguments_); !matched) {
    return fail(matched.error().message, matched.error().code);
  }
  for (const Forward& one : forwards) {
    if (const Result<std::uint32_t> known = find_parameter(theirs, one.to); !known) {
      return fail(known.error().message, known.error().code);
    }
  }
  for (std::uint32_t index = 0; index < bound_arguments_.size(); ++index) {
    pass(theirs, index, bound_arguments_[index].first, forwards);
  }
  push_call({callee, first, theirs.seed_count == 0 ? std::nullopt : seed}, parent);
} catch (...) {
  fail_and_rethrow();
}

Result<> Recording::try_call(const Buffer& callee, const CallOptions& options) {
  const Result<Buffer> flat = data_of(callee).calls_formulas ? callee.flatten() : callee;
  const BufferData& theirs = data_of(flat ? *flat : callee);
  if (Result<> matched = match_arguments(theirs, options.args, 1, bound_arguments_); !matched)
    return matched;
  for (std::uint32_t index = 0; index < theirs.parameters.size(); ++index) {
    const std::byte* const value = bound_arguments_[index].first;
    if (value == nullptr) continue;
    if (Problem problem = check_argument(theirs, index, {value, 1, 0}))
      return Error{ErrorCode::invalid_argument, std::move(*problem)};
  }
  if (theirs.formulas.empty() || !options.forwards.empty()) return {};
  bound_arguments_.resize(source_count(theirs));
  return theirs.formula_program.run(theirs, bound_arguments_.data(), 1, {options.seed.value_or(0)},
                                    data_.arena.allocate(theirs.formula_program.results_size()), 0);
}

EntityRange Recording::skip_call(Error error, std::uint32_t count, const CallOptions& options) {
  refused_calls.push_back(std::move(error));
  const EntityRange entities =
      options.entities ? *options.entities : EntityRange{reserve(count), count, data_.stamp};
  for (std::uint32_t index = 0; index < entities.count; ++index) destroy(entities[index]);
  return entities;
}

void Recording::push_call(Call call, Entity parent) {
  const BufferData& theirs = data_of(call.callee);
  const std::size_t index = next_index();
  note_entity(parent, index);
  if (theirs.first_borrowed && !data_.first_borrowed) data_.first_borrowed = index;
  if (theirs.first_effect && !data_.first_effect) data_.first_effect = index;
  for (const ExtensionUse& use : theirs.extensions) note_extension(use);
  data_.call_depth = std::max(data_.call_depth, theirs.call_depth + 1);
  data_.expanded_size += theirs.expanded_size;
  if (theirs.calls_formulas || !theirs.formulas.empty()) data_.calls_formulas = true;
  data_.calls.push_back(std::move(call));
  PackedCommand& command = push(Operation::call);
  command.number = static_cast<std::uint32_t>(data_.calls.size() - 1);
  command.entity = parent;
}

Error Recording::refill_error(std::size_t command, std::uint32_t entity) {
  data_.loops.spell_out(data_.commands);
  return {ErrorCode::invalid_command,
          fmt::format("{} fills the entity @{}, which is in use by then",
                      describe_command(data_, command), entity)};
}

Result<> Recording::check_calls() {
  if (!calls_into_earlier_entities_) return {};
  spell_out_runs();
  touched_.assign(data_.entity_count, false);
  const auto touch = [&](Entity entity) {
    if (is_relative(entity)) touched_[entity.index] = true;
  };
  std::span<const Loop> loops = data_.loops.all();
  std::size_t hidden = 0;
  for (std::size_t index = 0; index < data_.commands.size(); ++index) {
    for (; !loops.empty() && loops.front().place == index; loops = loops.subspan(1)) {
      const Loop& loop = loops.front();
      for (std::size_t row = 0; row < loop.count; ++row) {
        touch(load<Entity>(data_.loops.rows(loop) + row * loop.stride));
      }
      hidden += loop.command_count();
    }
    const PackedCommand& command = data_.commands[index];
    const bool is_call = command.operation == Operation::call;
    if (is_call || command.operation == Operation::bind ||
        command.operation == Operation::set_parent) {
      touch(command.entity);
    }
    if (!is_call) continue;
    const Call& call = data_.calls[command.number];
    for (std::uint32_t own = 0; own < call.callee.entity_count(); ++own) {
      if (touched_[call.first + own]) return refill_error(index + hidden, call.first + own);
      touched_[call.first + own] = true;
    }
  }
  return {};
}

}  // namespace prefab::detail
