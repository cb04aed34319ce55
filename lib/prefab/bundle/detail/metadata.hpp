// A bundle's tables, as they lie in the file. Nothing here has been checked against anything else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <prefab/bundle/detail/budget.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::detail {

struct FieldRecord {
  std::string name;
  std::string type;  ///< An expression; empty for a union's case that has no fields.
  std::uint32_t offset = 0;
  Range range;
};

struct TypeRecord {
  std::string name;
  Kind kind = Kind::structure;
  Role role = Role::value;
  Storage storage = Storage::archetype;
  std::uint32_t size = 0;
  std::string integer;  ///< What stores an enum or flags.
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

enum class BufferForm : std::uint8_t { commands, flat };

struct BufferRecord {
  BufferForm form = BufferForm::commands;
  std::vector<ParameterRecord> parameters;
  std::vector<ConstraintRecord> constraints;
  bool operator==(const BufferRecord&) const = default;
};

struct PrefabRecord {
  std::string name;
  std::uint32_t buffer = 0;
};

struct Metadata {
  std::vector<TypeRecord> types;        ///< Sorted by name.
  std::vector<std::string> references;  ///< Type expressions.
  std::vector<std::string> texts;
  std::vector<ListRecord> lists;      ///< Each after those that it holds.
  std::vector<BufferRecord> buffers;  ///< Each after those that it calls.
  std::vector<PrefabRecord> prefabs;  ///< Sorted by name.
};

std::string write_metadata(const Metadata& metadata);

/// All text in the result is UTF-8, each enum is in range, and no bound is NaN.
Metadata read_metadata(std::span<const std::byte> bytes, Budget& budget);

}  // namespace prefab::detail
