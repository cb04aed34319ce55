#include <toolchain/language/read/hints.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include <toolchain/language/formula/scalars.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> foreign_type_names{{
    {"int", "i32"},
    {"integer", "i32"},
    {"uint", "u32"},
    {"unsigned", "u32"},
    {"short", "i16"},
    {"long", "i64"},
    {"size_t", "u64"},
    {"byte", "u8"},
    {"float", "f32"},
    {"double", "f64"},
    {"boolean", "bool"},
    {"str", "string"},
    {"string", "string"},
}};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// The built-in type that another language calls `name`, or nothing.
std::string own_type_name(std::string_view name) {
  if (name.starts_with("std::")) name.remove_prefix(5);
  for (const auto& [foreign, own] : foreign_type_names) {
    if (name == foreign) return std::string(own);
  }
  if (name.ends_with("_t")) name.remove_suffix(2);
  const std::string_view bits = name.substr(std::min(name.find_first_of("1368"), name.size()));
  name.remove_suffix(bits.size());
  if (!is_among(name, {"int", "uint"}) || !is_among(bits, {"8", "16", "32", "64"})) return {};
  return fmt::format("{}{}", name.front(), bits);
}

}  // namespace

std::string punctuation_hint(std::string_view key, std::string_view before) {
  const std::size_t colon = key.find(':');
  if (colon != key.npos && is_identifier(key.substr(0, colon)))
    return "put a space after the colon";
  if (!key.empty() && is_digit(key.front()) && before.ends_with(',')) {
    return "a comma ends a value here: write decimals with a point, and a vector as [1, 2]";
  }
  return {};
}

std::string comma_hint(std::string_view source, std::size_t offset, std::size_t size) {
  const std::string_view after = trim(source.substr(std::min(offset + size, source.size()), 80));
  std::string_view before = source.substr(0, offset);
  before = trim(before.substr(before.find_last_of("{}[]\"'\r\n") + 1));
  const bool is_cut = before.ends_with(',') && before.find(": ") != before.npos &&
                      (after.starts_with(',') || after.starts_with('}'));
  return is_cut ? "a comma ends a value between brackets: put text that has one in quotes" : "";
}

std::string dollar_hint(std::string_view key) {
  return is_among(key, {"random", "pick", "csv"})
             ? fmt::format("did you mean '${0}'? Without its '$', '{0}' is an ordinary key", key)
             : "";
}

std::string dollar_hint(const Node& map) {
  return map.entries().size() == 1 ? dollar_hint(map.entries().front().key.text()) : "";
}

std::string empty_value_hint(std::string_view source, const Node& empty) {
  const std::size_t next = source.find_first_not_of(" \t", empty.range.end);
  if (next < source.size() - 1 && source[next] == '#' && is_visible_ascii(source[next + 1]))
    return "'#' starts a comment, so put a value such as \"#ff8000\" in quotes";
  const std::string hint =
      comma_hint(source, empty.where.offset, empty.range.end - empty.where.offset);
  return hint.empty() ? "write a value after the colon, indent what belongs under it, or delete it"
                      : hint;
}

std::string indentation_hint(std::string_view field, std::string_view owner) {
  return fmt::format("{} belongs to {}: indent it further than that", quote(field), quote(owner));
}

std::string type_hint(std::string_view text) {
  if (const std::string own = own_type_name(text); !own.empty())
    return "did you mean " + quote(own) + "?";
  if (text.find('=') != text.npos || parse_scalar(text, Kind::f64, {}).error.empty() ||
      parse_scalar(text, Kind::boolean, {}).error.empty()) {
    return "a default goes beside its type, as in {type: f32, default: 3}";
  }
  if (text.find_first_of("<>[]") != text.npos ||
      is_among(take_until(text, ' '), {"list", "array", "map"})) {
    return "containers are list<T>, array<T> and map<T>; 'capacity' and 'size' are separate keys";
  }
  return {};
}

std::string cell_hint(std::string_view cell) {
  if (cell.ends_with('%')) return "save the column as plain numbers, as in 0.5 for 50%";
  if (cell.find(',') != cell.npos)
    return "save the column with no thousands separator; a decimal comma needs ';' or tabs between "
           "cells";
  if (cell.starts_with('#')) return "this is an error of the spreadsheet's own";
  return cell.find_first_of("=$*/+(") == cell.npos ? "" : "a cell is data, never a formula";
}

}  // namespace prefab::toolchain
