// A sealed buffer's parameters, laid out so that the usual arguments are matched and checked in a
// few instructions each. Whatever is unusual or wrong is left to `arguments.hpp`, which explains.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <prefab/command/parameter.hpp>
#include <prefab/core/entity.hpp>

namespace prefab::detail {

struct BufferData;

/// Holds a number of any type to a range, or a bool, an enum or flags to their values.
///
/// Its bits lie under `mask` in a word, and count up from `lowest`, wrapping round: an i16 from -1
/// to 2 is 0xFFFF and the three that follow. Negative floats count the other way, so a range of
/// floats with both signs takes two of these.
struct Bounds {
  PREFAB_INLINE bool hold_for(const std::byte* row) const {
    return ((load<std::uint64_t>(row + word_offset) - lowest) & mask) <= width;
  }

  std::uint64_t bit;  ///< That of its parameter.
  std::uint32_t word_offset;
  std::uint64_t mask;
  std::uint64_t lowest;
  std::uint64_t width;
};

class ParameterTable {
 public:
  /// A buffer with more than this, or with larger arguments, has an empty table.
  static constexpr std::size_t most_parameters = 62;
  static constexpr std::size_t largest_row = 1024;
  /// Every argument has at least this many bytes of a row, so the usual ones are copied alike.
  static constexpr std::size_t least_room = 16;
  /// Beside a bit for each parameter, these say what a row holds.
  static constexpr std::uint64_t seed_bit = std::uint64_t{1} << most_parameters;
  static constexpr std::uint64_t results_bit = seed_bit << 1U;

  struct Entry {
    const void* name = nullptr;  ///< The bits of its `Text`.
    const Type* type = nullptr;
    /// That of an `Argument` with one value; or none, if its bounds do not cover all its checks.
    std::size_t form = 0;
    std::uint64_t bit = 0;
    std::uint32_t row_offset = 0;
    std::uint32_t size = 0;
    std::uint32_t index = 0;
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
  /// Null if there is none.
  const Entry* find(ParameterId parameter) const;
  std::span<const Bounds> bounds() const { return bounds_; }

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

  /// The bits of the parameters that hold entities.
  std::uint64_t entity_bits() const { return entity_bits_; }

  /// Copies each argument to its place in `row`, and sets its parameter's bit in `given`. Gives up
  /// unless each is known, given once, one value, within its bounds and free of relative handles.
  PREFAB_INLINE bool pack(const Arguments& arguments, std::byte* row, std::uint64_t& given) const {
    given = always_given_;
    const Entry* entry = first_;
    const Argument* argument = arguments.begin();
    for (const Argument* const end = argument + arguments.size(); argument != end;
         ++argument, ++entry) {
      const auto* const name =
          std::bit_cast<WidePointer<const void>>(argument->parameter_.name).pointer;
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
      if (entry->size <= least_room) [[likely]] {
        std::memcpy(value, &argument->words_[0], 8);
        std::memcpy(value + 8, &argument->words_[1], 8);
      } else {
        copy_fresh_bytes(value, argument->values(), entry->size);
      }
    }
    for (const Bounds& bounds : bounds_) {
      if ((given & bounds.bit) != 0 && !bounds.hold_for(row)) [[unlikely]] {
        return false;
      }
    }
    return true;
  }

 private:
  class BoundsFinder;

  /// What follows the last parameter. Its name is that of no argument, and it has no bit.
  static const Entry& end_entry();

  std::vector<Entry> entries_;
  const Entry* first_ = &end_entry();
  std::vector<Bounds> bounds_;
  std::uint64_t entity_bits_ = 0;
  std::size_t row_size_ = 0;
  std::size_t results_offset_ = 0;
  std::uint64_t always_given_ = 0;
};

}  // namespace prefab::detail
