#include <prefab/review/detail/digest.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include <prefab/review/detail/delta_lines.hpp>
#include <prefab/review/detail/overriders.hpp>
#include <prefab/review/detail/owners.hpp>

namespace prefab::review::detail {
namespace {

constexpr std::size_t most_edits_in_a_group = 25;

/// One difference with one cause, and every entity that shows it.
struct Effect {
  std::vector<const Change*> changes;  // By prefab.
  /// The change that is nearest to the cause: the one with the shortest path.
  const Change* nearest = nullptr;

  const Cause& edit() const { return nearest->edit; }
};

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

std::vector<Effect> find_effects(const Diff& diff) {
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
    if (is_new) effects.push_back({.nearest = &change});
    Effect& effect = effects[index->second];
    effect.changes.push_back(&change);
    if (change.path.size() < effect.nearest->path.size()) effect.nearest = &change;
  }
  return effects;
}

std::vector<std::string_view> prefabs_of(const Effect& effect) {
  std::vector<std::string_view> prefabs;
  for (const Change* change : effect.changes) {
    if (prefabs.empty() || prefabs.back() != change->prefab) prefabs.push_back(change->prefab);
  }
  return prefabs;
}

std::string headline_of(const Diff& diff) {
  constexpr std::array<std::string_view, 4> words{"changed", "renamed", "removed", "added"};
  std::array<std::set<std::string_view>, words.size()> prefabs;
  std::set<std::string_view> all;
  for (const Change& change : diff.changes) {
    const Delta& delta = *change.delta;
    const std::size_t word = delta.subject != Subject::prefab    ? 0
                             : delta.kind == ChangeKind::changed ? 1
                             : delta.kind == ChangeKind::removed ? 2
                                                                 : 3;
    prefabs[word].insert(prefabs[word].end(), change.prefab);
    all.insert(all.end(), change.prefab);
  }
  if (all.empty()) return "No differences in " + counted(diff.compared.size(), "prefab");
  std::string text = counted(all.size(), "prefab differs", "prefabs differ") + ":";
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (prefabs[word].empty()) continue;
    text +=
        fmt::format("{} {} {}", text.ends_with(':') ? "" : ",", prefabs[word].size(), words[word]);
  }
  return text;
}

std::vector<DigestFile> whole_prefabs(const Diff& diff, ChangeKind kind) {
  std::map<std::string_view, std::vector<std::string>> by_file;
  for (const Change& change : diff.changes) {
    if (change.delta->subject != Subject::prefab || change.delta->kind != kind) continue;
    std::string_view file;
    if (change.edit.where) file = diff.side_of(change.edit).source_of(change.edit.where).name;
    by_file[file].push_back(printable(change.prefab));
  }
  std::vector<DigestFile> files;
  files.reserve(by_file.size());
  for (auto& [file, prefabs] : by_file) files.push_back({printable(file), std::move(prefabs)});
  return files;
}

class Grouper {
 public:
  Grouper(const Diff& diff, bool all)
      : diff_(diff),
        all_(all),
        old_owners_(*diff.before),
        new_owners_(*diff.after),
        overriders_(find_overriders(diff)) {}

  std::vector<DigestGroup> groups() {
    std::vector<Effect> effects = find_effects(diff_);
    std::map<std::string, std::vector<const Effect*>> by_owner;
    for (const Effect& effect : effects) by_owner[group_key(effect)].push_back(&effect);
    std::vector<DigestGroup> groups;
    groups.reserve(by_owner.size());
    for (auto& [key, members] : by_owner) groups.push_back(make_group(members));
    const auto file_of = [](const DigestGroup& group) {
      return std::string_view(group.place).substr(0, group.place.rfind(':'));
    };
    std::stable_sort(groups.begin(), groups.end(), [&](const auto& a, const auto& b) {
      return std::pair(b.prefab_count, file_of(a)) < std::pair(a.prefab_count, file_of(b));
    });
    return groups;
  }

 private:
  const Owners::Owner& owner_of(const Cause& cause) const {
    return (cause.is_old ? old_owners_ : new_owners_).owner_of(cause.where);
  }

  /// The present name of the prefab or type in which an edit was made.
  std::string_view owner_name(const Cause& cause) const {
    const Owners::Owner& owner = owner_of(cause);
    const std::string_view name = owner.definition->name;
    const Definition* present = diff_.after->find_prefab(name);
    if (owner.is_type) present = diff_.after->schema.find(name);
    return present == nullptr ? name : present->name;
  }

  std::string group_key(const Effect& effect) const {
    std::string key;
    if (diff_.has_causes) {
      return key.append(owner_name(effect.edit()))
          .append(owner_of(effect.edit()).is_type ? "\1" : "");
    }
    for (const std::string_view prefab : prefabs_of(effect)) key.append(prefab).append(1, '\0');
    return key;
  }

