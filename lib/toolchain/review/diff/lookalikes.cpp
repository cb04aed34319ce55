#include <toolchain/review/diff/lookalikes.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

using Traits = std::vector<std::size_t>;  // Hashes, sorted.

void gather_traits(const Place& place, const std::string& path, Traits& traits) {
  const auto add = [&](const std::string& text) {
    traits.push_back(std::hash<std::string>{}(text));
  };
  const auto add_value = [&](const Value& value) {
    const std::string whole = path + ':' + std::string(value.type->name);
    add(whole);
    for_each_part(value, [&](const Value& part, const FieldModel* field) {
      if (!part.is_default) add(whole + step_text(field->name) + value_text(part, place));
    });
  };
  add(path);
  for (const ResolvedComponent* component : place.entity->components_by_name())
    add_value(*component->value);
  for (const ResolvedEvent* event : place.entity->events) add_value(*event->value);
  for (const ResolvedChild* child : place.entity->children_in_order())
    gather_traits(place.below(*child), path + '/' + std::string(child->name), traits);
}

Traits traits_of(const Place* child) {
  Traits traits;
  gather_traits(*child, {}, traits);
  std::sort(traits.begin(), traits.end());
  return traits;
}

double share_in_common(const Traits& left, const Traits& right) {
  Traits both;
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(),
                        std::back_inserter(both));
  // Being an entity is not something to have in common.
  if (both.size() < 2) return 0;
  return static_cast<double>(2 * both.size()) / static_cast<double>(left.size() + right.size());
}

}  // namespace

void spell_out(const Place& place, std::string& text) {
  for (const ResolvedComponent* component : place.entity->components_by_name()) {
    text.append(component->type->name).append(value_text(*component->value, place));
  }
  for (const ResolvedEvent* event : place.entity->events) {
    text.append(event->value->type->name).append(value_text(*event->value, place));
  }
  for (const ResolvedChild* child : place.entity->children_in_order()) {
    text.append(json_string(child->name)) += '(';
    spell_out(place.below(*child), text);
    text += ')';
  }
}

/// A level may have lost and gained thousands, so each added child is held only against the few
/// that share the most of its rare traits. Its name is one of those.
Alignment pair_resembling(std::span<const Place* const> removed,
                          std::span<const Place* const> added) {
  constexpr std::size_t most_holders = 16;
  constexpr std::size_t most_candidates = 4;
  Alignment alignment(removed.size(), added.size());
  if (removed.empty()) return alignment;
  const auto old_traits = keys_of<Traits>(removed, traits_of);
  const auto name_trait = [](const Place* child) {
    return std::hash<std::string_view>{}(child->child->name);
  };
  std::unordered_map<std::size_t, std::vector<std::size_t>> holders;
  for (std::size_t index = 0; index < removed.size(); ++index) {
    for (const std::size_t trait : old_traits[index]) holders[trait].push_back(index);
    holders[name_trait(removed[index])].push_back(index);
  }
  std::vector<std::tuple<double, bool, std::size_t, std::size_t>> pairs;  // The best first.
  for (std::size_t index = 0; index < added.size(); ++index) {
    const Traits traits = traits_of(added[index]);
    std::map<std::size_t, std::ptrdiff_t> votes;
    const auto vote = [&](std::size_t trait) {
      const auto found = holders.find(trait);
      if (found == holders.end() || found->second.size() > most_holders) return;
      for (const std::size_t holder : found->second) ++votes[holder];
    };
    std::ranges::for_each(traits, vote);
    vote(name_trait(added[index]));
    // Among many that are all alike, the one in the same position is the best guess.
    if (index < removed.size()) ++votes[index];
    auto ranked = keys_of<std::pair<std::ptrdiff_t, std::size_t>>(
        votes, [](const auto& one) { return std::pair(-one.second, one.first); });
    std::sort(ranked.begin(), ranked.end());
    for (const auto& [count, other] :
         std::span(ranked).first(std::min(ranked.size(), most_candidates))) {
      const double share = share_in_common(old_traits[other], traits);
      if (share > 0.5)
        pairs.emplace_back(-share, removed[other]->child->name != added[index]->child->name, index,
                           other);
    }
  }
  std::sort(pairs.begin(), pairs.end());
  for (const auto& [share, is_renamed, index, other] : pairs) {
    if (alignment.old_of[index] != unpaired || alignment.new_of[other] != unpaired) continue;
    alignment.old_of[index] = other;
    alignment.new_of[other] = index;
  }
  return alignment;
}

std::vector<std::pair<std::string_view, std::string_view>> find_lookalikes(const Diff& diff) {
  struct Names {
    std::vector<std::string_view> removed;
    std::vector<std::string_view> added;
  };
  Names all;
  for (const Change& change : diff.changes) {
    if (change.delta->subject != Subject::prefab) continue;
    if (change.delta->kind == ChangeKind::removed) all.removed.push_back(change.prefab);
    if (change.delta->kind == ChangeKind::added) all.added.push_back(change.prefab);
  }
  if (all.removed.empty() || all.added.empty()) return {};
  const auto values_of = [](const Project& project, std::string_view name) {
    std::string text;
    spell_out({project.find_prefab(name)->root}, text);
    return text;
  };
  std::unordered_map<std::string, Names> by_values;
  for (const std::string_view name : all.removed) {
    by_values[values_of(*diff.before, name)].removed.push_back(name);
  }
  for (const std::string_view name : all.added) {
    by_values[values_of(*diff.after, name)].added.push_back(name);
  }
  std::vector<std::pair<std::string_view, std::string_view>> pairs;
  for (const auto& [values, names] : by_values) {
    if (values.empty() || names.removed.size() != 1 || names.added.size() != 1) continue;
    pairs.emplace_back(names.removed.front(), names.added.front());
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

}  // namespace prefab::review
