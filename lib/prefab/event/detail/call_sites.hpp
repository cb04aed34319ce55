// With Spectre mitigations on, some processors predict only the last target of each indirect call.
// Events of two types in turn then miss every time, which costs more than all the rest of their
// delivery. So subscribers are spread over several copies of the call, picked by plain branches.
#pragma once

#include <cstddef>
#include <cstdint>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/event/subscription.hpp>

#if defined(__GNUC__) && !defined(__clang__)
#define PREFAB_OWN_COPY __attribute__((noipa))
#else
#define PREFAB_OWN_COPY PREFAB_NOINLINE
#endif

namespace prefab::detail {

inline constexpr std::uint64_t call_site_count = 16;

template <std::uint64_t Site, class Function>
PREFAB_OWN_COPY void call_at_site(const Function& function, const std::byte* payload,
                                  Delivery& delivery) {
  function(payload, delivery);
}

/// Calls `function` from the site that the low bits of `number` pick.
template <std::uint64_t Site = 0, std::uint64_t Bit = 1, class Function>
PREFAB_INLINE void call_from_own_site(std::uint64_t number, const Function& function,
                                      const std::byte* payload, Delivery& delivery) {
  if constexpr (Bit == call_site_count) {
    call_at_site<Site>(function, payload, delivery);
  } else if ((number & Bit) != 0) {
    call_from_own_site<Site | Bit, Bit * 2>(number, function, payload, delivery);
  } else {
    call_from_own_site<Site, Bit * 2>(number, function, payload, delivery);
  }
}

}  // namespace prefab::detail
