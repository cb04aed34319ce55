#include <prefab/bundle/detail/buffer_writer.hpp>

#include <algorithm>
#include <cstring>

#include <prefab/command/detail/draft.hpp>

namespace prefab::detail {
namespace {

std::uint32_t count_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

std::uint32_t entity_number(Entity entity) { return entity ? entity.index : no_entity; }

/// A reader finds the relative handles again from the types.
bool is_stored(const PackedCommand& command) {
  return command.operation != Operation::patch_entity;
}

/// A shorter one is spawned faster with one copy.
constexpr std::size_t shortest_repeated_column = 1024;

/// The least divisor of `count` after which the values repeat.
std::uint32_t shortest_period(const std::byte* values, std::size_t size, std::uint32_t count) {
  for (std::uint32_t period = 1; period <= count / 2; ++period) {
    if (count % period == 0 &&
        std::memcmp(values, values + period * size, (count - period) * size) == 0) {
      return period;
    }
  }
  return count;
}

}  // namespace

std::uint32_t BufferWriter::add(const BufferData& data) {
  if (const auto found = by_address_.find(&data); found != by_address_.end()) return found->second;
  StreamWriter stream;
  BufferRecord record = add_parameters(stream, data);
  record.old_names = data.old_names;
  if (data.old_names != OldNames{}) metadata_.version = 2;
  if (data.flat) {
    record.form = BufferForm::flat;
    add_flat(stream, *data.flat);
  } else {
    add_commands(stream, data);
  }
  const std::uint32_t index = keep_once(std::move(record), std::move(stream));
  by_address_.emplace(&data, index);
  return index;
}

std::uint32_t BufferWriter::keep_once(BufferRecord record, StreamWriter stream) {
  // Moving the stream leaves its bytes where they are.
  const std::string_view content(objects_at<char>(stream.bytes().data()), stream.bytes().size());
  for (auto [same, end] = by_content_.equal_range(content); same != end; ++same) {
    if (metadata_.buffers[same->second] == record) return same->second;
  }
  const std::uint32_t index = count_of(streams_);
  streams_.push_back(std::move(stream));
  metadata_.buffers.push_back(std::move(record));
  by_content_.emplace(content, index);
  return index;
}

BufferRecord BufferWriter::add_parameters(StreamWriter& stream, const BufferData& data) {
  BufferRecord record;
  for (const ParameterInfo& parameter : data.parameters) {
    record.parameters.push_back(
        {std::string(parameter.name.view()), values_.reference(*parameter.type), parameter.range});
    values_.add_values(stream, *parameter.type, parameter.default_value.data(), 1);
  }
  const auto add_constraints = [&](const std::vector<Constraint>& constraints) {
    for (const Constraint& constraint : constraints) {
      if (constraint.from_field) continue;
      record.constraints.push_back({constraint.parameter, constraint.offset,
                                    values_.reference(*constraint.part), constraint.range,
                                    constraint.owner});
    }
  };
  add_constraints(data.constraints);
  for (const Formula& formula : data.formulas) {
    record.formulas.push_back(add_formula(stream, formula));
    add_constraints(formula.constraints);
  }
  return record;
}

FormulaRecord BufferWriter::add_formula(StreamWriter& stream, const Formula& formula) {
  metadata_.version = 2;
  const auto record_of_part = [&](const SourcePart& part) {
    return SourceRecord{part.source, part.offset, values_.reference(*part.type)};
  };
  FormulaRecord record{values_.reference(*formula.type), values_.text(formula.text.view())};
  for (const FormulaStep& step : formula.steps) {
    const bool has_part = step.operation == FormulaOperation::source;
    record.steps.push_back({step.operation, step.number,
                            has_part ? record_of_part(step.part) : SourceRecord{}, step.key,
                            step.later_seed});
  }
  record.weights = formula.weights;
  if (formula.default_of) record.default_of.push_back(record_of_part(*formula.default_of));
  values_.add_values(stream, *formula.type, formula.choices.data(), formula.weights.size());
  return record;
}

void BufferWriter::add_flat(StreamWriter& stream, const Flat& flat) {
  stream.add(FlatHead{flat.entity_count, count_of(flat.blocks), count_of(flat.links),
                      count_of(flat.events), flat.names.size()});
  for (const FlatBlock& block : flat.blocks) {
    stream.add(BlockHead{count_of(block.entities), count_of(block.columns)});
    stream.add_all(block.entities);
    for (const FlatColumn& column : block.columns)
      add_column(stream, column, block.entities.size());
  }
  stream.add_all(flat.links);
  for (const FlatEvent& event : flat.events) {
    stream.add(event.source);
    add_column(stream, event.value, 1);
  }
  stream.add_all(std::span(flat.names));
}

void BufferWriter::add_column(StreamWriter& stream, const FlatColumn& column, std::size_t rows) {
  const std::size_t size = column.type->size;
  const std::uint32_t type = values_.reference(*column.type);
  StreamWriter encoded;
  values_.add_values(encoded, *column.type, column.values, column.period);
  std::uint32_t period = column.period;
  if (rows * size >= shortest_repeated_column && column.entity_patches.empty() &&
      column.parameter_patches.empty()) {
    period = shortest_period(encoded.bytes().data(), size, period);
  }
  stream.add(ColumnHead{type, period, count_of(column.parameter_patches)});
  stream.add_all(encoded.bytes().first(period * size));
  for (const ParameterPatch& patch : column.parameter_patches) {
    stream.add(
        PatchRecord{patch.offset, patch.parameter, patch.from, values_.reference(*patch.part)});
  }
}

void BufferWriter::add_commands(StreamWriter& stream, const BufferData& data) {
  if (const Problem problem = check_sets_in_unions(data))
    refuse(ErrorCode::invalid_argument, *problem);
  stream.add<std::uint64_t>(std::count_if(data.commands.begin(), data.commands.end(), is_stored));
  for (std::size_t index = 0; index < data.commands.size(); ++index) {
    if (!is_stored(data.commands[index])) continue;
    within([&] { return describe_command(data, index); },
           [&] {
             stream.add(record_of(data, data.commands[index]));
             add_operand(stream, data, index);
           });
  }
}

CommandRecord BufferWriter::record_of(const BufferData& data, const PackedCommand& command) {
  CommandRecord record{static_cast<std::uint16_t>(command.operation), command.offset,
                       command.number};
  if (command.type != nullptr) record.type = values_.reference(*command.type);
  switch (command.operation) {
    case Operation::bind:
    case Operation::set_parent: record.number = entity_number(command.entity); break;
    case Operation::set:
      record.number = 0;
      record.extra = values_.reference(*command.part());
      break;
    case Operation::patch_parameter: record.extra = command.from; break;
    case Operation::extension: record.extra = values_.text(command.extension_name().view()); break;
    case Operation::call:
      record.number = add(data_of(data.calls[command.number].callee));
      record.extra = entity_number(command.entity);
      record.offset = data.calls[command.number].seed ? 1 : 0;
      break;
    default: break;
  }
  return record;
}

void BufferWriter::add_operand(StreamWriter& stream, const BufferData& data, std::size_t index) {
  const PackedCommand& command = data.commands[index];
  if (command.operation == Operation::name) stream.add_all(std::span(command.data, command.number));
  if (command.operation == Operation::call) {
    const Call& call = data.calls[command.number];
    stream.add(call.first);
    if (call.seed) stream.add(*call.seed);
  }
  if (!has_value(command)) return;

  // What was recorded under a parameter's patch never shows, and need not be a valid value.
  scratch_.assign(command.data, command.data + value_size(command));
  for (const PackedCommand& patch : std::span(data.commands).subspan(index + 1)) {
    if (!is_patch(patch)) break;
    if (patch.operation == Operation::patch_entity) {
      // A stamp differs from run to run, and means nothing outside its process.
      std::byte* const handle = scratch_.data() + patch.offset;
      store(handle, relative_entity(load<Entity>(handle).index));
      continue;
    }
    if (formula_of(data, patch.number) != nullptr) continue;
    copy_bytes(scratch_.data() + patch.offset,
               data.parameters[patch.number].default_value.data() + patch.from, patch.type->size);
  }
  values_.add_values(stream, *value_type(command), scratch_.data(), 1);
  if (command.operation != Operation::set) return;
  if (const Problem problem = check_ranges_around(*command.type, nullptr, command.offset,
                                                  *command.part(), scratch_.data())) {
    refuse(ErrorCode::invalid_argument, command.type->name + *problem);
  }
}

}  // namespace prefab::detail
