#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/call_runs.hpp>
#include <prefab/command/detail/flat.hpp>
#include <prefab/command/detail/formula_program.hpp>
#include <prefab/command/detail/loops.hpp>
#include <prefab/command/detail/packed_command.hpp>
#include <prefab/command/detail/parameter_table.hpp>
#include <prefab/core/detail/arena.hpp>

namespace prefab::detail {

inline constexpr std::uint32_t max_call_depth = 128;
inline constexpr std::size_t max_parameters = 4096;
inline constexpr std::size_t max_constraints = 16384;
inline constexpr std::uint32_t max_buffer_entities = 1U << 28U;
inline constexpr std::uint64_t max_expanded_size = std::uint64_t{1} << 36U;
/// What an entity and a command each count for in `BufferData::expanded_size`.
inline constexpr std::uint64_t entity_weight = 48;
inline constexpr std::uint64_t command_weight = 8;

struct Call {
  Buffer callee;
  std::uint32_t first;                  ///< The caller's number for the callee's entity 0.
  std::optional<std::uint64_t> seed{};  ///< Only where the callee draws.
  PrefabSlot* slot = nullptr;           ///< If it is a prefab, along with the version that it is.
  std::uint64_t version = 0;
};

struct ExtensionUse {
  Text name;
  const Type* type;
};

/// What `was` said. A present name always wins over one of these.
struct OldNames {
  struct OfParameter {
    std::string name;
    std::string present;
    bool operator==(const OfParameter&) const = default;
  };
  struct OfEntity {
    std::string name;
    std::uint32_t entity = 0;
    bool operator==(const OfEntity&) const = default;
  };
  bool operator==(const OldNames&) const = default;

  std::vector<std::string> of_prefab;
  std::vector<OfParameter> of_parameters;
  std::vector<OfEntity> of_entities;  ///< Flattening adds those of the sub-buffers.
};

struct LazyForms;
class StreamedData;

/// What a recorder gathers and a buffer holds.
struct BufferData {
  const Registry* registry = nullptr;
  std::vector<PackedCommand> commands;
  Loops loops;
  CallRuns call_runs;  ///< Only until it is sealed.
  Arena arena;
  std::vector<ParameterInfo> parameters;
  std::vector<Constraint> constraints;  ///< Of the parameters.
  std::vector<Formula> formulas;
  std::vector<Call> calls;
  OldNames old_names;
  std::vector<ExtensionUse> extensions;  ///< Each once, those of sub-buffers included.
  std::uint32_t entity_count = 0;
  std::uint32_t stamp = relative_generation;  ///< The generation of its relative handles.
  std::uint32_t call_depth = 0;
  /// Roughly the bytes that a replay touches, with every call expanded.
  std::uint64_t expanded_size = 0;
  std::optional<std::size_t> first_real;      ///< The first command that names a real entity.
  std::optional<std::size_t> first_borrowed;  ///< The first that borrows, or calls what does.
  /// The first that destroys or is an extension, or calls what has one: no spawn can do those.
  std::optional<std::size_t> first_effect;

  bool calls_formulas = false;  ///< Some buffer that it calls, at any depth, has formulas.

  // These are worked out when it is sealed.
  ParameterTable parameter_table;
  FormulaProgram formula_program;
  /// How many seeds an instance takes: one for its own draws, and those of its calls that give
  /// none.
  std::uint64_t seed_count = 0;

  std::optional<Flat> flat;
  std::shared_ptr<const void> storage;  ///< Keeps alive what `flat` points at in a bundle.
  /// The streamed bundles in which the texts and lists of its values lie, those of calls included.
  std::vector<std::shared_ptr<const StreamedData>> streamed;
  std::shared_ptr<LazyForms> lazy;
};

/// The name that the parameter with this name, old or not, has now; else this name.
std::string_view present_parameter_name(const BufferData& data, std::string_view name);

inline std::size_t source_count(const BufferData& data) {
  return data.parameters.size() + data.formulas.size();
}
/// Null if the source is a parameter.
inline const Formula* formula_of(const BufferData& data, std::size_t source) {
  return source < data.parameters.size() ? nullptr
                                         : &data.formulas[source - data.parameters.size()];
}

/// Whether it is a relative handle for one of this buffer's entities.
inline bool is_own(const BufferData& data, Entity entity) {
  return (entity.generation == data.stamp || entity.generation == relative_generation) &&
         entity.index < data.entity_count;
}

inline bool is_patch(const PackedCommand& command) {
  return command.operation == Operation::patch_entity ||
         command.operation == Operation::patch_parameter;
}

/// Whether it carries a value at `data`, which patches may follow.
inline bool has_value(const PackedCommand& command) {
  const Operation operation = command.operation;
  return operation == Operation::add || operation == Operation::set ||
         operation == Operation::raise || operation == Operation::extension ||
         operation == Operation::argument;
}
inline const Type* value_type(const PackedCommand& command) {
  return command.operation == Operation::set ? command.part() : command.type;
}
inline std::uint32_t value_size(const PackedCommand& command) {
  return command.operation == Operation::set ? command.number : command.type->size;
}

/// Makes a sealed buffer of data that has been checked, in the two steps that follow.
Buffer make_buffer(BufferData&& data);
/// Adds the wide commands of a flat buffer, and counts its own commands into `expanded_size`.
void complete_commands(BufferData& data);
Buffer seal_buffer(BufferData&& data);
/// The end of that: see `Pool::share_buffer`.
std::shared_ptr<const BufferData> share_buffer(BufferData&& data);

/// Adds those of the buffer that `all` lacks.
void add_streamed_data(std::vector<std::shared_ptr<const StreamedData>>& all,
                       const BufferData& data);

/// `command 3 (add Health)`, for errors.
std::string describe_command(const BufferData& data, std::size_t index);

/// Says which command keeps a buffer from being relative or self-contained, if one does.
Result<> require_relative(const BufferData& data);
Result<> require_self_contained(const BufferData& data);

}  // namespace prefab::detail
