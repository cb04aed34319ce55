#include <toolchain/language/model/value.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <prefab/schema/detail/printer.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/model/computation.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool is_float(Kind kind) { return kind == Kind::f32 || kind == Kind::f64; }

Number bound_for(Kind kind, const Number& bound) {
  if (kind != Kind::f32) return bound;
  const double wide =
      std::visit([](auto number) { return static_cast<double>(number); }, bound.value);
  if (std::abs(wide) > std::numeric_limits<float>::max()) return wide;
  return static_cast<double>(static_cast<float>(wide));
}

bool equal_maps(const Value& left, const Value& right) {
  const auto mine = left.entries();
  const auto theirs = right.entries();
  return std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end(),
                    [](const auto& a, const auto& b) {
                      return a.first == b.first && equal_values(*a.second, *b.second);
                    });
}

}  // namespace

Number Value::number() const {
  if (is_float(type->kind)) return std::bit_cast<double>(bits);
  return prefab::detail::is_signed(type->kind) ? Number(static_cast<std::int64_t>(bits)) : bits;
}

std::span<const Value* const> Value::items() const {
  const Kind kind = type->kind;
  if (kind == Kind::list || kind == Kind::inline_list) {
    return list == nullptr ? std::span<const Value* const>() : list->items();
  }
  if (kind == Kind::structure || kind == Kind::array || prefab::detail::is_vector(kind)) {
    return {fixed, extent_};
  }
  return {};
}

std::vector<std::pair<std::string_view, const Value*>> Value::entries() const {
  if (map == nullptr) return {};
  auto sorted = map->sorted();
  std::erase_if(sorted, [](const auto& entry) { return entry.second->form == Form::removed; });
  return sorted;
}

void Value::set_items(std::span<const Value* const> items) {
  fixed = items.data();
  extent_ = static_cast<std::uint32_t>(items.size());
  for (const Value* item : items) include(*item);
}

void Value::include(const Value& part) {
  weight += std::min(part.weight, std::numeric_limits<std::uint32_t>::max() - weight);
  height = std::max(height, static_cast<std::uint16_t>(part.height + 1));
  is_dynamic = is_dynamic || part.is_dynamic;
  has_path = has_path || part.has_path;
}

void Value::continue_from(const Value& earlier) {
  weight = earlier.weight;
  height = earlier.height;
  is_dynamic = earlier.is_dynamic;
  has_path = earlier.has_path;
  is_tainted = earlier.is_tainted;
}

bool equal_values(const Value& left, const Value& right) {
  if (&left == &right) return true;
  if (left.form != right.form || left.up != right.up) return false;
  if (left.form == Form::parameter) return left.parameter == right.parameter;
  if (left.form == Form::computed) return equal_computations(*left.computation, *right.computation);
  if (left.form == Form::part) {
    return left.part_index() == right.part_index() && equal_values(*left.whole, *right.whole);
  }
  switch (left.type->kind) {
    case Kind::f32:
    case Kind::f64: return left.number() == right.number();
    case Kind::string:
    case Kind::asset:
    case Kind::prefab:
    case Kind::entity: return left.is_path == right.is_path && left.text() == right.text();
    case Kind::variant:
      return left.tag() == right.tag() &&
             (left.payload == nullptr || equal_values(*left.payload, *right.payload));
    case Kind::map: return equal_maps(left, right);
    case Kind::boolean:
    case Kind::enumeration:
    case Kind::flags: return left.bits == right.bits;
    default: break;
  }
  if (prefab::detail::is_integer(left.type->kind)) return left.bits == right.bits;
  const auto mine = left.items();
  const auto theirs = right.items();
  return std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end(),
                    [](const Value* a, const Value* b) { return equal_values(*a, *b); });
}

std::size_t hash_value(const Value& value) {
  if (value.form != Form::literal) return static_cast<std::size_t>(value.form);
  const Kind kind = value.type->kind;
  if (is_float(kind)) return std::hash<double>{}(std::bit_cast<double>(value.bits));
  if (kind >= Kind::string && kind <= Kind::entity)
    return std::hash<std::string_view>{}(value.text());
  if (kind < Kind::f32 || kind == Kind::enumeration || kind == Kind::flags)
    return std::hash<std::uint64_t>{}(value.bits);
  std::size_t hash = kind == Kind::variant ? value.tag() : 0;
  const auto mix = [&](std::size_t part) { hash = hash * 1000003 + part; };
  if (kind == Kind::map) {
    for (const auto& entry : value.entries()) mix(std::hash<std::string_view>{}(entry.first));
  }
  for_each_part(value, [&](const Value& part, const FieldModel*) { mix(hash_value(part)); });
  return hash;
}

std::string range_violation(const Value& number, const FieldModel& field) {
  const Kind kind = number.type->kind;
  const Range& range = field.range;
  const bool below = range.min && number.number() < bound_for(kind, *range.min);
  if (number.is_tainted ||
      !(below || (range.max && number.number() > bound_for(kind, *range.max)))) {
    return {};
  }
  using prefab::detail::number_to_string;
  const std::string shown =
      kind == Kind::f32
          ? prefab::detail::shortest(static_cast<float>(std::bit_cast<double>(number.bits)))
          : number_to_string(number.number());
  return fmt::format("{}{} is {} {} of {}", number.is_default ? "the default " : "", shown,
                     below ? "below the min" : "above the max",
                     number_to_string(below ? *range.min : *range.max), quote(field.name));
}

}  // namespace prefab::toolchain
