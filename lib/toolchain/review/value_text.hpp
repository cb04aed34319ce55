#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <prefab/core/entity.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::review {

enum class Notation {
  json,
  yaml,  ///< On one line, with names out of their quotes.
};

/// An identifier, which only JSON puts in quotes.
std::string name_text(std::string_view name, Notation notation);
std::string number_text(const Number& number, Kind kind, Notation notation);
/// `{min: 0, max: 9}`, without a bound that it does not have.
std::string range_text(const Range& range, Notation notation);
/// An asset, a prefab or an entity path, where empty means null.
std::string text_or_null(std::string_view text);

/// Writes values in full, as `dump` shows them.
struct ValueWriter {
  Notation notation = Notation::json;
  /// The path of an entity that is not null.
  std::function<std::string_view(Entity)> path_of;

  void write(const Type& type, const std::byte* value, std::string& out) const;
};

}  // namespace prefab::review
