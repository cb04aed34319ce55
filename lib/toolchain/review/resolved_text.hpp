#pragma once

#include <string>
#include <vector>

#include <toolchain/review/model.hpp>
#include <toolchain/review/value_text.hpp>

namespace prefab::review {

struct ValueStyle {
  Notation notation = Notation::yaml;
  /// Leaves out the fields that no prefab wrote.
  bool is_brief = false;
  /// Shows each `$name` as that, and not only those that a spawn can still set.
  bool is_as_written = false;
};

/// A value of the entity at `place`, on one line. In JSON it is as `dump` has it, but for
/// `{"$param": "name"}`.
std::string resolved_text(const Value& value, const Place& place, const ValueStyle& style = {});
std::string resolved_text(const Bound& bound, const ValueStyle& style = {});

/// The name of an enum's value, or those of the flags that are set, in declared order.
std::vector<std::string_view> enumerator_names(const Value& value);

/// `.name`, or `["any text"]`: a step from a value down to a field or a map's entry.
std::string step_text(std::string_view name);

}  // namespace prefab::review
