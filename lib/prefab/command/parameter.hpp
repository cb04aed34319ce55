// Parameters are the values that a buffer leaves open, and arguments fill them at each replay.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/reset_on_move.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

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
    return sized(parameter, value, parameter.type->size);
  }
  /// One value for each of the `count` instances of a `spawn_many`.
  static Argument each(ParameterId parameter, const std::byte* values, std::size_t count) {
    return {parameter, values, count};
  }

  ParameterId parameter() const { return parameter_; }
  /// Whether all instances get the same value.
  bool is_shared() const { return count_ == shared; }
  std::size_t count() const { return is_shared() ? 1 : count_; }
  const std::byte* values() const { return values_ == nullptr ? copy_.data() : values_; }

 private:
  template <class T>
  friend struct Parameter;
  static constexpr std::size_t shared = ~std::size_t{0};

  Argument(ParameterId parameter, const std::byte* values, std::size_t count)
      : parameter_(parameter), values_(values), count_(count) {}

  static Argument sized(ParameterId parameter, const std::byte* value, std::size_t size) {
    Argument argument(parameter, size <= copied_size ? nullptr : value, shared);
    if (size <= copied_size) std::memcpy(argument.copy_.data(), value, size);
    return argument;
  }

  ParameterId parameter_;
  const std::byte* values_;
  std::size_t count_;
  alignas(8) std::array<std::byte, copied_size> copy_{};
};

/// A list of arguments: `{damage(7), owner(base)}`. Up to eight need no allocation.
class Arguments {
 public:
  Arguments() {}  // NOLINT(modernize-use-equals-default): `= default` would zero `few_`.
  Arguments(std::initializer_list<Argument> arguments) {
    for (const Argument& argument : arguments) push_back(argument);
  }

  void push_back(const Argument& argument) {
    if (size_.value < few_count) {
      detail::store(few_.data() + size_.value * sizeof(Argument), argument);
    } else {
      if (size_.value == few_count) many_.assign(begin(), end());
      many_.push_back(argument);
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
  static constexpr std::size_t few_count = 8;
  detail::ResetOnMove<std::size_t> size_;
  std::vector<Argument> many_;
  alignas(Argument) std::array<std::byte, few_count * sizeof(Argument)> few_;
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
  Argument operator()(const T& value) const {
    return Argument::sized(*this, detail::bytes_of(value), sizeof(T));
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
