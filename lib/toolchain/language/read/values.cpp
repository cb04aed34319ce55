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

/// `$name.key` was text before there were constants, and is so still unless it names one.
bool stays_text(const Node& node, Kind kind, const Scope& scope, const Templates& templates) {
  const bool is_text = kind == Kind::string || kind == Kind::asset;
  return is_text && !is_identifier(node.text().substr(1)) && !templates.is_known(node, scope);
}

/// The cell or the constant that a value is, if it is just that.
const Operand* source_of(const Value& value) {
  if (value.working == nullptr || !is_reference(value.working->text)) return nullptr;
  const std::span<const Operand> operands = value.working->operands;
  const auto last = std::find_if(operands.begin(), operands.end(),
                                 [](const Operand& one) { return !is_reference(one.text); });
  return last == operands.end() ? nullptr : &*last;
}

/// Else it edits what was there, or each of its parts is written on its own.
bool replaces_whole(const Node& node, const Value& value, const Value& previous) {
  const Kind kind = value.type->kind;
  if (value.form != Form::literal || previous.form != Form::literal)
    return value.type->fields.empty();
  if (kind == Kind::variant) return value.tag() != previous.tag();
  if (kind == Kind::structure || node.is(NodeKind::map)) return false;
  return !prefab::detail::is_vector(kind) || node.has_text();
}

}  // namespace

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
  if (write.node.style != Style::cell) {
    if (is_reference(write.node.text()) &&
        !stays_text(write.node, kind, write.site.scope, templates_))
      return read_reference(write);
    if (write.node.text().starts_with("base") && templates_.is_known(write.node, write.site.scope))
      return read_known(write);
    if (kind != Kind::map && Grammar::is_draw(write.node)) return read_draw(write);
  }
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
  Operands operands;
  const Temporarily own_operands(operands_, &operands);
  const Temporarily own_formula(has_formula_, false);
  Outcome outcome =
      ++depth_ > max_reading_depth ? fail(node.where, nested_too_deep()) : read(write);
  --depth_;
  if (outcome && outcome->height > max_yaml_depth) outcome = fail(node.where, nested_too_deep());
  if (outcome && (has_formula_ || !operands.empty()))
    outcome->working = templates_.keep(node.text(), operands, site.scope.round);
  if (outcome && context_.has_patches) check_rivals(write, *outcome);
  return finish(write, outcome);
}

void ValueReader::check_rivals(const Write& write, const Value& value) {
  const Project& project = context_.project;
  const Value& previous = write.previous;
  const auto is_patched = [&](const Value& one) {
    const DefinitionSyntax* owner = project.owner_of(one.where);
    return owner != nullptr && owner->is_patch;
  };
  const auto is_base = [](const Operand& one) { return one.name == "base"; };
  if (is_patched(value) && is_patched(previous) &&
      project.layer_of(previous.where) < project.layer_of(value.where) &&
      replaces_whole(write.node, value, previous) && std::ranges::none_of(*operands_, is_base) &&
      !equal_values(value, previous)) {
    context_.warn_of_rival(value.where, previous.where);
  }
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

bool ValueReader::is_unwritten(const Node& node, const Scope& scope) {
  if (context_.project.tables.empty()) return false;
  const Temporarily silence(context_.is_silent, true);
  Operands unused;
  const std::optional<Known> known = templates_.resolve(node, scope, unused);
  return known && is_empty_cell(*known->node);
}

void ValueReader::check_range(const Value& value, const FieldModel& field) {
  if (value.form == Form::computed && !value.is_tainted) {
    const Computation& computation = *value.computation;
    for (const Value* outcome : computation.draw.outcomes) check_range(*outcome, field);
    const Ranged* known = computation.ranges;
    while (known != nullptr && known->field != &field) known = known->outer;
    if (known == nullptr)
      computation.ranges = context_.arena.make(Ranged{&field, computation.ranges});
  }
  if (value.form != Form::literal || value.is_tainted) return;
  if (!prefab::detail::is_number(value.type->kind)) {
    if (value.weight > context_.options.read.limits.values) return;  // Refused as a whole.
    return for_each_part(value,
                         [&](const Value& part, const FieldModel*) { check_range(part, field); });
  }
  if (std::string violation = range_violation(value, field); !violation.empty()) {
    const Operand* source = source_of(value);
    const Temporarily at_use(context_.substituted, source == nullptr || context_.substituted.where
                                                       ? context_.substituted
                                                       : Name{value.working->text, value.where});
    context_.reporter.error(source == nullptr ? value.where : source->where, std::move(violation))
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

const Value* ValueReader::default_of(const FieldModel& field, const Scope& scope) {
  const Value* value = implied(*field.type, field.where);
  if (field.written_default != nullptr) {
    const Site site = Site::settled("a default", scope);
    Value written = *merge(*value, *field.written_default,
                           scope.has_constants ? site.for_parameter(field) : site);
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
