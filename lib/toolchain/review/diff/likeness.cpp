#include <toolchain/review/diff/likeness.hpp>

#include <algorithm>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

/// A smaller value is compared again sooner than it is looked up.
constexpr std::uint32_t least_weight_to_remember = 16;

Likeness identical_if(bool equal) { return equal ? Likeness::identical : Likeness::different; }

bool has_items(Kind kind) { return is_sequence(kind) || prefab::detail::is_vector(kind); }

bool is_renamed(const std::unordered_map<std::string_view, std::string_view>& renames,
                std::string_view before, std::string_view after) {
  const auto found = renames.find(before);
  return found != renames.end() && found->second == after;
}

}  // namespace

const Alignment& Judge::align_fields(const TypeModel& before, const TypeModel& after) {
  if (const auto found = fields_.find({&before, &after}); found != fields_.end())
    return found->second;
  const auto address = [](const FieldModel& field) { return &field; };
  return fields_
      .emplace(std::pair(&before, &after),
               align_definitions(keys_of<const Definition*>(before.fields, address),
                                 keys_of<const Definition*>(after.fields, address)))
      .first->second;
}

Likeness Judge::likeness(const Bound& before, const Bound& after) {
  if (before.open != nullptr && after.open != nullptr) {
    return identical_if(is_same_argument(before, after));
  }
  if (before.open != nullptr || after.open != nullptr) {
    // The one that is not open may still take each of its parts from the same parameter.
    const bool has_parts = !before.value->items().empty() && !after.value->items().empty();
    return has_parts ? of_literals(before, after) : Likeness::different;
  }
  if (after.value->weight < least_weight_to_remember || before.value->is_dynamic ||
      after.value->is_dynamic) {
    return of_literals(before, after);
  }
  const std::pair key(before.value, after.value);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  const Likeness result = of_literals(before, after);
  return known_[key] = result;
}

bool Judge::is_same_argument(const Bound& before, const Bound& after) const {
  const std::string_view was = before.open->name;
  const std::string_view is = after.open->name;
  return (was == is || is_renamed(renamed_parameters, was, is)) &&
         before.open_name().substr(was.size()) == after.open_name().substr(is.size());
}

Likeness Judge::of_literals(const Bound& before, const Bound& after) {
  const Kind kind = after.value->type->kind;
  const Kind old_kind = before.value->type->kind;
  if (has_items(kind) && has_items(old_kind)) return of_items(before, after);
  if (kind != old_kind) {
    return identical_if(value_text(before, {Notation::json}) ==
                        value_text(after, {Notation::json}));
  }
  switch (kind) {
    case Kind::structure: return of_structs(before, after);
    case Kind::map: return of_maps(before, after);
    case Kind::variant: return of_unions(before, after);
    default: return identical_if(equal_leaves(before, after));
  }
}

Likeness Judge::of_structs(const Bound& before, const Bound& after) {
  const TypeModel& was = *before.value->type;
  const TypeModel& is = *after.value->type;
  if (was.fields.size() != is.fields.size()) return Likeness::different;
  const Alignment& alignment = align_fields(was, is);
  Likeness result = Likeness::identical;
  for (std::size_t index = 0; index < is.fields.size() && result != Likeness::different; ++index) {
    const std::size_t partner = alignment.old_of[index];
    if (partner == unpaired) return Likeness::different;
    if (was.fields[partner].name != is.fields[index].name) result = Likeness::renamed;
    result = std::max(result, likeness(before.item(partner), after.item(index)));
  }
  return result;
}

Likeness Judge::of_items(const Bound& before, const Bound& after) {
  const std::size_t count = after.value->items().size();
  Likeness result = identical_if(before.value->items().size() == count);
  for (std::size_t index = 0; index < count && result != Likeness::different; ++index) {
    result = std::max(result, likeness(before.item(index), after.item(index)));
  }
  return result;
}

Likeness Judge::of_maps(const Bound& before, const Bound& after) {
  const auto was = before.value->entries();
  const auto is = after.value->entries();
  Likeness result = identical_if(was.size() == is.size());
  for (std::size_t index = 0; index < is.size() && result != Likeness::different; ++index) {
    if (was[index].first != is[index].first) return Likeness::different;
    result = std::max(result,
                      likeness({was[index].second, before.place}, {is[index].second, after.place}));
  }
  return result;
}

Likeness Judge::of_unions(const Bound& before, const Bound& after) {
  const FieldModel* was = before.value->active_case();
  const FieldModel* is = after.value->active_case();
  if (was == nullptr || is == nullptr) return identical_if(was == is);
  if (was->name != is->name) return Likeness::different;
  if (was->type == nullptr || is->type == nullptr) {
    return identical_if(value_text(before) == value_text(after));
  }
  return likeness({before.value->payload, before.place}, {after.value->payload, after.place});
}

bool Judge::equal_leaves(const Bound& before, const Bound& after) const {
  const Value& was = *before.value;
  const Value& is = *after.value;
  switch (is.type->kind) {
    case Kind::string:
    case Kind::asset: return was.text() == is.text();
    case Kind::prefab:
      return was.text() == is.text() || is_renamed(renamed_prefabs, was.text(), is.text());
    case Kind::entity: return before.target() == after.target();
    case Kind::enumeration:
    case Kind::flags: {
      const std::vector<std::string_view> old_names = enumerator_names(was);
      const std::vector<std::string_view> new_names = enumerator_names(is);
      return std::is_permutation(old_names.begin(), old_names.end(), new_names.begin(),
                                 new_names.end());
    }
    default: return was.bits == is.bits;
  }
}

}  // namespace prefab::review
