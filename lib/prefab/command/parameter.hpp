// Parameters are the values that a buffer leaves open, and arguments fill them at each replay.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/reset_on_move.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

namespace detail {
class ArgumentPattern;
class ParameterTable;

/// `T{}`, for the members that stand beside `Arguments` in an option struct. If any of those had a
/// constant, g++ would first fill the whole struct with zeros, which takes as long as a spawn.
template <class T>
PREFAB_INLINE T left_out() {
  return {};
}
}  // namespace detail

/// A parameter is known by its name and type alone, so one that was looked up stays good through
/// reloads, and serves every prefab that has such a parameter.
struct ParameterId {
  Text name;
  const Type* type = nullptr;
};

/// A parameter as its buffer declares it.
struct ParameterInfo : ParameterId {
  Range range;
  std::vector<std::byte> default_value;
};

/// A value for one parameter. A single value of up to 32 bytes is copied. A larger one, and a span
/// of values, is borrowed until the call that takes the argument returns.
class Argument {
 public:
  static constexpr std::size_t copied_size = 32;

  /// One value of the parameter's type, for every instance.
  static Argument one(ParameterId parameter, const std::byte* value) {
    const std::size_t size = parameter.type->size;
    if (size > copied_size) return {parameter, value, shared};
    Argument argument(parameter, size == 0 ? 1 : size);
    argument.words_[words_for(size) - 1] = 0;
    std::memcpy(argument.words_, value, size);
    return argument;
  }
  /// One value for each of the `count` instances of a `spawn_many`.
  static Argument each(ParameterId parameter, const std::byte* values, std::size_t count) {
    return {parameter, values, count};
  }

  ParameterId parameter() const { return parameter_; }
  /// Whether all instances get the same value.
  bool is_shared() const { return form_ >= shared; }
  std::size_t count() const { return is_shared() ? 1 : form_; }
  const std::byte* values() const { return form_ > shared ? detail::bytes_of(words_) : borrowed_; }

 private:
  template <class T>
  friend struct Parameter;
  friend class Arguments;
  friend class detail::ArgumentPattern;
  friend class detail::ParameterTable;
  static constexpr std::size_t shared = ~std::size_t{0} - copied_size;

  Argument(ParameterId parameter, const std::byte* values, std::size_t count)
      : parameter_(parameter), form_(count), borrowed_(values) {}
  /// The caller fills the words.
  PREFAB_INLINE Argument(ParameterId parameter, std::size_t size)
      : parameter_(parameter), form_(shared + size) {}

  static constexpr std::size_t words_for(std::size_t size) {
    return size <= 8 ? 1 : (size + 7) / 8;
  }

  // A value is read in pieces no larger than its members, and kept as whole words. That lets the
  // compiler build it in registers, and spares all later copies a stall: see `copy_fresh_bytes`.
  template <class T>
  PREFAB_INLINE static Argument copy_of(ParameterId parameter, const T& value) {
    using Piece =
        std::conditional_t<alignof(T) >= 8, std::uint64_t,
                           std::conditional_t<alignof(T) == 4, std::uint32_t, std::uint8_t>>;
    Argument argument(parameter, sizeof(T));
    PREFAB_UNROLL
    for (std::size_t start = 0; start < sizeof(T); start += 8) {
      std::uint64_t word = 0;
      PREFAB_UNROLL
      for (std::size_t at = 0; at < 8; at += sizeof(Piece)) {
        if (start + at >= sizeof(T)) break;
        word |= std::uint64_t{detail::load<Piece>(detail::bytes_of(value) + start + at)} << at * 8;
      }
      argument.words_[start / 8] = word;
    }
    return argument;
  }

  ParameterId parameter_;
  /// How many values a span has; or `shared`, plus the size of a value that was copied.
  std::size_t form_;
  union {
    const std::byte* borrowed_;
    std::uint64_t words_[copied_size / 8];
  };
};

