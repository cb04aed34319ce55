#include <prefab/command/detail/buffer_data.hpp>

#include <algorithm>

#include <prefab/command/detail/lazy_forms.hpp>
#include <prefab/schema/detail/pool.hpp>

namespace prefab::detail {
namespace {

void add_wide_commands(BufferData& data) {
  const Flat& flat = *data.flat;
  const auto push = [&](Operation operation, std::size_t number) {
    if (number != 0)
      data.commands.emplace_back(operation).number = static_cast<std::uint32_t>(number);
  };
  std::size_t patches = 0;
  const auto count = [&](const FlatColumn& column, std::size_t rows) {
    patches += column.entity_patches.size() + column.parameter_patches.size();
    data.expanded_size += rows * (command_weight + column.type->size);
  };
  data.commands.reserve(flat.blocks.size() + 4);
  push(Operation::reserve, flat.entity_count);
  for (const FlatBlock& block : flat.blocks) {
    push(Operation::append, block.entities.size());
    for (const FlatColumn& column : block.columns) count(column, block.entities.size());
  }
  for (const FlatEvent& event : flat.events) count(event.value, 1);
  push(Operation::link, flat.links.size());
  push(Operation::patch_table, patches);
  push(Operation::raise_all, flat.events.size());
}

void add_own_weight(BufferData& data) {
  std::uint64_t own_entities = data.entity_count;
  for (const Call& call : data.calls) own_entities -= call.callee.entity_count();
  // A call copies the default of each parameter that it leaves out.
  for (const ParameterInfo& parameter : data.parameters) data.expanded_size += parameter.type->size;
  for (const Formula& formula : data.formulas) data.expanded_size += weight_of(formula);
  data.expanded_size += own_entities * entity_weight + data.commands.size() * command_weight;
  for (const PackedCommand& command : data.commands) {
    if (has_value(command)) data.expanded_size += value_size(command);
    if (command.operation == Operation::name) data.expanded_size += command.number;
    if (command.operation == Operation::patch_parameter) data.expanded_size += command.type->size;
  }
  for (const OldNames::OfEntity& old : data.old_names.of_entities)
    data.expanded_size += sizeof old + old.name.size();
  if (data.flat) data.expanded_size += data.flat->names.size();
}

Result<> require_none(const BufferData& data, std::optional<std::size_t> command,
                      const char* does) {
  if (!command) return {};
  return Error{ErrorCode::invalid_command, describe_command(data, *command) + does};
}

}  // namespace

Buffer make_buffer(BufferData&& data) {
  complete_commands(data);
  return seal_buffer(std::move(data));
}

void complete_commands(BufferData& data) {
  if (data.flat) add_wide_commands(data);
  add_own_weight(data);
}

Buffer seal_buffer(BufferData&& data) {
  for (const Call& call : data.calls) add_streamed_data(data.streamed, data_of(call.callee));
  data.seed_count = seeds_taken(data.formulas);
  for (const Call& call : data.calls)
    data.seed_count += call.seed ? 0 : data_of(call.callee).seed_count;
  data.parameter_table = ParameterTable(data);
  data.formula_program = FormulaProgram(data);
  const auto share = pool_of(*data.registry).share_buffer;
  return Buffer((share != nullptr ? share : share_buffer)(std::move(data)));
}

std::shared_ptr<const BufferData> share_buffer(BufferData&& data) {
  data.lazy = std::make_shared<LazyForms>();
  return std::make_shared<const BufferData>(std::move(data));
}

std::string_view present_parameter_name(const BufferData& data, std::string_view name) {
  const auto is_it = [&](const ParameterInfo& parameter) { return parameter.name == name; };
  for (const OldNames::OfParameter& old : data.old_names.of_parameters) {
    if (old.name == name)
      return std::ranges::any_of(data.parameters, is_it) ? name : std::string_view(old.present);
  }
  return name;
}

void add_streamed_data(std::vector<std::shared_ptr<const StreamedData>>& all,
                       const BufferData& data) {
  for (const std::shared_ptr<const StreamedData>& own : data.streamed) {
    if (std::find(all.begin(), all.end(), own) == all.end()) all.push_back(own);
  }
}

Result<> require_relative(const BufferData& data) {
  return require_none(data, data.first_real, " names a real entity");
}

Result<> require_self_contained(const BufferData& data) {
  return require_none(data, data.first_borrowed, " borrows a value");
}

}  // namespace prefab::detail
