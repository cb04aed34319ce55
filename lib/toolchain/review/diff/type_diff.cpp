#include <toolchain/review/diff/type_diff.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>

#include <prefab/schema/detail/layout.hpp>
#include <toolchain/emit/encode.hpp>

namespace prefab::review {
namespace {

using prefab::detail::is_number;

std::string_view section_word(const TypeModel& type) {
  if (type.role != Role::value) return type.role == Role::event ? "event" : "component";
  if (type.kind == Kind::structure) return "struct";
  return type.kind == Kind::variant ? "union" : type.kind == Kind::flags ? "flags" : "enum";
}

/// Whether every number of one kind is exactly one of the other.
bool holds_all(Kind from, Kind to) {
  const auto limits = [](Kind kind) {
    return prefab::detail::with_number_type(kind, [](auto zero) {
      using Limits = std::numeric_limits<decltype(zero)>;
      return std::array<int, 3>{Limits::digits, Limits::is_signed ? 1 : 0,
                                Limits::is_integer ? 0 : 1};
    });
  };
  return std::ranges::equal(limits(from), limits(to), std::less_equal<>());
}

bool is_narrower(const Range& after, const Range& before) {
  return (after.min && (!before.min || *after.min > *before.min)) ||
         (after.max && (!before.max || *after.max < *before.max));
}

class TypeDiffer {
 public:
  TypeDiffer(const Side& before, const Side& after, Judge& judge)
      : before_(before), after_(after), judge_(judge) {}

  std::vector<TypeChange> compare(const std::function<bool(const TypeModel&)>& is_sound) {
    const std::vector<const TypeModel*>& old_types = before_.project.schema.definitions;
    const std::vector<const TypeModel*>& new_types = after_.project.schema.definitions;
    const Alignment alignment =
        align_definitions(std::vector<const Definition*>(old_types.begin(), old_types.end()),
                          std::vector<const Definition*>(new_types.begin(), new_types.end()));
    for (std::size_t index = 0; index < old_types.size(); ++index) {
      const TypeModel& was = *old_types[index];
      if (alignment.new_of[index] != unpaired) {
        successors_.emplace(&was, new_types[alignment.new_of[index]]);
      } else if (!after_.bundle && is_sound(was)) {
        // Any other type is only in the fields that have it, and those are listed.
        changes_.push_back({was.name,
                            {},
                            ChangeKind::removed,
                            "kind",
                            std::string(section_word(was)),
                            {},
                            was.role == Role::value ? none : migrates,
                            {was.where, true}});
      }
    }
    for (std::size_t index = 0; index < new_types.size(); ++index) {
      type_ = new_types[index];
      if (!is_sound(*type_)) continue;
      if (alignment.old_of[index] != unpaired) {
        compare_type(*old_types[alignment.old_of[index]], *type_);
      } else if (!before_.bundle) {
        changes_.push_back({type_->name,
                            {},
                            ChangeKind::added,
                            "kind",
                            {},
                            std::string(section_word(*type_)),
                            none,
                            {type_->where}});
      }
    }
    return std::move(changes_);
  }

 private:
  using enum Migration;

  void note(const Definition& of, std::string_view aspect, std::string_view before,
            std::string_view after, Migration effect) {
    if (before == after) return;
    changes_.push_back({type_->name,
                        &of == type_ ? std::string_view() : of.name,
                        ChangeKind::changed,
                        aspect,
                        std::string(before),
                        std::string(after),
                        effect,
                        {of.where}});
  }

  void compare_type(const TypeModel& was, const TypeModel& is) {
    note(is, "name", was.name, is.name, migrates);
    note(is, "kind", section_word(was), section_word(is), may_fail);
    if (was.kind != is.kind) return;
    const auto storage_word = [](Storage storage) {
      return storage == Storage::gapped ? "gapped" : "archetype";
    };
    note(is, "storage", storage_word(was.storage), storage_word(is.storage), none);
    if (is.kind == Kind::structure || is.kind == Kind::variant) return compare_fields(was, is);
    note(is, "type", was.item->name, is.item->name, migrates);
    compare_enumerators(was, is);
  }

  void compare_enumerators(const TypeModel& was, const TypeModel& is) {
    std::deque<Definition> storage;
    const auto define = [&](const EnumeratorModel& one) {
      return &storage.emplace_back(Definition{one.text, one.where, {}, one.was});
    };
    const auto old_ones = keys_of<const Definition*>(was.enumerators, define);
    const auto new_ones = keys_of<const Definition*>(is.enumerators, define);
    const Alignment alignment = align_definitions(old_ones, new_ones);
    const auto number_of = [](const TypeModel& type, std::size_t index) {
      const std::uint64_t bits = type.enumerators[index].value;
      return prefab::detail::is_signed(type.item->kind)
                 ? std::to_string(static_cast<std::int64_t>(bits))
                 : std::to_string(bits);
    };
    for (std::size_t index = 0; index < old_ones.size(); ++index) {
      if (alignment.new_of[index] != unpaired) continue;
      changes_.push_back({is.name,
                          old_ones[index]->name,
                          ChangeKind::removed,
                          {},
                          {},
                          {},
                          may_fail,
                          {old_ones[index]->where, true}});
    }
    for (std::size_t index = 0; index < new_ones.size(); ++index) {
      const Definition& one = *new_ones[index];
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) {
        changes_.push_back({is.name, one.name, ChangeKind::added, {}, {}, {}, none, {one.where}});
        continue;
      }
      note(one, "name", old_ones[partner]->name, one.name, migrates);
      note(one, "number", number_of(was, partner), number_of(is, index), migrates);
    }
  }

