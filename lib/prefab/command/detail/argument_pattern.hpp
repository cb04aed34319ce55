// A line of a game passes the same parameters in the same order each time that it runs. Once a
// `ParameterTable` has accepted such a list of arguments, its pattern tells the next by a few
// comparisons, and knows where each value lies in it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <prefab/command/detail/parameter_table.hpp>

namespace prefab::detail {

class ArgumentPattern {
 public:
  /// No list fits this one.
  ArgumentPattern() = default;
  /// The table has packed the arguments, and they `can_be_learnt`. If they have more than a few
  /// bounds, no list fits this one either.
  ArgumentPattern(const ParameterTable& table, const Arguments& arguments);

  /// Whether there are at most eight, and each is a copy of one value.
  static bool can_be_learnt(const Arguments& arguments) {
    return (arguments.sizes_.value & 0x8080'8080'8080'8080) == 0;
  }

  /// What `ParameterTable::pack` says of each list that fits.
  std::uint64_t given() const { return given_; }

  /// Whether it has the same parameters, and values that are within their bounds.
  PREFAB_INLINE bool fits(const Arguments& arguments) const {
    return arguments.sizes_.value == sizes_ && fits(arguments, [](const Argument&, std::size_t) {});
  }

  /// The same, and it copies them to their places in a row of the table.
  PREFAB_INLINE bool pack(const Arguments& arguments, std::byte* row) const {
    const auto copy = [&](const Argument& argument, std::size_t index) PREFAB_INLINE_LAMBDA {
      std::byte* const value = row + row_offsets_[index];
      std::memcpy(value, &argument.words_[0], 8);
      std::memcpy(value + 8, &argument.words_[1], 8);
    };
    return arguments.sizes_.value == sizes_to_pack_ && fits(arguments, copy);
  }

  /// The values of a list that fits need no packing. They can be read from here, where what would
  /// be at `row_offset` in a row is at `offset_in_list(row_offset)`.
  PREFAB_INLINE static const std::byte* bytes_in(const Arguments& arguments) {
    return arguments.few_.data();
  }
  std::uint32_t offset_in_list(std::uint32_t row_offset) const;

 private:
  /// Gathers the bits in which parameters differ, in one register where the target can.
  class Difference {
   public:
#if defined(__GNUC__) && __SIZEOF_POINTER__ == 8
    PREFAB_INLINE void add(const ParameterId& left, const ParameterId& right) {
      bits_ |= load<Words>(bytes_of(left)) ^ load<Words>(bytes_of(right));
    }
    PREFAB_INLINE bool is_none() const { return (bits_[0] | bits_[1]) == 0; }

   private:
    using Words [[gnu::vector_size(sizeof(ParameterId))]] = std::uint64_t;
    Words bits_{};
#else
    void add(const ParameterId& left, const ParameterId& right) {
      is_none_ &= left.name.begin() == right.name.begin() && left.type == right.type;
    }
    bool is_none() const { return is_none_; }

   private:
    bool is_none_ = true;
#endif
  };

  /// Their sizes are right. Calls `visit(argument, index)` for each.
  template <class Visit>
  PREFAB_INLINE bool fits(const Arguments& arguments, const Visit& visit) const {
    const Argument* const all = objects_at<Argument>(bytes_in(arguments));
    const std::size_t count = count_;
    Difference difference;
    PREFAB_UNROLL
    for (std::size_t index = 0; index < Arguments::few_count; ++index) {
      if (index == count) break;
      difference.add(all[index].parameter_, parameters_[index]);
      visit(all[index], index);
    }
    if (!difference.is_none()) return false;
    PREFAB_UNROLL
    for (std::size_t index = 0; index < most_bounds; ++index) {
      if (index == bounds_count_) break;
      if (!bounds_[index].hold_for(bytes_in(arguments))) return false;
    }
    return true;
  }

  static constexpr std::size_t most_bounds = 8;
  static constexpr std::uint64_t sizes_of_no_list = 0xFE;

  std::uint64_t sizes_ = sizes_of_no_list;          ///< As in `Arguments`.
  std::uint64_t sizes_to_pack_ = sizes_of_no_list;  ///< The same, if no value is over two words.
  std::uint64_t given_ = 0;
  std::size_t count_ = 0;
  std::size_t bounds_count_ = 0;
  std::array<ParameterId, Arguments::few_count> parameters_{};
  std::array<std::uint32_t, Arguments::few_count> row_offsets_{};
  std::array<Bounds, most_bounds> bounds_{};
};

}  // namespace prefab::detail