  DigestGroup make_group(std::vector<const Effect*>& effects) {
    // What follows from another `extends` comes first, and deleted lines come last.
    const auto order_of = [](const Effect* effect) {
      const Cause& edit = effect->edit();
      return std::tuple(edit.rebase == nullptr, edit.is_old, edit.where);
    };
    std::stable_sort(effects.begin(), effects.end(),
                     [&](const Effect* a, const Effect* b) { return order_of(a) < order_of(b); });
    std::set<std::string_view> prefabs;
    for (const Effect* effect : effects) {
      for (const Change* change : effect->changes) prefabs.insert(prefabs.end(), change->prefab);
    }
    DigestGroup group{.prefab_count = prefabs.size()};
    const Cause& first = effects.front()->edit();
    std::string_view home = prefabs.size() == 1 ? *prefabs.begin() : "";
    if (diff_.has_causes) {
      const bool is_type = owner_of(first).is_type;
      home = is_type ? "" : owner_name(first);
      group.place = line_text(diff_.side_of(first), first.where) + (first.is_old ? " (old)" : "");
      group.title = (is_type ? "schema of " : "") + printable(owner_name(first));
    } else {
      group.title = home.empty() ? counted(prefabs.size(), "prefab") : printable(home);
    }
    add_runs(effects, home, group);
    return group;
  }

  void add_runs(const std::vector<const Effect*>& effects, std::string_view home,
                DigestGroup& group) {
    const std::size_t shown = all_ || effects.size() <= most_edits_in_a_group + 1
                                  ? effects.size()
                                  : most_edits_in_a_group;
    std::map<std::tuple<const Rebase*, std::vector<std::string>, std::vector<std::string>>,
             std::size_t>
        runs;
    for (const Effect* effect : std::span(effects).first(shown)) {
      const Rebase* rebase = effect->edit().rebase;
      const auto [run, is_new] = runs.try_emplace(
          {rebase, reached_by(*effect, home), overriders_of(*effect)}, group.runs.size());
      if (is_new) group.runs.push_back({{}, std::get<1>(run->first), std::get<2>(run->first)});
      std::vector<DigestLine>& lines = group.runs[run->second].lines;
      const std::string suffix = line_suffix(effect->edit(), effects.front()->edit());
      if (is_new && rebase != nullptr) {
        lines.push_back(
            {'~', fmt::format("extends: {} -> {}{}", rebase->before, rebase->after, suffix)});
      }
      std::vector<DigestLine> own =
          delta_lines(*effect->nearest->delta, effect->nearest->path, all_);
      if (rebase == nullptr) own.front().text += suffix;
      for (DigestLine& line : own) {
        line.depth += rebase == nullptr ? 0 : 1;
        lines.push_back(std::move(line));
      }
    }
    if (shown == effects.size()) return;
    group.runs.push_back(
        {{{'~', fmt::format("... and {} more (see --all)", effects.size() - shown)}}});
  }

  /// Where an edit stands, if not on the line that its group names.
  std::string line_suffix(const Cause& edit, const Cause& first) const {
    if (!edit.where) return {};
    const std::uint32_t line = diff_.side_of(edit).line_of(edit.where);
    if (edit.is_old == first.is_old && line == diff_.side_of(first).line_of(first.where)) return {};
    return fmt::format("  ({}line {})", edit.is_old ? "old " : "", line);
  }

  std::vector<std::string> reached_by(const Effect& effect, std::string_view home) const {
    const std::vector<const Change*>& changes = effect.changes;
    std::vector<std::string> reached;
    if (changes.size() == 1 && changes.front()->prefab == home) return reached;
    for (auto first = changes.begin(); first != changes.end();) {
      const std::string_view prefab = (*first)->prefab;
      const auto end = std::find_if(first, changes.end(),
                                    [&](const Change* change) { return change->prefab != prefab; });
      std::string paths;
      if (end - first > 1 && !all_) {
        paths = counted(end - first, "entity", "entities");
      } else if (end - first > 1 || (*first)->path != effect.nearest->path) {
        for (; first != end; ++first) paths += (paths.empty() ? "" : ", ") + (*first)->path;
      }
      reached.push_back(
          printable(paths.empty() ? std::string(prefab) : fmt::format("{} ({})", prefab, paths)));
      first = end;
    }
    return reached;
  }

  std::vector<std::string> overriders_of(const Effect& effect) const {
    const Value* written = changed_write(*effect.nearest);
    if (written == nullptr) return {};
    std::vector<std::string> names;
    for (const std::string_view prefab : overriders_.at(write_key(*written))) {
      names.push_back(printable(prefab));
    }
    return names;
  }

  const Diff& diff_;
  bool all_;
  Owners old_owners_;
  Owners new_owners_;
  std::map<WriteKey, std::vector<std::string_view>> overriders_;
};

}  // namespace

Digest make_digest(const Diff& diff, bool all) {
  return {headline_of(diff), Grouper(diff, all).groups(), whole_prefabs(diff, ChangeKind::removed),
          whole_prefabs(diff, ChangeKind::added)};
}

std::string reach_text(const DigestRun& run) {
  return "reaches " + counted(run.reached.size(), "prefab");
}

std::string overriders_text(const DigestRun& run) {
  return counted(run.overriders.size(), "descendant overrides it and does not change",
                 "descendants override it and do not change");
}

std::string file_text(const DigestFile& file) { return file.file.empty() ? "prefabs" : file.file; }

std::size_t count_prefabs(const std::vector<DigestFile>& files) {
  std::size_t count = 0;
  for (const DigestFile& file : files) count += file.prefabs.size();
  return count;
}

std::size_t count_few(const std::vector<std::string>& names, std::size_t width) {
  std::size_t count = 0;
  for (std::size_t used = 0; count < names.size(); ++count) {
    used += names[count].size() + 2;
    if (used > width && count != 0) break;
  }
  return count + 1 == names.size() ? names.size() : count;
}

}  // namespace prefab::review::detail
