#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <prefab/core/entity.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::review::detail {

enum class Notation {
  json,
  yaml,  ///< On one line, with names out of their quotes.
};

/// Writes values in full, as `dump` shows them.
struct ValueWriter {
  Notation notation = Notation::json;
  /// The path of an entity that is not null.
  std::function<std::string_view(Entity)> path_of;

  void write(const Type& type, const std::byte* value, std::string& out) const;
};

}  // namespace prefab::review::detail
