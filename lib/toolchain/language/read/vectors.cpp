// Vectors, quaternions and colours.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>

#include <prefab/command/detail/arithmetic.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr const char* rotation_help =
    "to turn by an angle, write it as in {axis: [0, 1, 0], degrees: 90}";

double real(const Value& value) { return std::bit_cast<double>(value.bits); }

}  // namespace

ValueReader::Outcome ValueReader::read_vector(const Write& write) {
  const Outcome vector = read_any_vector(write);
  if (vector && !vector->is_tainted && !vector->is_dynamic) warn_of_lanes(*vector);
  return vector;
}

void ValueReader::warn_of_lanes(const Value& vector) {
  const auto lane = [&](std::size_t index) { return real(*vector.items()[index]); };
  if (vector.type->kind == Kind::quat) {
    const double length =
        std::sqrt(lane(0) * lane(0) + lane(1) * lane(1) + lane(2) * lane(2) + lane(3) * lane(3));
    if (std::abs(length - 1) <= 0.05) return;
    context_.reporter
        .warning(vector.where, fmt::format("this is no rotation: a quaternion has the length 1, "
                                           "and this has {:.3g}",
                                           length))
        .help(rotation_help);
  } else if (vector.type->kind == Kind::color) {
    // A light may well be a few times brighter than white.
    const double brightest = std::max({lane(0), lane(1), lane(2)});
    if (lane(3) <= 1 && (brightest <= 16 || brightest > 255)) return;
    context_.reporter.warning(vector.where, "this color seems to count to 255, but 1 is full")
        .help("write it as in \"#ff8000\", or divide each number by 255");
  }
}

ValueReader::Outcome ValueReader::read_any_vector(const Write& write) {
  const Node& node = write.node;
  const Kind kind = write.type().kind;
  if (node.is(NodeKind::map)) {
    return kind == Kind::quat && Grammar::is_rotation(node) ? read_rotation(write)
                                                            : read_struct(write);
  }
  if (node.is(NodeKind::list)) return read_lanes(write, node.items());
  if (kind == Kind::color && node.text().starts_with('#')) {
    const std::optional<Node> hex = filled(node, write.site.scope);
    return hex ? read_hex_color({write.previous, *hex, write.site}) : std::nullopt;
  }
  if (const std::optional<Outcome> result = try_formula(write)) return *result;
  if (node.text().find(',') == std::string_view::npos) {
    if (std::string hint = name_hint(write); !hint.empty()) {
      return mismatch(write, fmt::format("a {}", write.type().name), std::move(hint));
    }
    if (kind == Kind::color)
      return mismatch(write, "a color", "write \"#ff8000\", or 3 or 4 numbers");
    if (kind == Kind::quat) return mismatch(write, "4 numbers for a quat", rotation_help);
    return mismatch(
        write, fmt::format("{} numbers for a {}", write.type().fields.size(), write.type().name),
        "write them as a list in brackets, with commas between them");
  }
  Site inside_text = write.site;
  inside_text.closed = "a vector that is written as one text";
  return read_lanes({write.previous, node, inside_text}, split_at_commas(node));
}

ValueReader::Outcome ValueReader::read_lanes(const Write& write, std::span<const Node> lanes) {
  const TypeModel& type = write.type();
  const bool is_color = type.kind == Kind::color;
  if (lanes.size() != type.fields.size() && !(is_color && lanes.size() == 3)) {
    for (const Node& lane : lanes) {
      const std::optional<FormulaError>& error = templates_.parse(lane.text()).error;
      if (!error || !error->is_cut_short) continue;
      templates_.report(*error, name_of(lane));
      return std::nullopt;
    }
    return fail(
        write.node.where,
        fmt::format("a {} needs {}{} numbers, but this has {}", type.name, is_color ? "3 or " : "",
                    type.fields.size(), lanes.size()),
        type.kind == Kind::quat && lanes.size() == 3 ? rotation_help
        : lanes.size() > type.fields.size()
            ? "a comma separates the numbers: write decimals with a point"
            : fmt::format("to set only some, write a map such as {{{}: 1}}", type.fields[0].name));
  }
  const Node opaque = Node::scalar("1", {.where = write.node.where});
  const std::span<const Value*> items = context_.arena.array<const Value*>(type.fields.size());
  Value value = blank(write);
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Node& lane = index < lanes.size() ? lanes[index] : opaque;
    items[index] = item_of(write.previous, index);
    if (is_unwritten(lane, write.site.scope)) continue;
    items[index] = merge(*items[index], lane, site_of_part(write, index));
    value.is_tainted |= items[index]->is_tainted;
  }
  value.set_items(items);
  return value;
}

Value ValueReader::from_numbers(const Write& write, std::span<const double> numbers) {
  const std::span<const Value*> items = context_.arena.array<const Value*>(numbers.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    Value lane = blank({*item_of(write.previous, index), write.node, write.site});
    lane.bits =
        std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<float>(numbers[index])));
    items[index] = context_.arena.make(lane);
  }
  Value value = blank(write);
  value.set_items(items);
  return value;
}

ValueReader::Outcome ValueReader::read_hex_color(const Write& write) {
  const std::string_view digits = write.node.text().substr(1);
  const std::size_t width = digits.size() < 6 ? 1 : 2;
  bool valid = digits.size() == 3 * width || digits.size() == 4 * width;
  std::array<double, 4> channels{1, 1, 1, 1};
  for (std::size_t index = 0; valid && index * width < digits.size(); ++index) {
    const char* first = digits.data() + index * width;
    unsigned level = 0;
    valid = std::from_chars(first, first + width, level, 16).ptr == first + width;
    channels[index] = (width == 1 ? level * 17 : level) / 255.0;
  }
  if (valid) return from_numbers(write, channels);
  return fail(write.node.where, quote(write.node.text()) + " is not a color",
              "write 3, 4, 6 or 8 hex digits after the '#', as in \"#ff8000\"");
}

ValueReader::Outcome ValueReader::read_rotation(const Write& write) {
  const std::optional<RotationSyntax> rotation = grammar_.lower_rotation(write.node);
  if (!rotation) return std::nullopt;
  const SchemaModel& schema = context_.project.schema;
  const Site site = Site::settled("a rotation by 'axis' and 'degrees'", write.site.scope);
  const Value* axis = merge(*implied(*schema.find("vec3"), {}), rotation->axis, site);
  const Value* angle = merge(*implied(*schema.find("f64"), {}), rotation->degrees, site);
  if (axis->is_tainted || angle->is_tainted) return std::nullopt;

  for (const Value* part : {axis, angle}) {
    if (part->working == nullptr) continue;
    operands_->insert(operands_->end(), part->working->operands.begin(),
                      part->working->operands.end());
  }
  // A unit has turned it into radians already.
  const double half = real(*angle) * (angle->is_angle ? 1 : std::numbers::pi / 180) / 2;
  const double x = real(*axis->items()[0]);
  const double y = real(*axis->items()[1]);
  const double z = real(*axis->items()[2]);
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0 || !std::isfinite(length) || !std::isfinite(half)) {
    return fail(write.node.where, "a rotation needs an axis that is not zero, and finite numbers");
  }
  // The last bit of `std::sin` differs between C libraries, and a bundle's must not.
  const double sine = half == 0 ? half : prefab::detail::sine(half);
  return from_numbers(write, std::array{x / length * sine, y / length * sine, z / length * sine,
                                        prefab::detail::cosine(half)});
}

}  // namespace prefab::toolchain
