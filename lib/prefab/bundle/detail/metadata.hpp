// A bundle's tables, as they lie in the file. Nothing here has been checked against anything else.
// The views point into the bytes that were read, or at the types and values that are being baked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/bundle/detail/budget.hpp>
#include <prefab/bundle/detail/layers.hpp>
#include <prefab/command/detail/arithmetic.hpp>
#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::detail {

struct FieldRecord {
  std::string_view name;
  std::string_view type;  ///< An expression; empty for a union's case that has no fields.
  std::uint32_t offset = 0;
  Range range;
};

struct TypeRecord {
  std::string_view name;
  Kind kind = Kind::structure;
  Role role = Role::value;
  Storage storage = Storage::archetype;
  std::uint32_t size = 0;
  std::string_view integer;  ///< What stores an enum or flags.
  std::vector<FieldRecord> fields;
  std::vector<Enumerator> enumerators;
};

// From here on, and in the streams, a type is an index into `Metadata::references`.

/// A shared list or a map. Its items are in the streams.
struct ListRecord {
  std::uint32_t type = 0;
  std::uint32_t count = 0;
};

struct ParameterRecord {
  std::string name;
  std::uint32_t type = 0;
  Range range;
  bool operator==(const ParameterRecord&) const = default;
};

struct ConstraintRecord {
  std::uint32_t parameter = 0;
  std::uint32_t offset = 0;
  std::uint32_t part = 0;
  Range range;
  std::string owner;
  bool operator==(const ConstraintRecord&) const = default;
};

struct SourceRecord {
  std::uint32_t source = 0;
  std::uint32_t offset = 0;
  std::uint32_t type = 0;
  bool operator==(const SourceRecord&) const = default;
};

/// The file has only the members that its operation uses.
struct StepRecord {
  FormulaOperation operation = FormulaOperation::number;
  double number = 0;
  SourceRecord part;
  std::uint64_t key = 0;
  std::uint64_t later_seed = 0;
  bool operator==(const StepRecord&) const = default;
};

/// Its choices are in the streams.
struct FormulaRecord {
  std::uint32_t type = 0;
  std::uint32_t text = 0;  ///< A handle.
  std::vector<StepRecord> steps;
  std::vector<double> weights;
  std::vector<SourceRecord> default_of;  ///< One or none.
  bool operator==(const FormulaRecord&) const = default;
};

enum class BufferForm : std::uint8_t { commands, flat };

struct BufferRecord {
  BufferForm form = BufferForm::commands;
  std::vector<ParameterRecord> parameters;
  std::vector<ConstraintRecord> constraints;
  std::vector<FormulaRecord> formulas;  ///< From format 2 on.
  OldNames old_names{};                 ///< From format 2 on.
  bool operator==(const BufferRecord&) const = default;
};

/// The bytes of a `BufferRecord` that has been checked. Most take a sixth of the room that way.
struct PackedBufferRecord {
  BufferForm form() const { return static_cast<BufferForm>(bytes.front()); }
  BufferRecord unpack(std::uint32_t version) const;

  std::span<const std::byte> bytes;
};

struct PrefabRecord {
  std::string_view name;
  std::uint32_t buffer = 0;
};

template <class RecordOfBuffer>
struct Tables {
  /// That of the header. Whatever adds to a bundle what format 1 lacks raises it.
  std::uint32_t version = 1;
  std::vector<TypeRecord> types;             ///< Sorted by name.
  std::vector<std::string_view> references;  ///< Type expressions.
  std::vector<std::string_view> texts;
  std::vector<ListRecord> lists;        ///< Each after those that it holds.
  std::vector<RecordOfBuffer> buffers;  ///< Each after those that it calls.
  std::vector<PrefabRecord> prefabs;    ///< Sorted by name.
  LayerRecord layer;                    ///< From format 2 on.
};

using Metadata = Tables<BufferRecord>;
using LoadedMetadata = Tables<PackedBufferRecord>;

/// One entry of the table of kept sources. Their bytes follow it, in the same order.
struct SourceFileRecord {
  std::string name;
  std::uint8_t is_table = 0;
  std::uint64_t size = 0;
};

std::string write_source_files(const std::vector<SourceFileRecord>& files);
std::vector<SourceFileRecord> read_source_files(std::span<const std::byte> bytes, Budget& budget);

std::string write_metadata(const Metadata& metadata);

/// All text in the result is UTF-8, each enum is in range, and no bound is NaN.
LoadedMetadata read_metadata(std::span<const std::byte> bytes, std::uint32_t version,
                             Budget& budget);

}  // namespace prefab::detail
