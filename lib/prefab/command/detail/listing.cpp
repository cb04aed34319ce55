// Prints a buffer's commands.
#include <fmt/format.h>

#include <array>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {
namespace detail {
namespace {

constexpr std::array operation_names{
    "reserve", "bind",        "name",       "add",          "set",
    "remove",  "destroy",     "set_parent", "patch_entity", "patch_parameter",
    "raise",   "extension",   "argument",   "call",         "append",
    "link",    "patch_table", "raise_all"};

const char* name_of(Operation operation) {
  return operation_names.at(static_cast<std::size_t>(operation));
}

std::string place_in(const Type& type, const std::byte* value, std::uint32_t offset,
                     const Type* part) {
  std::vector<Step> trail;
  if (part != nullptr && find_part(type, value, offset, *part, &trail))
    return trail_to_string(trail);
  return fmt::format("+{}", offset);
}

std::string source_of(const BufferData& data, std::uint32_t index, std::uint32_t from,
                      const Type* part) {
  if (const Formula* formula = formula_of(data, index)) {
    return fmt::format("formula {}{}", index, place_in(*formula->type, nullptr, from, part));
  }
  const ParameterInfo& parameter = data.parameters[index];
  return fmt::format("${}{}", parameter.name.view(),
                     place_in(*parameter.type, nullptr, from, part));
}

/// What a command acts on, without its value.
std::string subject_of(const BufferData& data, const PackedCommand& command) {
  switch (command.operation) {
    case Operation::bind:
    case Operation::set_parent: return " " + entity_to_string(command.entity);
    case Operation::name: return " " + quote({objects_at<char>(command.data), command.number});
    case Operation::add:
    case Operation::remove:
    case Operation::raise: return " " + command.type->name;
    case Operation::set:
      return " " + command.type->name +
             place_in(*command.type, nullptr, command.offset, command.part());
    case Operation::destroy: return "";
    case Operation::patch_entity: return fmt::format(" +{}", command.offset);
    case Operation::patch_parameter:
      return fmt::format(" +{} = {}", command.offset,
                         source_of(data, command.number, command.from, command.type));
    case Operation::extension: return " " + quote(command.extension_name().view());
    case Operation::call: {
      const Call& call = data.calls[command.number];
      return fmt::format(" {} entities from @{} under {}{}", call.callee.entity_count(), call.first,
                         entity_to_string(command.entity),
                         call.seed ? fmt::format(" with the seed {}", *call.seed) : "");
    }
    default: return fmt::format(" {}", command.number);
  }
}

class Listing {
 public:
  std::string take() { return std::move(out_); }

  void add_buffer(const BufferData& data) {
    for (const ParameterInfo& parameter : data.parameters) {
      out_ += fmt::format("parameter {}: {} = {}\n", parameter.name.view(), parameter.type->name,
                          value_to_string(*parameter.type, parameter.default_value.data()));
    }
    for (std::size_t source = data.parameters.size(); source < source_count(data); ++source) {
      const Formula& formula = *formula_of(data, source);
      out_ += fmt::format("formula {}: {} = {}\n", source, formula.type->name,
                          quote(formula.text.view()));
    }
    std::size_t block = 0;
    for (const PackedCommand& command : data.commands) {
      out_ += name_of(command.operation) + subject_of(data, command);
      if (has_value(command) && value_type(command) != nullptr) {
        out_ += " " + value_to_string(*value_type(command), command.data);
      }
      out_ += command.borrowed ? " (borrowed)\n" : "\n";
      if (command.operation == Operation::append) add_block(data.flat->blocks[block++]);
      if (command.operation == Operation::link) add_links(*data.flat);
      if (command.operation == Operation::patch_table) add_patch_table(data);
      if (command.operation == Operation::raise_all) add_events(*data.flat);
    }
  }

 private:
  void add_block(const FlatBlock& block) {
    for (std::size_t row = 0; row < block.entities.size(); ++row) {
      for (const FlatColumn& column : block.columns) {
        add_value(block.entities[row], *column.type, column.at(row));
      }
      if (block.columns.empty()) out_ += fmt::format("  @{}\n", block.entities[row]);
    }
  }

  void add_links(const Flat& flat) {
    for (const auto [child, parent] : flat.links)
      out_ += fmt::format("  @{} under @{}\n", child, parent);
  }

  void add_patch_table(const BufferData& data) {
    for (const FlatBlock& block : data.flat->blocks) {
      for (const FlatColumn& column : block.columns) add_patches(data, column, block.entities);
    }
    for (const FlatEvent& event : data.flat->events)
      add_patches(data, event.value, {&event.source, 1});
  }

  void add_patches(const BufferData& data, const FlatColumn& column,
                   std::span<const std::uint32_t> entities) {
    const auto add = [&](std::uint32_t offset, const Type* part, const std::string& value) {
      const Type& type = *column.type;
      const std::uint32_t within = offset % type.size;
      out_ += fmt::format("  {} {}{} = {}\n", owner_name(entities[offset / type.size]), type.name,
                          place_in(type, column.values + offset - within, within, part), value);
    };
    for (const std::uint32_t offset : column.entity_patches) {
      add(offset, data.registry->find("entity").value(),
          entity_to_string(load<Entity>(column.values + offset)));
    }
    for (const ParameterPatch& patch : column.parameter_patches) {
      add(patch.offset, patch.part, source_of(data, patch.parameter, patch.from, patch.part));
    }
  }

  void add_events(const Flat& flat) {
    for (const FlatEvent& event : flat.events)
      add_value(event.source, *event.value.type, event.value.values);
  }

  void add_value(std::uint32_t entity, const Type& type, const std::byte* value) {
    out_ +=
        fmt::format("  {} {} {}\n", owner_name(entity), type.name, value_to_string(type, value));
  }

  static std::string owner_name(std::uint32_t entity) {
    return entity_to_string(entity == no_entity ? Entity{} : relative_entity(entity));
  }

  std::string out_;
};

}  // namespace

std::string describe_command(const BufferData& data, std::size_t index) {
  const PackedCommand& command = data.commands[index];
  return fmt::format("command {} ({}{})", index, name_of(command.operation),
                     subject_of(data, command));
}

}  // namespace detail

std::string Buffer::to_string() const {
  detail::Listing listing;
  listing.add_buffer(*data_);
  return listing.take();
}

}  // namespace prefab
