#pragma once

#include <string_view>

#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {

inline void check_prefab_name(std::string_view name) {
  if (name.empty() || !is_utf8(name)) {
    refuse(ErrorCode::invalid_argument,
           quote(name) + " is no name for a prefab: it must be UTF-8 text, and not empty");
  }
}

}  // namespace prefab::detail
