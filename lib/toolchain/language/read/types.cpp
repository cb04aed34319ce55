#include <toolchain/language/read/types.hpp>

#include <fmt/format.h>

#include <bit>

#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/cpp_types.hpp>
#include <toolchain/language/formula/scalars.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/shapes.hpp>
#include <toolchain/language/read/values.hpp>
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

FieldModel TypeReader::read_field(const FieldSyntax& syntax) {
  FieldModel field{Definition::of(syntax), invalid_};
  if (syntax.type != nullptr) {
    Counts counts{syntax.capacity, syntax.size};
    field.type = read_expression(syntax.type->text(), syntax.type->where, counts, 0);
    if (const Node* unused = counts.size != nullptr ? counts.size : counts.capacity;
        unused != nullptr && field.type != invalid_) {
      context_.reporter.error(unused->where,
                              unused == counts.size
                                  ? "'size' is only for an array; a list has a 'capacity'"
                                  : "'capacity' is only for a list; an array has a 'size'");
      field.type = invalid_;
    }
  }
  field.written_default = syntax.default_value;
  field.range = {read_bound(syntax.min), read_bound(syntax.max)};
  if (field.range.min && field.range.max && *field.range.min > *field.range.max) {
    context_.reporter.error(syntax.min->where, "'min' is greater than 'max'");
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

void TypeReader::read_members(TypeModel& type, const TypeSyntax& syntax) {
  if (type.kind == Kind::variant) {
    for (const MemberSyntax& one : syntax.members) {
      context_.check_identifier(one.name, "a union's case");
      type.fields.push_back({Definition::of(one), read_case_type(*one.value)});
      context_.add_member(type, one.name, type.fields.size() - 1, "case");
    }
  } else {
    read_enumerators(type, syntax);
  }
  if (type.is_incomplete) return;
  for (const Renaming& renaming : syntax.renamed) add_old_name(type, renaming);
}

const TypeModel* TypeReader::read_case_type(const Node& node) {
  if (node.has_no_fields()) return nullptr;
  const TypeModel* type = nullptr;
  if (node.has_text()) type = context_.find_type(name_of(node), Role::value);
  if (type != nullptr && type->kind == Kind::structure) return type;
  if (type != nullptr || !node.has_text())
    context_.mismatch(node, "the name of a struct, or null, for a union's case");
  return invalid_;
}

const TypeModel* TypeReader::read_integer_type(const Node* node, bool is_flags) {
  if (node == nullptr) return context_.project.schema.find(is_flags ? "u32" : "i32");
  const TypeModel* type = context_.project.schema.find(node->text());
  if (type != nullptr && prefab::detail::is_integer(type->kind) &&
      !(is_flags && prefab::detail::is_signed(type->kind))) {
    context_.use(NameKind::type, name_of(*node), *type);
    return type;
  }
  context_.mismatch(*node, is_flags ? "an unsigned integer type, u8 to u64"
                                    : "an integer type, i8 to i64 or u8 to u64");
  return context_.project.schema.find(is_flags ? "u64" : "i64");
}

void TypeReader::check_room(const TypeModel& type, std::span<const MemberSyntax> members) {
  const bool is_flags = type.kind == Kind::flags;
  const std::uint64_t bits =
      type.shape.size * 8 - (prefab::detail::is_signed(type.item->kind) ? 1 : 0);
  const std::uint64_t room =
      is_flags ? bits : std::uint64_t{1} << std::min<std::uint64_t>(bits, 32);
  if (members.size() <= room || members.front().value != nullptr) return;
  context_.reporter
      .error(members[prefab::detail::to_size(room)].name.where,
             fmt::format("{} has {} {}, but {} has room for {}", quote(type.name), members.size(),
                         is_flags ? "flags" : "values", type.item->name, room))
      .help("give it a larger 'type'");
}

void TypeReader::read_enumerators(TypeModel& type, const TypeSyntax& syntax) {
  const bool is_flags = type.kind == Kind::flags;
  type.item = read_integer_type(syntax.integer, is_flags);
  type.shape = type.item->shape;
  check_room(type, syntax.members);
  ValueReader values(context_);
  const Value* zero = values.implied(*type.item, {});
  for (const MemberSyntax& member : syntax.members) {
    const auto index = static_cast<std::uint32_t>(type.enumerators.size());
    const Value* written = member.value == nullptr
                               ? nullptr
                               : values.merge(*zero, *member.value, Site::settled("a schema"));
    const std::uint64_t number = written != nullptr ? written->bits
                                 : is_flags         ? std::uint64_t{1} << (index % 64)
                                                    : index;
    context_.check_identifier(member.name, is_flags ? "a flag" : "an enum's value");
    type.enumerators.push_back({member.name, number});
    context_.add_member(type, member.name, index, "value");
    if (written != nullptr && written->is_tainted) continue;
    const auto [taken, is_new] = type.by_value.emplace(number, index);
    if (is_new || written == nullptr) continue;
    const EnumeratorModel& other = type.enumerators[taken->second];
    context_.reporter
        .error(member.value->where, fmt::format("{} has the same number as {}",
                                                quote(member.name.text), quote(other.text)))
        .note(other.where, "which is given here");
  }
}

void TypeReader::add_old_name(TypeModel& type, const Renaming& renaming) {
  const auto& [old_name, new_name] = renaming;
  const auto member_at = [&](std::size_t index) {
    return type.fields.empty() ? Name(type.enumerators[index])
                               : Name{type.fields[index].name, type.fields[index].where};
  };
  const auto found = type.members.find(new_name.text);
  if (found == type.members.end()) {
    context_.unknown(new_name,
                     fmt::format("{} has no {} to take the old name {}", quote(type.name),
                                 quote(new_name.text), quote(old_name.text)),
                     [&](Suggestion& suggestion) {
                       for (const auto& [name, index] : type.members)
                         suggestion.offer(member_at(index).text);
                     });
    return;
  }
  const std::uint32_t index = found->second;
  context_.use(NameKind::value, new_name, member_at(index), new_name.text != member_at(index).text);
  context_.check_identifier(old_name, "a member");
  context_.add_member(type, old_name, index, type.fields.empty() ? "value" : "case");
  (type.fields.empty() ? type.enumerators[index].was : type.fields[index].was).push_back(old_name);
}

}  // namespace prefab::toolchain
