// Reads any sealed buffer as the commands that would record it again.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// A command, flat or not, with the entity that it is for and the parameters that fill its value.
struct PatchedCommand {
  const Type& value_type() const {
    return command.operation == Operation::set ? *command.part : *command.type;
  }

  Command command;
  Entity entity;
  std::vector<ParameterPatch> patches;
  const Buffer* callee = nullptr;  ///< Also for an `argument`.
  std::optional<std::uint64_t> seed;
};

using CommandVisitor = std::function<void(const PatchedCommand&)>;

/// Visits all but `bind` and the patches.
void visit_commands(const Buffer& buffer, const CommandVisitor& visit);

}  // namespace prefab::detail
