// The form in which a generated header describes its types: constant tables, which take a compiler
// no time, where a call for each field would take it half a minute for a large game.
//
// A game may have committed such a header, so this file is promised although it lies in `detail`:
// its path, these names, `find_type_key`, and the order and meaning of each row's members. Add
// members only at the end, with defaults. tests/compat/v2/generated_then.inc uses all of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/schema/schema.hpp>

namespace prefab::detail {

/// A field, a union's case, an enum's value or a flag.
struct MemberRow {
  const char* name;
  const char* type = "";    ///< As `FieldSpec::type`.
  std::uint64_t value = 0;  ///< An enumerator's; for a field, 1 + the index of its range, or 0.
};

struct TypeRow {
  const char* name;
  const char* cpp_name;
  TypeKey (*key)();
  std::uint32_t size;
  std::uint32_t alignment;
  Kind kind;
  Role role;
  Storage storage;
  std::uint32_t member_count;  ///< Its members follow those of the row before.
  const char* integer = "";    ///< What stores an enum or flags.
  const void* initial = nullptr;
  /// Sets what `initial` cannot hold, as `TypeBuilder::defaults` does.
  void (*fill)(const Registry&, void*) = nullptr;
};

struct OldNameRow {
  std::uint32_t type;  ///< The index of its row.
  const char* name;
  const char* member;  ///< As `OldName::member`.
};

/// `T{}`. Each file has its own, so that a reloaded library never gets an earlier one's.
template <class T>
static constexpr T initial_value{};

Schema schema_from_tables(std::span<const TypeRow> types, std::span<const MemberRow> members,
                          std::span<const Range> ranges, std::span<const OldNameRow> old_names);

}  // namespace prefab::detail
