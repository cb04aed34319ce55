#pragma once

#include <functional>
#include <type_traits>

namespace prefab::detail {

/// The one way in which a function or an object can be called, if there is just one.
template <class Callable, class = void>
struct Signature {
  static constexpr bool is_known = false;
};

template <class Returned, class... Parameters, bool IsNoexcept>
struct Signature<Returned (*)(Parameters...) noexcept(IsNoexcept)> {
  static constexpr bool is_known = true;
  static constexpr bool is_const = true;
  using Function = Returned(Parameters...);
};

template <class Returned, class Object, class... Parameters, bool IsNoexcept>
struct Signature<Returned (Object::*)(Parameters...) const noexcept(IsNoexcept)>
    : Signature<Returned (*)(Parameters...)> {};

template <class Returned, class Object, class... Parameters, bool IsNoexcept>
struct Signature<Returned (Object::*)(Parameters...) noexcept(IsNoexcept)>
    : Signature<Returned (*)(Parameters...)> {
  static constexpr bool is_const = false;
};

template <class Object>
struct Signature<Object, std::void_t<decltype(&Object::operator())>>
    : Signature<decltype(&Object::operator())> {};

template <class Object>
struct Signature<std::reference_wrapper<Object>> : Signature<std::decay_t<Object>> {};

}  // namespace prefab::detail
