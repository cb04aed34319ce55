// Baking and loading make hundreds of checks, many calls deep. One that fails throws `Exception`,
// and the public function turns that into its result.
#pragma once

#include <new>
#include <string>
#include <string_view>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/result.hpp>

namespace prefab::detail {

[[noreturn]] void refuse(ErrorCode code, std::string_view problem);

[[noreturn]] void damaged(std::string_view problem);

PREFAB_INLINE void require_sound(bool condition, const char* problem) {
  if (!condition) [[unlikely]] {
    damaged(problem);
  }
}

/// Runs `work`. If it is refused, the message gains what `place()` gives.
template <class Place, class Work>
auto within(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Exception& refusal) {
    refuse(refusal.error().code, place() + ": " + refusal.error().message);
  }
}

/// Makes a whole sentence of a refusal.
Error explain_refusal(const Error& error);

template <class Work>
auto catch_refusal(const Work& work) -> Result<decltype(work())> {
  try {
    try {
      return work();
    } catch (const Exception& refusal) {
      return explain_refusal(refusal.error());
    }
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace prefab::detail
