// A sealed buffer's parameters, laid out so that the usual arguments are matched and checked in a
// few instructions each. Whatever is unusual or wrong is left to `arguments.hpp`, which explains.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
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
  static constexpr std::size_t most_parameters = 62;
  static constexpr std::size_t largest_row = 1024;
  /// Beside a bit for each parameter, these say what a row holds.
  static constexpr std::uint64_t seed_bit = std::uint64_t{1} << most_parameters;
  static constexpr std::uint64_t results_bit = seed_bit << 1U;

  /// What a value must pass. Each but `all` is a shortcut for the only check that there is.
  enum class Check : std::uint8_t { none, bounds, entity, all };

  struct Entry {
    const void* name = nullptr;  ///< The bits of its `Text`.
    const Type* type = nullptr;
    std::size_t form = 0;  ///< That of an `Argument` with one value.
    std::uint64_t bit = 0;
    std::uint32_t index = 0;
    std::uint32_t size = 0;
    std::uint32_t row_offset = 0;
    Check check = Check::none;
    /// A value that is within all of `bounds` is valid. One that is not may still be.
    bool are_bounds_enough = true;
    Bounds first_bounds{};
    std::vector<Bounds> bounds;
    std::vector<std::uint32_t> entity_offsets;
  };

  ParameterTable() = default;
  explicit ParameterTable(const BufferData& data);
  ParameterTable(ParameterTable&&) = default;
  ParameterTable& operator=(ParameterTable&&) = default;

  /// In an empty table, each parameter has a blank entry.
  const Entry& operator[](std::size_t parameter) const {
    return first_[row_size_ == 0 ? 0 : parameter];
  }
  /// A row has each argument at its `row_offset`; then a seed, if the buffer draws; and then the
  /// results of its formulas.
  std::size_t row_size() const { return row_size_; }
  std::size_t seed_offset() const { return results_offset_ - sizeof(std::uint64_t); }
  std::size_t results_offset() const { return results_offset_; }
  /// `results_bit` if a row has results.
  std::uint64_t always_given() const { return always_given_; }

  /// Calls `visit(entry)` for each parameter whose bit is set.
  template <class Visit>
  PREFAB_INLINE void for_each_given(std::uint64_t given, const Visit& visit) const {
    for (given &= seed_bit - 1; given != 0; given &= given - 1)
      visit(first_[std::countr_zero(given)]);
  }

  /// Copies each argument to its place in `row`, and sets its parameter's bit in `given`. Gives up
  /// at one that is unknown, given twice, a span or invalid, or holds an entity that `accepts` does
  /// not. A value that its bounds cannot vouch for is valid if `is_valid(entry, value)`.
  template <class Accepts, class IsValid>
  PREFAB_INLINE bool pack(const Arguments& arguments, const Accepts& accepts,
                          const IsValid& is_valid, std::byte* row, std::uint64_t& given) const {
    given = always_given_;
    const Entry* entry = first_;
    const Argument* argument = arguments.begin();
    for (std::size_t left = arguments.size(); left != 0; --left, ++argument, ++entry) {
      const auto* const name = std::bit_cast<const void*>(argument->parameter_.name);
      // Most arguments come in the order of their parameters.
      if (entry->name != name) [[unlikely]] {
        for (entry = first_; entry->name != name; ++entry) {
          if (entry->bit == 0) return false;
        }
      }
      if (entry->type != argument->parameter_.type || entry->form != argument->form_ ||
          (given & entry->bit) != 0) [[unlikely]] {
        return false;
      }
      given |= entry->bit;
      std::byte* const value = row + entry->row_offset;
      store(value, load<std::uint64_t>(bytes_of(argument->words_)));
      if (entry->size > 8) {
        if (entry->size <= 16) [[likely]] {
          store(value + 8, argument->words_[1]);
        } else {
          copy_fresh_bytes(value, argument->values(), entry->size);
        }
      }
      if (entry->check != Check::none && !passes(*entry, value, accepts, is_valid)) return false;
    }
    return true;
  }

 private:
  template <class Accepts, class IsValid>
  PREFAB_INLINE static bool passes(const Entry& entry, const std::byte* value,
                                   const Accepts& accepts, const IsValid& is_valid) {
    if (entry.check == Check::entity) return accepts(load<Entity>(value));
    if (entry.check == Check::bounds) {
      return entry.first_bounds.hold_for(value) || is_valid(entry, value);
    }
    for (const std::uint32_t offset : entry.entity_offsets) {
      if (!accepts(load<Entity>(value + offset))) return false;
    }
    for (const Bounds& bounds : entry.bounds) {
      if (!bounds.hold_for(value)) return is_valid(entry, value);
    }
    return entry.are_bounds_enough || is_valid(entry, value);
  }

  /// What follows the last parameter. Its name is that of no argument, and it has no bit.
  static const Entry& end_entry();

  std::vector<Entry> entries_;
  const Entry* first_ = &end_entry();
  std::size_t row_size_ = 0;
  std::size_t results_offset_ = 0;
  std::uint64_t always_given_ = 0;
};

// What `pack` may do with a value that the bounds cannot vouch for. Giving up keeps every call out
// of its loop, which then has all the registers to itself.
inline constexpr auto give_up = [](const ParameterTable::Entry&, const std::byte*) {
  return false;
};
struct CheckInFull {
  bool operator()(const ParameterTable::Entry& entry, const std::byte* value) const;
  const BufferData& data;
};

}  // namespace prefab::detail
