#include <prefab/compiler/detail/read/types.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>

#include <prefab/compiler/detail/read/scalars.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/schema/detail/cpp_types.hpp>
#include <prefab/schema/detail/traits.hpp>

namespace prefab::compiler::detail {
namespace {

using prefab::detail::align_up;
using prefab::detail::max_type_depth;
using prefab::detail::max_type_size;

struct BuiltIn {
  std::string_view name;
  Kind kind;
  std::uint32_t size;
  std::uint32_t alignment;
  std::string_view lanes = {};
};

constexpr std::array<BuiltIn, 20> built_ins{{
    {"bool", Kind::boolean, 1, 1},
    {"i8", Kind::i8, 1, 1},
    {"i16", Kind::i16, 2, 2},
    {"i32", Kind::i32, 4, 4},
    {"i64", Kind::i64, 8, 8},
    {"u8", Kind::u8, 1, 1},
    {"u16", Kind::u16, 2, 2},
    {"u32", Kind::u32, 4, 4},
    {"u64", Kind::u64, 8, 8},
    {"f32", Kind::f32, 4, 4},
    {"f64", Kind::f64, 8, 8},
    {"vec2", Kind::vec2, 8, 4, "xy"},
    {"vec3", Kind::vec3, 12, 4, "xyz"},
    {"vec4", Kind::vec4, 16, 4, "xyzw"},
    {"quat", Kind::quat, 16, 4, "xyzw"},
    {"color", Kind::color, 16, 4, "rgba"},
    {"string", Kind::string, 8, 8},
    {"asset", Kind::asset, 8, 8},
    {"prefab", Kind::prefab, 8, 8},
    {"entity", Kind::entity, 8, 4},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> foreign_type_names{{
    {"int", "i32"},
    {"integer", "i32"},
    {"uint", "u32"},
    {"long", "i64"},
    {"byte", "u8"},
    {"float", "f32"},
    {"double", "f64"},
    {"boolean", "bool"},
    {"str", "string"},
}};

bool is_shared(const TypeModel& type) { return type.kind == Kind::list || type.kind == Kind::map; }
bool is_inline_container(const TypeModel& type) {
  return type.kind == Kind::array || type.kind == Kind::inline_list;
}

void absorb(TypeModel::Shape& whole, const TypeModel::Shape& part) {
  whole.alignment = std::max(whole.alignment, part.alignment);
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.has_entity |= part.has_entity;
  whole.has_range |= part.has_range;
  whole.varies |= part.varies;
}

bool may_hold_number(const TypeModel& outer) {
  std::vector<const TypeModel*> pending{&outer};
  std::unordered_set<const TypeModel*> seen;
  while (!pending.empty()) {
    const TypeModel* type = pending.back();
    pending.pop_back();
    if (type == nullptr || !seen.insert(type).second) continue;
    if (prefab::detail::is_number(type->kind) || type->kind == Kind::opaque) return true;
    if (is_shared(*type) || is_inline_container(*type)) pending.push_back(type->item);
    for (const FieldModel& field : type->fields) pending.push_back(field.type);
  }
  return false;
}

}  // namespace

TypeReader::TypeReader(Context& context)
    : context_(context), invalid_(&context.project.schema.storage.emplace_back()) {
  invalid_->shape.size = 1;
  for (const BuiltIn& built_in : built_ins) {
    TypeModel& type = add_type(built_in.name, built_in.kind);
    type.shape = {.size = built_in.size,
                  .alignment = built_in.alignment,
                  .has_entity = built_in.kind == Kind::entity};
    for (std::uint32_t lane = 0; lane < built_in.lanes.size(); ++lane) {
      type.fields.push_back({{built_in.lanes.substr(lane, 1)}, context.project.schema.find("f32")});
      type.members.emplace(type.fields.back().name, lane);
    }
  }
}

TypeModel& TypeReader::add_type(std::string_view name, Kind kind) {
  TypeModel& type = context_.project.schema.storage.emplace_back();
  type.name = name;
  type.kind = kind;
  context_.project.schema.by_name.emplace(name, &type);
  return type;
}

FieldModel TypeReader::read_field(const Entry& entry, std::string_view what) {
  FieldModel field{{entry.key.text(), entry.key.where}, invalid_};
  const Node& body = entry.value;
  context_.check_identifier(name_of(entry.key), what);
  const bool is_long = body.is(NodeKind::map);
  const bool keys_known =
      !is_long ||
      context_.check_keys(body, {"type", "default", "min", "max", "capacity", "size", "doc", "was"},
                          what);
  context_.describe(field, body);
  for (const Name& old : field.was) context_.check_identifier(old, what);
  const Node* type = is_long ? body.find("type") : &body;
  if (!keys_known) return field;
  if (type == nullptr) {
    context_.reporter.error(field.where, quote(field.name) + " has no type")
        .help("add 'type: ...'");
  } else if (!type->is(NodeKind::scalar)) {
    context_.mismatch(*type, "a type's name", "a list of T is written 'list<T>'");
  } else {
    Counts counts{body.find("capacity"), body.find("size")};
    field.type = read_expression(type->text(), type->where, counts, 0);
    if (const Node* unused = counts.size != nullptr ? counts.size : counts.capacity;
        unused != nullptr && field.type != invalid_) {
      context_.reporter.error(unused->where,
                              unused == counts.size
                                  ? "'size' is only for an array; a list has a 'capacity'"
                                  : "'capacity' is only for a list; an array has a 'size'");
      field.type = invalid_;
    }
  }
  field.written_default = body.find("default");
  field.range = {read_bound(body.find("min")), read_bound(body.find("max"))};
  if (field.range.min && field.range.max && *field.range.min > *field.range.max) {
    context_.reporter.error(body.find("min")->where, "'min' is greater than 'max'");
    field.range = {};
  }
  return field;
}

std::optional<Number> TypeReader::read_bound(const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (!node->is(NodeKind::scalar)) {
    context_.mismatch(*node, "a number", "one bound holds for each number in the field");
    return std::nullopt;
  }
  if (const Scalar whole = parse_scalar(node->text(), Kind::i64, {}); whole.error.empty()) {
    return static_cast<std::int64_t>(whole.bits);
  }
  if (const Scalar whole = parse_scalar(node->text(), Kind::u64, {}); whole.error.empty()) {
    return whole.bits;
  }
  const Scalar real = parse_scalar(node->text(), Kind::f64, "f64");
  if (real.error.empty()) return std::bit_cast<double>(real.bits);
  context_.reporter.error(node->where, real.error).help(real.help);
  return std::nullopt;
}

const TypeModel* TypeReader::read_expression(std::string_view text, Location where, Counts& counts,
                                             std::size_t depth) {
  text = trim(text);
  const std::size_t open = text.find('<');
  const std::string_view head = trim(text.substr(0, open));
  const bool is_container = head == "list" || head == "array" || head == "map";
  if (!is_container && is_identifier(text)) {
    const auto* foreign = std::find_if(foreign_type_names.begin(), foreign_type_names.end(),
                                       [&](const auto& names) { return names.first == text; });
    if (foreign != foreign_type_names.end() && context_.project.schema.find(text) == nullptr) {
      context_.reporter.error(where, "unknown type " + quote(text))
          .help(fmt::format("did you mean '{}'?", foreign->second));
      return invalid_;
    }
    const TypeModel* named = context_.find_type({text, where}, Role::value);
    return named == nullptr ? invalid_ : named;
  }
  if (depth >= max_type_depth) {
    context_.reporter.error(
        where, fmt::format("types are nested deeper than the limit of {} levels", max_type_depth));
    return invalid_;
  }
  if (!is_container || open == text.npos || !text.ends_with('>') || text.find(',') != text.npos) {
    context_.reporter.error(where, quote(text) + " is not a type")
        .help(
            "containers are list<T>, array<T> and map<T>; 'capacity' and 'size' are separate keys");
    return invalid_;
  }
  const Node* count = head == "map"
                          ? nullptr
                          : std::exchange(head == "list" ? counts.capacity : counts.size, nullptr);
  const TypeModel* item =
      read_expression(text.substr(open + 1, text.size() - open - 2), where, counts, depth + 1);
  if (item == invalid_) return invalid_;
  const Kind list = count == nullptr ? Kind::list : Kind::inline_list;
  return container(head == "map"     ? Kind::map
                   : head == "array" ? Kind::array
                                     : list,
                   *item, count, where);
}

const TypeModel* TypeReader::container(Kind kind, const TypeModel& item, const Node* count,
                                       Location where) {
  std::uint32_t items = 0;
  if (count != nullptr) {
    const Scalar number = parse_scalar(count->text(), Kind::u64, "u64");
    if (!number.error.empty() || number.bits == 0) {
      context_.mismatch(*count, "a whole number above 0 for the size or capacity");
      return invalid_;
    }
    if (number.bits > max_type_size) {
      context_.reporter
          .error(count->where,
                 fmt::format("{} items are over the limit of 64 KiB for a type", number.bits))
          .help("a list with no 'capacity' holds any number of items");
      return invalid_;
    }
    items = static_cast<std::uint32_t>(number.bits);
  } else if (kind == Kind::array) {
    context_.reporter.error(where, "an array needs a 'size'")
        .help(
            "write {type: array<T>, size: N}; for an array of arrays, put the inner one in a "
            "struct");
    return invalid_;
  }
  const std::string name = prefab::detail::container_expression(kind == Kind::map     ? "map"
                                                                : kind == Kind::array ? "array"
                                                                                      : "list",
                                                                item.name, items);
  if (const TypeModel* known = context_.project.schema.find(name)) return known;
  TypeModel& type = add_type(context_.arena.keep(name), kind);
  type.item = &item;
  type.count = items;
  if (is_shared(type)) type.shape = {.size = 8, .alignment = 8, .varies = true};
  return &type;
}

void TypeReader::lay_out(std::span<TypeModel* const> types) {
  for (TypeModel* type : types) unmeasured_.emplace(type, type);
  for (TypeModel* type : types) {
    if (unmeasured_.erase(type) != 0) measure_fields(*type);
  }
}

bool TypeReader::check_size(const TypeModel& type, Location where) {
  if (type.shape.size <= max_type_size) return true;
  context_.reporter
      .error(where, fmt::format("{} takes {} bytes or more, over the limit of 64 KiB for a type",
                                quote(type.name), type.shape.size))
      .help("a list with no 'capacity' keeps its items outside the type");
  return false;
}

/// Returns false if `holder` cannot have this type inline.
bool TypeReader::measure(const TypeModel& type, const FieldModel& holder) {
  if (is_inline_container(type)) {
    if (!measure(*type.item, holder)) return false;
    type.shape = {.alignment = type.kind == Kind::array ? 1U : 4U,
                  .varies = type.kind != Kind::array};
    absorb(type.shape, type.item->shape);
    const std::uint64_t start = type.kind == Kind::array ? 0 : type.shape.alignment;
    type.shape.size = align_up(start + type.count * type.item->shape.size, type.shape.alignment);
    if (!check_size(type, holder.where)) return false;
  }
  const auto again = std::find_if(measuring_.begin(), measuring_.end(),
                                  [&](const auto& step) { return step.first == &type; });
  if (again != measuring_.end()) {
    std::string cycle;
    for (auto step = again; step != measuring_.end(); ++step) {
      cycle += fmt::format("{}.{} -> ", step->first->name, step->second->name);
    }
    context_.reporter
        .error(holder.where,
               fmt::format("{} holds itself, in a cycle: {}{}", quote(type.name), cycle, type.name))
        .help("a type may hold itself only through a map, or a list with no 'capacity'");
    return false;
  }
  if (measuring_.size() < max_type_depth) {
    if (auto waiting = unmeasured_.extract(&type)) measure_fields(*waiting.mapped());
    if (type.shape.depth < max_type_depth) return true;
  }
  context_.reporter.error(
      holder.where,
      fmt::format("types are nested deeper than the limit of {} levels", max_type_depth));
  return false;
}

void TypeReader::measure_fields(TypeModel& type) {
  const bool is_union = type.kind == Kind::variant;
  TypeModel::Shape shape{.alignment = is_union ? 4U : 1U, .varies = is_union};
  std::uint64_t end = 0;
  for (FieldModel& field : type.fields) {
    if (field.type == nullptr) continue;
    measuring_.emplace_back(&type, &field);
    if (!measure(*field.type, field)) field.type = invalid_;
    measuring_.pop_back();
    const TypeModel::Shape& part = field.type->shape;
    absorb(shape, part);
    shape.has_range |= static_cast<bool>(field.range);
    end = is_union ? std::max(end, part.size) : align_up(end, part.alignment) + part.size;
  }
  if (is_union) end += shape.alignment;
  shape.size = std::max<std::uint64_t>(align_up(end, shape.alignment), 1);
  type.shape = shape;
  // Whatever holds a type that is too large is not to blame for it.
  if (!check_size(type, type.where)) type.shape.size = 1;
}

bool TypeReader::check_shared_items(const FieldModel& field) {
  for (const TypeModel* type = field.type; is_shared(*type) || is_inline_container(*type);
       type = type->item) {
    if (!is_shared(*type)) continue;
    if (!measure(*type->item, field)) return false;
    if (!type->item->shape.has_entity) continue;
    context_.reporter
        .error(field.where,
               fmt::format("{} is shared by all instances, so it cannot hold an entity",
                           quote(type->name)))
        .help("give each instance its own list with a capacity: {type: list<T>, capacity: 8}");
    return false;
  }
  return true;
}

void TypeReader::check_field(FieldModel& field) {
  if (!measure(*field.type, field) || !check_shared_items(field)) field.type = invalid_;
  if (field.range && !may_hold_number(*field.type)) {
    context_.reporter.error(
        field.where,
        fmt::format("'min' and 'max' are for numbers, and {} has none", quote(field.type->name)));
    field.range = {};
  }
}

}  // namespace prefab::compiler::detail
