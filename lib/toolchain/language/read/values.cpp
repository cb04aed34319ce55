#include <toolchain/language/read/values.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include <prefab/schema/detail/built_ins.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// Defaults can name types whose defaults name others, so YAML's own limit does not bound reading.
constexpr std::size_t max_reading_depth = 2 * max_yaml_depth;

std::string nested_too_deep() {
  return fmt::format("this value and its defaults nest deeper than the limit of {} levels",
                     max_yaml_depth);
}

}  // namespace

bool is_parameter(const Node& node) {
  return node.text().starts_with('$') && is_identifier(node.text().substr(1));
}

Value ValueReader::blank(const Write& write) {
  Value value;
  value.type = write.previous.type;
  value.where = write.node.where;
  value.overrode = &write.previous;
  value.is_default = write.site.is_default;
  return value;
}

ValueReader::Outcome ValueReader::mismatch(const Write& write, std::string_view wanted,
                                           std::string help) {
  context_.mismatch(write.node, wanted, std::move(help));
  return std::nullopt;
}

ValueReader::Outcome ValueReader::fail(Location where, std::string message, std::string help) {
  context_.reporter.error(where, std::move(message)).help(std::move(help));
  return std::nullopt;
}

Value* ValueReader::finish(const Write& write, const Outcome& outcome) {
  Value* value = context_.arena.make(outcome.value_or(write.previous));
  if (!outcome) value->is_tainted = true;
  return value;
}

ValueReader::Outcome ValueReader::read(const Write& write) {
  const Kind kind = write.type().kind;
  if (kind == Kind::opaque || write.node.is(NodeKind::invalid)) return std::nullopt;
  if (is_parameter(write.node)) return read_parameter(write);
  switch (kind) {
    case Kind::string:
    case Kind::asset:
    case Kind::prefab:
    case Kind::entity: return read_text(write);
    case Kind::enumeration: return read_enum(write);
    case Kind::flags: return read_flags(write);
    case Kind::structure: return read_struct(write);
    case Kind::variant: return read_union(write);
    case Kind::array: return read_array(write);
    case Kind::inline_list:
    case Kind::list: return read_list(write);
    case Kind::map: return read_map(write);
    default: return prefab::detail::is_vector(kind) ? read_vector(write) : read_number(write);
  }
}

Value* ValueReader::merge(const Value& previous, const Node& node, const Site& site) {
  const Write write{previous, node, site};
  Outcome outcome =
      ++depth_ > max_reading_depth ? fail(node.where, nested_too_deep()) : read(write);
  --depth_;
  if (outcome && outcome->height > max_yaml_depth) outcome = fail(node.where, nested_too_deep());
  return finish(write, outcome);
}

Value* ValueReader::merge_field(const FieldModel& field, const Value& previous, const Node& node,
                                const Site& site) {
  Value* value = merge(previous, node, site);
  if (field.range) check_range(*value, field);
  return value;
}

const Value* ValueReader::merge_fields(const Value& previous, const Node& node, const Site& site) {
  return node.has_no_fields() ? &previous : merge(previous, node, site);
}

void ValueReader::check_range(const Value& value, const FieldModel& field) {
  if (value.form != Form::literal || value.is_tainted) return;
  if (!prefab::detail::is_number(value.type->kind)) {
    if (value.weight > context_.options.read.limits.values) return;  // Refused as a whole.
    return for_each_part(value,
                         [&](const Value& part, const FieldModel*) { check_range(part, field); });
  }
  if (std::string violation = range_violation(value, field); !violation.empty()) {
    context_.reporter.error(value.where, std::move(violation))
        .help(value.is_default ? "give it a 'default' within the range" : "")
        .note(field.where, "the range is set here");
  }
}

const Value* ValueReader::implied(const TypeModel& type, Location where) {
  if (type.kind == Kind::structure) return implied_struct(type);
  Value value;
  value.type = &type;
  value.where = where;
  value.is_default = true;
  value.bits = prefab::detail::implied_bits(type);
  if (type.kind == Kind::array) {
    const std::span<const Value*> items = context_.arena.array<const Value*>(type.count);
    std::fill(items.begin(), items.end(), implied(*type.item, where));
    value.set_items(items);
  } else if (prefab::detail::is_vector(type.kind)) {
    const std::span<const Value*> lanes = context_.arena.array<const Value*>(type.fields.size());
    for (std::size_t index = 0; index < lanes.size(); ++index) {
      Value lane = value;
      lane.type = type.fields[index].type;
      lane.bits =
          std::bit_cast<std::uint64_t>(double{prefab::detail::implied_lane(type.kind, index)});
      lanes[index] = context_.arena.make(lane);
    }
    value.set_items(lanes);
  }
  return context_.arena.make(value);
}

const Value* ValueReader::implied_struct(const TypeModel& type) {
  if (type.default_value != nullptr) return type.default_value;
  // Reading goes on after a cycle as if no defaults were written.
  const bool is_cycle =
      std::find(defaulting_.begin(), defaulting_.end(), &type) != defaulting_.end();
  if (is_cycle) {
    fail(type.where,
         fmt::format("a default of {0} holds a {0}, which needs that default again",
                     quote(type.name)),
         "leave a list or a map that holds its own type empty by default");
  }
  Value value;
  value.type = &type;
  value.where = type.where;
  value.is_default = true;
  const std::span<const Value*> items = context_.arena.array<const Value*>(type.fields.size());
  defaulting_.push_back(&type);
  ++depth_;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const FieldModel& field = type.fields[index];
    items[index] = is_cycle ? implied(*field.type, field.where) : default_of(field);
  }
  --depth_;
  defaulting_.pop_back();
  value.set_items(items);
  return type.default_value = context_.arena.make(value);
}

const Value* ValueReader::default_of(const FieldModel& field) {
  const Value* value = implied(*field.type, field.where);
  if (field.written_default != nullptr) {
    Value written = *merge(*value, *field.written_default, Site::constant("a default"));
    written.overrode = nullptr;
    if (written.weight > context_.options.read.limits.values / 100) {
      fail(written.where, "this default expands to more values than the limit allows",
           "--max-values raises the limit");
    } else {
      value = context_.arena.make(written);
    }
  }
  if (field.range) check_range(*value, field);
  return field.default_value = value;
}

}  // namespace prefab::toolchain
