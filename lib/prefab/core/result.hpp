#pragma once

#include <optional>
#include <utility>
#include <variant>

#include <prefab/core/error.hpp>

namespace prefab {

/// A value, or the error that stands in its place. Reading the value of a failed result throws
/// `Exception`, so an error can be handled or not, but never missed.
template <class T = void>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }

  T& value() & { return *checked(*this); }
  const T& value() const& { return *checked(*this); }
  T value() && { return std::move(*checked(*this)); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

  const Error& error() const {
    const Error* error = std::get_if<1>(&state_);
    detail::expect(error != nullptr, "error() was called on a result that holds a value");
    return *error;
  }

 private:
  template <class Self>
  static auto* checked(Self& self) {
    auto* value = std::get_if<0>(&self.state_);
    if (value == nullptr) [[unlikely]] {
      detail::throw_error(self.error());
    }
    return value;
  }

  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }

  void value() const {
    if (error_) detail::throw_error(*error_);
  }

  const Error& error() const {
    detail::expect(error_.has_value(), "error() was called on a result that succeeded");
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace prefab
