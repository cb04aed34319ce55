// A sealed buffer's parameters, laid out so that the usual arguments are matched and checked in a
// few instructions each. Whatever is unusual or wrong is left to `arguments.hpp`, which explains.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <prefab/command/parameter.hpp>
#include <prefab/core/entity.hpp>

namespace prefab::detail {

struct BufferData;

/// Holds a number of any type to a range, or a bool, an enum or flags to their values.
///
/// It shifts the number to the top of a 64-bit word, where all types order alike: an i16 from -1
/// to 2 is a word from 0xFFFF'0000'0000'0000 up to, and wrapping round to, 0x0002'FFFF'FFFF'FFFF.
/// A negative float has its other bits flipped, since they count the other way.
struct Bounds {
  PREFAB_INLINE bool hold_for(const std::byte* argument) const {
    const std::uint64_t word = load<std::uint64_t>(argument + word_offset) << shift;
    const auto sign = static_cast<std::uint64_t>(static_cast<std::int64_t>(word) >> 63);
    return (word ^ (sign & flipped)) - lowest <= width;
  }

  std::uint32_t word_offset;
  std::uint32_t shift;
  std::uint64_t flipped;
  std::uint64_t lowest;
  std::uint64_t width;
};

inline constexpr auto is_not_relative = [](Entity entity) { return !is_relative(entity); };

class ParameterTable {
 public:
  /// A buffer with more than this, or with larger arguments, has an empty table.
  static constexpr std::size_t most_parameters = 64;
  static constexpr std::size_t largest_row = 1024;

  struct Entry {
    const void* name = nullptr;  ///< The bits of its `Text`.
    const Type* type = nullptr;
    std::uint64_t bit = 0;
    std::uint32_t index = 0;
    std::uint32_t size = 0;
    std::uint32_t row_offset = 0;
    bool is_checked = false;  ///< Any of the next three applies.
    /// Unless they all hold, and `are_all_bounds`, the value takes the general check.
    bool are_all_bounds = true;
    std::vector<Bounds> bounds;
    std::vector<std::uint32_t> entity_offsets;
  };

  ParameterTable() = default;
  explicit ParameterTable(const BufferData& data);

  const Entry& operator[](std::size_t parameter) const { return entries_[parameter]; }
  /// The size of one value for every parameter, each at its `row_offset`.
  std::size_t row_size() const { return row_size_; }

  /// Calls `take(entry, value)` for each argument, and gives the bits of their parameters. Gives up
  /// at one that is unknown, given twice, a span or invalid, or holds an entity that `accepts` does
  /// not. `data` is the table's own buffer.
  template <class Accepts, class Take>
  PREFAB_INLINE std::optional<std::uint64_t> match(const BufferData& data,
                                                   const Arguments& arguments,
                                                   const Accepts& accepts, const Take& take) const {
    std::uint64_t given = 0;
    const Entry* entry = entries_.data();
    const Entry* const end = entry + entries_.size();
    for (const Argument& argument : arguments) {
      const ParameterId parameter = argument.parameter();
      const auto* const name = std::bit_cast<const void*>(parameter.name);
      // Most arguments come in the order of their parameters.
      if (entry == end || entry->name != name) [[unlikely]] {
        for (entry = entries_.data(); entry != end && entry->name != name;) ++entry;
        if (entry == end) return std::nullopt;
      }
      if (entry->type != parameter.type || (given & entry->bit) != 0 || !argument.is_shared())
          [[unlikely]] {
        return std::nullopt;
      }
      const std::byte* const value = argument.values();
      if (entry->is_checked && !passes(data, *entry, value, accepts)) [[unlikely]] {
        return std::nullopt;
      }
      given |= entry->bit;
      take(*entry++, value);
    }
    return given;
  }

 private:
  template <class Accepts>
  PREFAB_INLINE static bool passes(const BufferData& data, const Entry& entry,
                                   const std::byte* value, const Accepts& accepts) {
    for (const std::uint32_t offset : entry.entity_offsets) {
      if (!accepts(load<Entity>(value + offset))) return false;
    }
    for (const Bounds& bounds : entry.bounds) {
      if (!bounds.hold_for(value)) return passes_general_check(data, entry.index, value);
    }
    return entry.are_all_bounds || passes_general_check(data, entry.index, value);
  }
  static bool passes_general_check(const BufferData& data, std::uint32_t index,
                                   const std::byte* value);

  std::vector<Entry> entries_;
  std::size_t row_size_ = 0;
};

}  // namespace prefab::detail
