#include <prefab/schema/detail/validation.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

Items shifted(const Items& values, std::size_t offset) {
  return {values.first + offset, values.count, values.stride};
}

/// Calls `check(part, items, field)` for batches that together are all the direct parts of
/// `values`.
template <class Check>
Problem check_parts(const Type& type, const Items& values, const Check& check) {
  const auto check_field = [&](const Field& field, const Items& owners) -> Problem {
    const Problem problem = check(*field.type, shifted(owners, field.offset), &field);
    return problem ? "." + field.name + *problem : problem;
  };
  if (type.kind == Kind::structure || is_vector(type.kind)) {
    for (const Field& field : type.fields) {
      if (Problem problem = check_field(field, values)) return problem;
    }
    return std::nullopt;
  }
  for (std::size_t row = 0; row < values.count; ++row) {
    if (type.kind == Kind::variant) {
      const Field* active = active_case(type, values[row]);
      if (active == nullptr || active->type == nullptr) continue;
      if (Problem problem = check_field(*active, {values[row], 1, 0})) return problem;
    } else if (const Items items = items_of(type, values[row]); items.count != 0) {
      const Items inner = shifted(items, type.kind == Kind::map ? map_value_offset : 0);
      if (const Problem problem = check(*type.item, inner, nullptr)) return "[]" + *problem;
    }
  }
  return std::nullopt;
}

template <class T>
Problem check_numbers(const Items& values, const Range& range) {
  T least = load<T>(values[0]);
  T most = least;
  for (std::size_t row = 0; row < values.count; ++row) {
    const T value = load<T>(values[row]);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(value)) return " is not a number";
    }
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const auto nearest = [](const Number& bound) -> Number {
    if (!std::is_same_v<T, float>) return bound;
    return std::visit([](auto number) { return static_cast<float>(number); }, bound.value);
  };
  if (range.min && Number(least) < nearest(*range.min)) {
    return fmt::format(" is {}, below the min of {}", least, number_to_string(*range.min));
  }
  if (range.max && Number(most) > nearest(*range.max)) {
    return fmt::format(" is {}, above the max of {}", most, number_to_string(*range.max));
  }
  return std::nullopt;
}

bool is_enumerator(const Type& type, std::uint64_t value) {
  const std::vector<Enumerator>& all = type.enumerators;
  return (value < all.size() && all[to_size(value)].value == value) ||
         find_enumerator(type, value) != nullptr;
}

bool are_flags(const Type& type, std::uint64_t value) {
  for (const Enumerator& flag : type.enumerators) value &= ~flag.value;
  return value == 0;
}

/// Checks what is the type's own, and not one of its parts.
Problem check_own_bytes(const Type& type, const std::byte* value) {
  const auto unless = [&](bool valid, std::uint64_t found) -> Problem {
    if (valid) return std::nullopt;
    const char* what = type.kind == Kind::variant       ? "has the tag"
                       : type.kind == Kind::inline_list ? "has the size"
                                                        : "is";
    return fmt::format(" {} {}, which {} does not allow", what, static_cast<std::int64_t>(found),
                       type.name);
  };
  if (type.kind == Kind::boolean) {
    const auto stored = load<std::uint8_t>(value);
    return unless(stored <= 1, stored);
  }
  if (type.kind == Kind::enumeration || type.kind == Kind::flags) {
    const std::uint64_t stored = read_integer(type, value);
    return unless(type.kind == Kind::flags ? are_flags(type, stored) : is_enumerator(type, stored),
                  stored);
  }
  const auto stored = load<std::uint32_t>(value);
  return unless(stored <= (type.kind == Kind::variant ? type.fields.size() : type.count), stored);
}

}  // namespace

Problem check_range(const Type& type, const Items& values, const Range& range,
                    CheckedLists* checked) {
  if (!has(type, has_number) || values.count == 0) return std::nullopt;
  if (is_number(type.kind)) {
    return with_number_type(type.kind, [&]<class T>(T) { return check_numbers<T>(values, range); });
  }
  return check_parts(type, values, [&](const Type& part, const Items& items, const Field*) {
    const bool is_shared = type.kind == Kind::list || type.kind == Kind::map;
    if (is_shared && checked != nullptr && !checked->emplace(&range, &type, items.first).second)
      return Problem();
    return check_range(part, items, range, checked);
  });
}

Problem check_ranges_around(const Type& type, const std::byte* whole, std::uint32_t offset,
                            const Type& part, const std::byte* value) {
  std::vector<Step> trail;
  if (!has(type, has_range) || !find_part(type, whole, offset, part, &trail)) return std::nullopt;
  CheckedLists checked;
  const Type* outer = &type;
  for (const Step& step : trail) {
    if (outer->kind == Kind::variant && whole == nullptr) break;
    outer = step.field == nullptr ? outer->item : step.field->type;
    if (step.field == nullptr || !step.field->range) continue;
    if (const Problem problem = check_range(part, {value, 1, 0}, step.field->range, &checked)) {
      return trail_to_string(trail) + *problem;
    }
  }
  return std::nullopt;
}

Problem check_values(const Type& type, const Items& values, CheckedLists* checked) {
  if (!has(type, has_choice | has_tag | has_range) || values.count == 0) return std::nullopt;
  if (type.kind != Kind::structure && type.kind != Kind::array) {
    for (std::size_t row = 0; row < values.count; ++row) {
      if (Problem problem = check_own_bytes(type, values[row])) return problem;
    }
    if (type.kind != Kind::variant && type.kind != Kind::inline_list) return std::nullopt;
  }
  return check_parts(type, values, [&](const Type& part, const Items& items, const Field* field) {
    Problem problem = check_values(part, items, checked);
    if (problem || field == nullptr || !field->range) return problem;
    return check_range(part, items, field->range, checked);
  });
}

}  // namespace prefab::detail
