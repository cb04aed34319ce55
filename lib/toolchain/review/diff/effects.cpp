#include <toolchain/review/diff/effects.hpp>

#include <algorithm>
#include <map>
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
    if (is_new) effects.emplace_back();
    take_in(effects[index->second], change);
  }
  return effects;
}

}  // namespace

std::vector<std::string_view> Effect::prefabs() const {
  std::vector<std::string_view> names;
  for (const Change* change : changes) {
    if (names.empty() || names.back() != change->prefab) names.push_back(change->prefab);
  }
  return names;
}

/// One line that gives one value to prefabs which had different ones is still one edit.
std::vector<Effect> find_effects(const Diff& diff) {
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
  }
  return effects;
}

}  // namespace prefab::review
