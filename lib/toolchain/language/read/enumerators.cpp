#include <toolchain/language/read/enumerators.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

class EnumeratorReader {
 public:
  explicit EnumeratorReader(Context& context) : context_(context), values_(context) {}

  void read(TypeModel& type, const Node& body) {
    const bool is_flags = type.kind == Kind::flags;
    const bool keys_known =
        body.is(NodeKind::list) ||
        context_.check_keys(body, {"values", "type", "doc"}, describe_kind(type));
    type.item = read_storage_type(body.find("type"), is_flags);
    type.shape = type.item->shape;
    const Node* values = body.is(NodeKind::list) ? &body : body.find("values");
    if (values == nullptr || values->is_nothing() || values->size == 0) {
      if (keys_known) context_.reporter.error(type.where, quote(type.name) + " has no values");
    } else if (values->is(NodeKind::list)) {
      number_in_order(type, context_.names(values, "a name"));
    } else if (values->is(NodeKind::map) && !is_flags) {
      read_numbered(type, *values);
    } else {
      context_.mismatch(*values, "a list of names");
    }
    type.is_incomplete = type.enumerators.empty();
  }

 private:
  const TypeModel* read_storage_type(const Node* node, bool is_flags) {
    if (node == nullptr) return context_.project.schema.find(is_flags ? "u32" : "i32");
    const TypeModel* type = context_.project.schema.find(node->text());
    if (type != nullptr && prefab::detail::is_integer(type->kind) &&
        !(is_flags && prefab::detail::is_signed(type->kind))) {
      return type;
    }
    context_.mismatch(*node, is_flags ? "an unsigned integer type, u8 to u64"
                                      : "an integer type, i8 to i64 or u8 to u64");
    return context_.project.schema.find(is_flags ? "u64" : "i64");
  }

  void add_enumerator(TypeModel& type, const Name& name, std::uint64_t value) {
    context_.check_identifier(name, type.kind == Kind::flags ? "a flag" : "an enum's value");
    type.by_value.emplace(value, type.enumerators.size());
    type.enumerators.push_back({name, value});
    context_.add_member(type, name, type.enumerators, "value");
  }

  void number_in_order(TypeModel& type, const std::vector<Name>& names) {
    const bool is_flags = type.kind == Kind::flags;
    const std::uint64_t bits =
        type.shape.size * 8 - (prefab::detail::is_signed(type.item->kind) ? 1 : 0);
    const std::uint64_t room =
        is_flags ? bits : std::uint64_t{1} << std::min<std::uint64_t>(bits, 32);
    if (names.size() > room) {
      context_.reporter
          .error(names[room].where,
                 fmt::format("{} has {} {}, but {} has room for {}", quote(type.name), names.size(),
                             is_flags ? "flags" : "values", type.item->name, room))
          .help("give it a larger 'type'");
    }
    for (std::uint64_t index = 0; index < names.size(); ++index) {
      add_enumerator(type, names[index], is_flags ? std::uint64_t{1} << (index % 64) : index);
    }
  }

  void read_numbered(TypeModel& type, const Node& values) {
    std::unordered_map<std::uint64_t, Name> taken;
    const Value* zero = values_.implied(*type.item, {});
    for (const auto& [key, node] : values.entries()) {
      const Value* number = values_.merge(*zero, node, Site::constant("a schema"));
      add_enumerator(type, name_of(key), number->bits);
      if (number->is_tainted) continue;
      if (const auto [other, is_new] = taken.emplace(number->bits, name_of(key)); !is_new) {
        context_.reporter
            .error(node.where, fmt::format("{} has the same number as {}", quote(key.text()),
                                           quote(other->second.text)))
            .note(other->second.where, "which is given here");
      }
    }
  }

  Context& context_;
  ValueReader values_;
};

}  // namespace

void read_enumerators(TypeModel& type, const Node& body, Context& context) {
  EnumeratorReader(context).read(type, body);
}

}  // namespace prefab::toolchain
