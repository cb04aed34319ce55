// Values as one line of text: JSON as `dump` has it, or YAML that compiles back to the same value.
// Resolved values and laid-out bytes go through the same walk, which is in
// schema/detail/printer.hpp because the run time's messages need it too.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/schema/detail/printer.hpp>
#include <toolchain/language/model/computation.hpp>

namespace prefab::toolchain {

using prefab::detail::Notation;
using prefab::detail::number_text;
using BytesStyle = prefab::detail::BytesView::Options;

struct ValueStyle {
  Notation notation = Notation::yaml;
  /// Leaves out the fields that no prefab wrote.
  bool is_brief = false;
  /// Shows each `$name` as that, and not only those that a spawn can still set.
  bool is_as_written = false;
  /// The schemas that will read the text. With them, it deletes each key of a default map that the
  /// value lacks.
  const SchemaModel* read_by = nullptr;
  /// Shows the default of an open parameter, as a spawn with no arguments would have it.
  bool fills_parameters = false;
};

/// A value of the entity at `place`. An open parameter is `$name`, or `{"$param": "name"}`,
/// and what a spawn works out is its `formula_text`, or `{"$formula": "text"}`.
std::string value_text(const Value& value, const Place& place, const ValueStyle& style = {});
std::string value_text(const Bound& bound, const ValueStyle& style = {});
/// With a `base`, it is the YAML that gives this value when merged over that one.
std::string value_text(const Type& type, const std::byte* value, Notation notation,
                       const BytesStyle& style = {}, const std::byte* base = nullptr);

/// A formula or a draw with all that is known of it put in: `40 + 8 * ($level - 1)`.
std::string formula_text(std::span<const Step> steps);

/// A key, or any name that must be read as text.
std::string name_text(std::string_view name, Notation notation);
/// `min: 0, max: 9`, without a bound that it does not have.
std::string range_text(const Range& range, Notation notation);
/// `list<array<u8>>, capacity: 4, size: 2`, as it follows `type:` in a field. Nothing if the
/// language cannot say it: it gives the one `capacity` to the outermost list, and the one `size` to
/// the only array.
std::optional<std::string> type_text(const Type& type);
/// `.name`, or `["any text"]`: a step from a value down to a field or a map's entry.
std::string step_text(std::string_view name);

/// The name of an enum's value, or those of the flags that are set, in declared order.
std::vector<std::string_view> enumerator_names(const Value& value);

}  // namespace prefab::toolchain
