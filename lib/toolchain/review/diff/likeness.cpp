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

const SharedMap<const Value*>& entries_of(const Value& map) {
  static const SharedMap<const Value*> none;
  return map.map == nullptr ? none : *map.map;
}

/// The present name in `type` of an enum's value, which it may know by an old one.
std::string_view present_name(const TypeModel& type, std::string_view name) {
  const auto found = type.members.find(name);
  return found == type.members.end() ? name : type.enumerators[found->second].text;
}

/// Whether the names of `from` are, in the type of `to`, those of `to`.
bool become_names_of(const Value& from, const Value& to) {
  std::vector<std::string_view> names = enumerator_names(from);
  for (std::string_view& name : names) name = present_name(*to.type, name);
  return std::ranges::is_permutation(names, enumerator_names(to));
}

/// Whether a path of the other side names, with `was` followed, what `target` does.
bool leads_to(std::string_view path, const Bound& target) {
  const Place* root = target.place;
  while (root->parent != nullptr) root = root->parent;
  const ResolvedEntity* entity = root->entity;
  std::string present;
  for (path.remove_prefix(1); !path.empty();) {
    const ResolvedChild* child = entity->find_child(take_until(path, '/'));
    if (child == nullptr) return false;
    present.append("/").append(child->name);
    entity = child->entity;
  }
  return present == target.target();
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
  if (before.is_computed || after.is_computed) {
    return identical_if(before.is_computed == after.is_computed &&
                        with_new_parameter_names(value_text(before)) == value_text(after));
  }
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

std::string Judge::with_new_parameter_names(std::string formula) const {
  for (std::size_t at = formula.find('$'); at != formula.npos; at = formula.find('$', at + 1)) {
    const std::string_view name = leading_word(std::string_view(formula).substr(at + 1));
    if (const auto found = renamed_parameters.find(name); found != renamed_parameters.end())
      formula.replace(at + 1, name.size(), found->second);
  }
  return formula;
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

const std::vector<std::string_view>& Judge::unequal_keys(const Bound& before, const Bound& after) {
  using Pair = std::pair<const Value*, const Value*>;
  const auto is_edit = [](const Value* map) {
    return map->overrode != nullptr && map->overrode->form == Form::literal &&
           map->overrode->map != nullptr;
  };
  // A chain of bases may be too long for recursion.
  std::vector<Pair> chain{{before.value, after.value}};
  while (!keys_.contains(chain.back()) && is_edit(chain.back().first) &&
         is_edit(chain.back().second))
    chain.emplace_back(chain.back().first->overrode, chain.back().second->overrode);
  const std::vector<std::string_view>* below = nullptr;
  for (; !chain.empty(); chain.pop_back()) {
    const Pair maps = chain.back();
    if (!keys_.contains(maps)) {
      std::vector<std::string_view> keys =
          below == nullptr ? std::vector<std::string_view>() : *below;
      for (const Value* map : {maps.first, maps.second}) {
        entries_of(*map).for_each_difference(
            below == nullptr ? SharedMap<const Value*>() : *map->overrode->map,
            [&](std::string_view key) { keys.push_back(key); });
      }
      std::sort(keys.begin(), keys.end());
      keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
      std::erase_if(keys, [&](std::string_view key) {
        const Value* was = maps.first->find_entry(key);
        const Value* is = maps.second->find_entry(key);
        if (was == nullptr || is == nullptr) return was == is;
        return likeness({was, before.place}, {is, after.place}) == Likeness::identical;
      });
      keys.shrink_to_fit();
      keys_.emplace(maps, std::move(keys));
    }
    below = &keys_.at(maps);
  }
  return *below;
}

Likeness Judge::of_maps(const Bound& before, const Bound& after) {
  Likeness result = Likeness::identical;
  for (const std::string_view key : unequal_keys(before, after)) {
    const Value* was = before.value->find_entry(key);
    const Value* is = after.value->find_entry(key);
    if (was == nullptr || is == nullptr) return Likeness::different;
    result = std::max(result, likeness({was, before.place}, {is, after.place}));
  }
  return result;
}

bool Judge::have_same_case(const Value& before, const Value& after) {
  const FieldModel& was = *before.active_case();
  const FieldModel& is = *after.active_case();
  return is.answers_to(was.name) || was.answers_to(is.name);
}

bool Judge::have_matching_payloads(const Value& before, const Value& after) {
  return before.type->kind == Kind::variant && after.type->kind == Kind::variant &&
         before.payload != nullptr && after.payload != nullptr && have_same_case(before, after);
}

bool Judge::have_same_target(const Bound& before, const Bound& after) const {
  const std::optional<std::string> was = before.target();
  const std::optional<std::string> is = after.target();
  if (!was || !is || was == is) return was == is;
  const auto [from, to] = moved_child;
  const auto is_within = [](const std::string& path, std::string_view child) {
    return path.starts_with(child) && (path.size() == child.size() || path[child.size()] == '/');
  };
  if (!from.empty() && is_within(*was, from) && is_within(*is, to) &&
      was->substr(from.size()) == is->substr(to.size()))
    return true;
  return leads_to(*was, after) || leads_to(*is, before);
}

Likeness Judge::of_unions(const Bound& before, const Bound& after) {
  const FieldModel* was = before.value->active_case();
  const FieldModel* is = after.value->active_case();
  if (was == nullptr || is == nullptr) return identical_if(was == is);
  if (!have_same_case(*before.value, *after.value)) return Likeness::different;
  if (was->type == nullptr || is->type == nullptr) {
    const TypeModel* fields = was->type == nullptr ? is->type : was->type;
    return identical_if(fields == nullptr || fields->fields.empty());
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
    case Kind::entity: return have_same_target(before, after);
    case Kind::enumeration:
    case Kind::flags: return become_names_of(was, is) || become_names_of(is, was);
    default: return was.bits == is.bits;
  }
}

}  // namespace prefab::review
