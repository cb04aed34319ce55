#include <toolchain/review/resolved_text.hpp>

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include <prefab/schema/detail/traits.hpp>

namespace prefab::review {
namespace {

/// "#ff8000", if that is exactly the colour and its numbers would be harder to read.
std::string hex_color(const Value& color) {
  std::string digits;
  bool has_fraction = false;
  for (const Value* lane : color.items()) {
    if (lane->form != Form::literal) return {};
    const auto number = std::bit_cast<double>(lane->bits);
    const double level = std::round(number * 255);
    if (std::signbit(level) || !(level <= 255) || static_cast<float>(level / 255) != number)
      return {};
    has_fraction = has_fraction || (level != 0 && level != 255);
    digits += fmt::format("{:02x}", static_cast<unsigned>(level));
  }
  return has_fraction ? json_string("#" + digits.substr(0, digits.ends_with("ff") ? 6 : 8)) : "";
}

std::string written_name(const Value& value) {
  if (value.form == Form::parameter) return std::string(value.parameter->name);
  return written_name(*value.whole) + step_text(value.whole->type->fields[value.size].name);
}

class ResolvedWriter {
 public:
  explicit ResolvedWriter(const ValueStyle& style) : style_(style) {}

  void write(const Value& value, const Place& place) {
    if (style_.is_as_written && value.form != Form::literal) {
      text += "$" + written_name(value);
    } else {
      write(follow(value, place));
    }
  }

  void write(const Bound& bound) {
    const Kind kind = bound.value->type->kind;
    if (bound.open != nullptr) {
      text += is_json() ? fmt::format("{{\"$param\": {}}}", json_string(bound.open_name()))
                        : "$" + bound.open_name();
    } else if (kind == Kind::structure) {
      write_struct(*bound.value, *bound.place);
    } else if (kind == Kind::variant) {
      write_union(*bound.value, *bound.place);
    } else if (kind == Kind::map) {
      write_map(*bound.value, *bound.place);
    } else if (is_sequence(kind) || prefab::detail::is_vector(kind)) {
      write_sequence(*bound.value, *bound.place);
    } else {
      write_leaf(bound);
    }
  }

  std::string text;

 private:
  bool is_json() const { return style_.notation == Notation::json; }

  void separate() {
    if (!text.ends_with('[') && !text.ends_with('{')) text += ", ";
  }

  void write_key(std::string_view key) {
    separate();
    const bool is_plain = !is_json() && prefab::detail::is_identifier(key);
    text.append(is_plain ? std::string(key) : json_string(key)).append(": ");
  }

  void write_struct(const Value& value, const Place& place) {
    text += '{';
    for (std::size_t index = 0; index < value.items().size(); ++index) {
      const Value& field = *value.items()[index];
      if (style_.is_brief && field.is_default && field.overrode == nullptr) continue;
      write_key(value.type->fields[index].name);
      write(field, place);
    }
    text += '}';
  }

  void write_union(const Value& value, const Place& place) {
    if (value.active_case() == nullptr) {
      text += "null";
      return;
    }
    text += '{';
    write_key(value.active_case()->name);
    if (value.payload != nullptr) write(*value.payload, place);
    text += value.payload == nullptr ? "{}}" : "}";
  }

  void write_map(const Value& value, const Place& place) {
    text += '{';
    for (const auto& [key, item] : value.entries()) {
      write_key(key);
      write(*item, place);
    }
    text += '}';
  }

  void write_sequence(const Value& value, const Place& place) {
    const std::string hex = value.type->kind == Kind::color && !is_json() ? hex_color(value) : "";
    text += hex;
    if (!hex.empty()) return;
    text += '[';
    for (const Value* item : value.items()) {
      separate();
      write(*item, place);
    }
    text += ']';
  }

  void write_enumerators(const Value& value) {
    const bool is_set = value.type->kind == Kind::flags;
    if (is_set) text += '[';
    for (const std::string_view name : enumerator_names(value)) {
      if (is_set) separate();
      text += name_text(name, style_.notation);
    }
    if (is_set) text += ']';
  }

  void write_leaf(const Bound& bound) {
    const Value& value = *bound.value;
    switch (value.type->kind) {
      case Kind::boolean: text += value.bits == 0 ? "false" : "true"; break;
      case Kind::string: text += json_string(value.text()); break;
      case Kind::asset:
      case Kind::prefab: text += text_or_null(value.text()); break;
      case Kind::entity: text += text_or_null(bound.target().value_or("")); break;
      case Kind::enumeration:
      case Kind::flags: write_enumerators(value); break;
      default: text += number_text(value.number(), value.type->kind, style_.notation);
    }
  }

  const ValueStyle& style_;
};

}  // namespace

std::string resolved_text(const Value& value, const Place& place, const ValueStyle& style) {
  ResolvedWriter writer(style);
  writer.write(value, place);
  return std::move(writer.text);
}

std::string resolved_text(const Bound& bound, const ValueStyle& style) {
  ResolvedWriter writer(style);
  writer.write(bound);
  return std::move(writer.text);
}

std::vector<std::string_view> enumerator_names(const Value& value) {
  std::vector<std::string_view> names;
  for (const EnumeratorModel& one : value.type->enumerators) {
    if (value.type->kind == Kind::flags ? (one.value & value.bits) != 0 : one.value == value.bits) {
      names.push_back(one.text);
    }
  }
  return names;
}

std::string step_text(std::string_view name) {
  return prefab::detail::is_identifier(name) ? fmt::format(".{}", name)
                                             : fmt::format("[{}]", json_string(name));
}

}  // namespace prefab::review
