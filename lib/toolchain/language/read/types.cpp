#include <toolchain/language/read/types.hpp>

#include <fmt/format.h>

#include <bit>

#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/cpp_types.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/scalars.hpp>
#include <toolchain/language/read/shapes.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::handle_size;
using prefab::detail::max_type_depth;
using prefab::detail::max_type_size;

}  // namespace

TypeReader::TypeReader(Context& context)
    : context_(context), invalid_(&context.project.schema.storage.emplace_back()) {
  invalid_->shape.size = 1;
  for (const prefab::detail::BuiltIn& built_in : prefab::detail::built_ins) {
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

const TypeModel* TypeReader::named_type(std::string_view name, Location where) {
  const bool is_known = context_.project.schema.find(name) != nullptr;
  if (std::string hint = is_known ? "" : type_hint(name); !hint.empty()) {
    context_.reporter
        .error(where,
               is_identifier(name) ? "unknown type " + quote(name) : quote(name) + " is not a type")
        .help(std::move(hint));
    return invalid_;
  }
  const TypeModel* named = context_.find_type({name, where}, Role::value);
  return named == nullptr ? invalid_ : named;
}

const TypeModel* TypeReader::read_expression(std::string_view text, Location where, Counts& counts,
                                             std::size_t depth) {
  text = trim(text);
  const std::size_t open = text.find('<');
  const std::string_view head = trim(text.substr(0, open));
  if (head != "list" && head != "array" && head != "map") return named_type(text, where);
  if (depth >= max_type_depth) {
    report_deep_types(context_.reporter, where);
    return invalid_;
  }
  if (open == text.npos || !text.ends_with('>') || text.find(',') != text.npos) {
    context_.reporter.error(where, quote(text) + " is not a type").help(type_hint(text));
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
  if (type.is_shared())
    type.shape = {.size = handle_size, .alignment = handle_size, .varies = true};
  return &type;
}

}  // namespace prefab::toolchain
