#pragma once

#include <cstdint>
#include <string>

#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {

/// Refuses `what`, a plural or a singular subject, for passing `LoadOptions::max_bytes`.
[[noreturn]] inline void past_max_bytes(const std::string& what, std::uint64_t max_bytes) {
  refuse(ErrorCode::limit,
         what + " would take more than the limit of " + std::to_string(max_bytes) + " bytes");
}

/// Caps the tables that a load builds, since a few bytes of a file can stand for many in memory.
class Budget {
 public:
  explicit Budget(std::uint64_t max_bytes) : max_bytes_(within_reach(max_bytes)) {}

  std::uint64_t max_bytes() const { return max_bytes_; }

  void spend(std::uint64_t bytes) {
    if (bytes > max_bytes_ - spent_) past_max_bytes("the bundle's tables", max_bytes_);
    spent_ += bytes;
  }

 private:
  std::uint64_t max_bytes_;
  std::uint64_t spent_ = 0;
};

}  // namespace prefab::detail
