#include <prefab/bundle/detail/patched_commands.hpp>

#include <prefab/command/detail/name_index.hpp>

namespace prefab::detail {
namespace {

void visit_column(Operation operation, const FlatColumn& column,
                  std::span<const std::uint32_t> entities, const CommandVisitor& visit) {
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

void visit_flat(const Flat& flat, const CommandVisitor& visit) {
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

}  // namespace

void visit_commands(const Buffer& buffer, const CommandVisitor& visit) {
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

}  // namespace prefab::detail