/// A list of arguments: `{damage(7), owner(base)}`. Up to eight need no allocation.
class Arguments {
 public:
  Arguments() {}  // NOLINT(modernize-use-equals-default): `= default` would zero `few_`.
  PREFAB_INLINE Arguments(std::initializer_list<Argument> arguments) {
    if (arguments.size() > few_count) {
      many_.assign(arguments);
      sizes_.value = ~std::uint64_t{0};
    } else {
      PREFAB_UNROLL
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        place(index, arguments.begin()[index]);
      }
    }
    size_.value = arguments.size();
  }

  void push_back(const Argument& argument) {
    if (size_.value < few_count) {
      place(size_.value, argument);
    } else {
      if (size_.value == few_count) many_.assign(begin(), end());
      many_.push_back(argument);
      sizes_.value = ~std::uint64_t{0};
    }
    ++size_.value;
  }

  std::size_t size() const { return size_.value; }
  bool empty() const { return size_.value == 0; }
  const Argument* begin() const {
    return size_.value <= few_count ? detail::objects_at<Argument>(few_.data()) : many_.data();
  }
  const Argument* end() const { return begin() + size_.value; }

 private:
  friend class detail::ArgumentPattern;

  static constexpr std::size_t few_count = 8;

  /// Word by word, so that the compiler can build an argument here rather than copy it.
  PREFAB_INLINE void place(std::size_t index, const Argument& from) {
    std::byte* const room = few_.data() + index * sizeof(Argument);
    if (from.form_ <= Argument::shared) {
      new (room) Argument(from.parameter_, from.borrowed_, from.form_);
      sizes_.value |= std::uint64_t{0xFF} << index * 8;
      return;
    }
    const std::size_t size = from.form_ - Argument::shared;
    Argument& to = *new (room) Argument(from.parameter_, size);
    to.words_[0] = from.words_[0];
    if (size > 8) to.words_[1] = from.words_[1];
    if (size > 16) to.words_[2] = from.words_[2];
    if (size > 24) to.words_[3] = from.words_[3];
    sizes_.value |= std::uint64_t{size} << index * 8;
  }

  detail::ResetOnMove<std::size_t> size_;
  /// A byte for each: the size of its value if that was copied, or else 0xFF. With more than a few,
  /// all are 0xFF.
  detail::ResetOnMove<std::uint64_t> sizes_;
  std::vector<Argument> many_;
  /// A value is read two words at a time, which may reach past the last.
  alignas(Argument) std::array<std::byte, few_count * sizeof(Argument) + 16> few_;
};

/// Passes a parameter of the calling buffer, or a part of one, on to a parameter of a sub-buffer.
/// The rest of `to` comes from the call's argument for it, or else from its default.
struct Forward {
  ParameterId to{};
  ParameterId from{};
  const Type* part = nullptr;  ///< What is copied; with none, all of `from`.
  std::uint32_t to_offset = 0;
  std::uint32_t from_offset = 0;
};

/// A parameter whose type is known to be `T`. Call it to make an argument.
template <class T>
struct Parameter : ParameterId {
  PREFAB_INLINE Argument operator()(const T& value) const {
    if constexpr (sizeof(T) <= Argument::copied_size) {
      return Argument::copy_of(*this, value);
    } else {
      return {*this, detail::bytes_of(value), Argument::shared};
    }
  }
  /// A large value is borrowed, so it cannot be a temporary.
  Argument operator()(const T&&) const
    requires(sizeof(T) > Argument::copied_size)
  = delete;
  /// An integer takes no fraction, which would be cut off without a word.
  template <std::floating_point Fraction>
  Argument operator()(Fraction) const
    requires std::is_integral_v<T>
  = delete;
  Argument operator()(std::span<const T> values) const {
    return Argument::each(*this, std::as_bytes(values).data(), values.size());
  }

  Forward from(const Parameter& callers) const { return {*this, callers}; }
};

}  // namespace prefab