  void compare_fields(const TypeModel& was, const TypeModel& is) {
    const bool is_union = is.kind == Kind::variant;
    const Alignment& alignment = judge_.align_fields(was, is);
    const std::vector<bool> moved = alignment.moved();
    for (std::size_t index = 0; index < was.fields.size(); ++index) {
      const FieldModel& field = was.fields[index];
      if (alignment.new_of[index] != unpaired) continue;
      changes_.push_back({is.name,
                          field.name,
                          ChangeKind::removed,
                          "type",
                          name_of_type(field),
                          {},
                          is_union ? may_fail : migrates,
                          {field.where, true}});
    }
    for (std::size_t index = 0; index < is.fields.size(); ++index) {
      const FieldModel& field = is.fields[index];
      const std::size_t partner = alignment.old_of[index];
      if (partner == unpaired) {
        const bool is_harmless = is_union && index >= was.fields.size() && has_same_layout(was, is);
        changes_.push_back({is.name,
                            field.name,
                            ChangeKind::added,
                            "type",
                            {},
                            name_of_type(field),
                            is_harmless ? none : migrates,
                            {field.where}});
        continue;
      }
      if (moved[index]) {
        changes_.push_back({is.name,
                            field.name,
                            ChangeKind::moved,
                            "index",
                            std::to_string(partner),
                            std::to_string(index),
                            migrates,
                            {field.where}});
      }
      compare_field(was.fields[partner], field);
    }
  }

  void compare_field(const FieldModel& was, const FieldModel& is) {
    note(is, "name", was.name, is.name, migrates);
    if (const Migration effect = conversion(was.type, is.type); effect != none) {
      // Two types may share a name, once one has been renamed.
      changes_.push_back({type_->name,
                          is.name,
                          ChangeKind::changed,
                          "type",
                          name_of_type(was),
                          name_of_type(is),
                          effect,
                          {is.where}});
    }
    note(is, "range", '{' + range_text(was.range, Notation::yaml) + '}',
         '{' + range_text(is.range, Notation::yaml) + '}',
         is_narrower(is.range, was.range) ? may_fail : none);
    const bool is_written = was.written_default != nullptr || is.written_default != nullptr;
    if (!is_written || was.default_value == nullptr || is.default_value == nullptr) return;
    const Place nowhere;
    if (judge_.likeness({was.default_value, &nowhere}, {is.default_value, &nowhere}) !=
        Likeness::different)
      return;
    note(is, "default", value_text(*was.default_value, nowhere),
         value_text(*is.default_value, nowhere), none);
  }

  static std::string name_of_type(const FieldModel& field) {
    return std::string(field.type == nullptr ? "null" : field.type->name);
  }

  /// Apart from what has changed within a named type, which is listed under that.
  Migration conversion(const TypeModel* from, const TypeModel* to) const {
    if (from == nullptr || to == nullptr) return from == to ? none : may_fail;
    if (is_number(from->kind) && is_number(to->kind))
      return from->kind == to->kind ? none : holds_all(from->kind, to->kind) ? migrates : may_fail;
    const auto is_list = [](Kind kind) { return kind == Kind::list || kind == Kind::inline_list; };
    if ((is_list(from->kind) && is_list(to->kind)) ||
        (from->kind == to->kind && to->kind >= Kind::array)) {
      const auto room = [](const TypeModel* type) {
        return type->is_shared() ? ~std::uint32_t{0} : type->count;
      };
      const Migration own = room(from) == room(to)  ? none
                            : room(from) < room(to) ? migrates
                                                    : may_fail;
      return std::max(own, conversion(from->item, to->item));
    }
    if (from->kind < Kind::enumeration) return from->kind == to->kind ? none : may_fail;
    const auto successor = successors_.find(from);
    return successor != successors_.end() && successor->second == to ? none : may_fail;
  }

  bool has_same_layout(const TypeModel& was, const TypeModel& is) {
    if (registries_.empty()) {
      for (const Side* side : {&before_, &after_}) {
        if (!side->project.report) return false;
      }
      for (const Side* side : {&before_, &after_})
        registries_.push_back(
            prefab::detail::make_registry(to_schema(side->project.schema)).value());
    }
    const Type& old_layout = *registries_[0]->find(was.name).value();
    const Type& new_layout = *registries_[1]->find(is.name).value();
    return old_layout.size == new_layout.size && old_layout.alignment == new_layout.alignment;
  }

  const Side& before_;
  const Side& after_;
  Judge& judge_;
  std::unordered_map<const TypeModel*, const TypeModel*> successors_;
  std::vector<std::unique_ptr<Registry>> registries_;
  const TypeModel* type_ = nullptr;  // The new form of the one at hand.
  std::vector<TypeChange> changes_;
};

}  // namespace

std::vector<TypeChange> compare_types(const Side& before, const Side& after, Judge& judge,
                                      const std::function<bool(const TypeModel&)>& is_sound) {
  return TypeDiffer(before, after, judge).compare(is_sound);
}

}  // namespace prefab::review
