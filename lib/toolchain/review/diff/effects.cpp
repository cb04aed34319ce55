#include <toolchain/review/diff/effects.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include <toolchain/review/diff/delta_lines.hpp>
#include <toolchain/review/diff/overriders.hpp>

namespace prefab::review {
namespace {

void take_in(Effect& effect, const Change& change) {
  effect.changes.push_back(&change);
  if (effect.nearest == nullptr || change.path.size() < effect.nearest->path.size()) {
    effect.nearest = &change;
  }
}

bool is_whole_prefab(const Delta& delta) {
  return delta.subject == Subject::prefab && delta.kind != ChangeKind::changed;
}

/// Equal for deltas that read the same, though they were found in different values.
std::string reading_of(const Delta& delta) {
  std::string key;
  for (const DigestLine& line :
       delta_lines(delta, delta.subject == Subject::child ? delta.name : "", true)) {
    key.append(1, line.sign).append(line.text).append(1, '\n');
  }
  return key;
}

std::vector<Effect> group_by_reading(const Diff& diff) {
  std::unordered_map<std::string, std::size_t> readings;
  std::unordered_map<const Delta*, std::size_t> reading_of_delta;
  std::map<std::tuple<std::size_t, Location, bool>, std::size_t> indices;
  std::vector<Effect> effects;
  for (const Change& change : diff.changes) {
    if (is_whole_prefab(*change.delta)) continue;
    const auto [reading, is_unread] = reading_of_delta.try_emplace(change.delta);
    if (is_unread) {
      reading->second = readings.emplace(reading_of(*change.delta), readings.size()).first->second;
    }
    const auto [index, is_new] = indices.try_emplace(
        {reading->second, change.edit.where, change.edit.is_old}, effects.size());
    if (is_new) effects.push_back({.reading = reading->second});
    take_in(effects[index->second], change);
  }
  return effects;
}

/// Joins each set of effects that have the same key, if `mark` agrees to it.
template <class KeyOf, class Mark>
void join_effects(std::vector<Effect>& effects, const KeyOf& key_of, const Mark& mark) {
  std::map<typename std::invoke_result_t<KeyOf, Effect>::value_type, std::vector<Effect*>> sets;
  for (Effect& effect : effects) {
    if (auto key = key_of(effect)) sets[std::move(*key)].push_back(&effect);
  }
  for (const auto& [key, set] : sets) {
    if (set.size() < 2 || !mark(set)) continue;
    Effect& first = *set.front();
    for (Effect* other : std::span(set).subspan(1)) {
      for (const Change* change : std::exchange(other->changes, {}))
        first.changes.push_back(change);
      first.origins.push_back(other->nearest);
    }
    std::sort(first.changes.begin(), first.changes.end());
  }
  std::erase_if(effects, [](const Effect& effect) { return effect.changes.empty(); });
}

void join_shifts(std::vector<Effect>& effects) {
  constexpr std::size_t least_moves = 4;
  using Key =
      std::tuple<Subject, std::string_view, std::vector<std::string_view>, std::string_view>;
  join_effects(
      effects,
      [](const Effect& effect) -> std::optional<Key> {
        const Delta& delta = *effect.nearest->delta;
        if (delta.offset.empty() || effect.was_mixed || effect.edit().rebase != nullptr)
          return std::nullopt;
        return Key(delta.subject, delta.subject == Subject::child ? "" : delta.name, delta.field,
                   delta.offset);
      },
      [](const std::vector<Effect*>& set) {
        const auto reads_otherwise = [&](const Effect* other) {
          return other->reading != set.front()->reading;
        };
        return set.front()->is_shift =
                   set.size() >= least_moves && std::ranges::any_of(set, reads_otherwise);
      });
}

void join_identical(std::vector<Effect>& effects) {
  using Key = std::pair<std::size_t, std::string>;
  join_effects(
      effects,
      [](const Effect& effect) -> std::optional<Key> {
        if (effect.was_mixed || effect.is_shift) return std::nullopt;
        const Rebase* rebase = effect.edit().rebase;
        return Key(effect.reading, rebase == nullptr ? "" : rebase->before + '\n' + rebase->after);
      },
      [](const std::vector<Effect*>&) { return true; });
}

}  // namespace

std::string_view Effect::path() const {
  const auto is_elsewhere = [&](const Change* origin) { return origin->path != nearest->path; };
  return std::ranges::any_of(origins, is_elsewhere) ? std::string_view() : nearest->path;
}

std::vector<std::string_view> Effect::prefabs() const {
  std::vector<std::string_view> names;
  for (const Change* change : changes) {
    if (names.empty() || names.back() != change->prefab) names.push_back(change->prefab);
  }
  return names;
}

/// One line that gives one value to prefabs which had different ones is still one edit.
std::vector<Effect> find_effects(const Diff& diff, bool all) {
  using Outcome =
      std::tuple<Location, std::string_view, std::vector<std::string_view>, std::string_view>;
  std::map<Outcome, std::size_t> indices;
  std::vector<Effect> effects;
  for (Effect& effect : group_by_reading(diff)) {
    const Delta& delta = *effect.nearest->delta;
    std::size_t index = effects.size();
    if (changed_write(*effect.nearest) != nullptr) {
      index =
          indices.try_emplace({effect.edit().where, delta.name, delta.field, delta.after}, index)
              .first->second;
    }
    if (index == effects.size()) {
      effects.push_back(std::move(effect));
      continue;
    }
    effects[index].was_mixed = true;
    for (const Change* change : effect.changes) take_in(effects[index], *change);
  }
  for (Effect& effect : effects) {
    if (effect.was_mixed) std::sort(effect.changes.begin(), effect.changes.end());
    effect.origins = {effect.nearest};
  }
  if (!all) join_shifts(effects);
  join_identical(effects);
  return effects;
}

}  // namespace prefab::review
