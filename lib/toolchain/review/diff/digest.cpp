#include <toolchain/review/diff/digest.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include <toolchain/review/diff/delta_lines.hpp>
#include <toolchain/review/diff/effects.hpp>
#include <toolchain/review/diff/lookalikes.hpp>
#include <toolchain/review/diff/overriders.hpp>
#include <toolchain/review/model.hpp>

namespace prefab::review {
namespace {

constexpr std::size_t most_edits_in_a_group = 25;
constexpr std::size_t longest_old_value = 30;

std::vector<DigestLine> effect_lines(const Effect& effect, bool all) {
  const Delta& nearest = *effect.nearest->delta;
  const std::string_view path =
      effect.path().empty() && nearest.subject == Subject::child ? nearest.name : effect.path();
  if (effect.is_shift) {
    std::string subject(nearest.name);
    for (const std::string_view step : nearest.field) subject += step_text(step);
    if (nearest.subject == Subject::child)
      subject = counted(effect.origins.size(), "child", "children");
    return {
        {'~', printable(fmt::format("{}: moved by {}{}", subject, nearest.offset,
                                    nearest.kind == ChangeKind::moved ? " in the order" : ""))}};
  }
  if (!effect.was_mixed) return delta_lines(nearest, path, all);
  Delta delta = nearest;
  delta.before = "various values";
  delta.items.clear();
  return delta_lines(delta, path, all);
}

std::size_t count_shown(std::size_t count, bool all) {
  return all || count <= most_edits_in_a_group + 1 ? count : most_edits_in_a_group;
}

DigestLine more_line(std::size_t count) {
  return {'~', fmt::format("... and {} more (see --all)", count)};
}

/// The worst come first.
DigestGroup types_group(const Diff& diff, bool all) {
  auto changes = keys_of<const TypeChange*>(diff.types, [](const TypeChange& one) { return &one; });
  std::sort(changes.begin(), changes.end(), [](const TypeChange* a, const TypeChange* b) {
    return std::pair(b->effect, a) < std::pair(a->effect, b);
  });
  DigestRun run;
  for (const TypeChange* change : std::span(changes).first(count_shown(changes.size(), all)))
    run.lines.push_back(type_line(*change, all));
  if (run.lines.size() < changes.size())
    run.lines.push_back(more_line(changes.size() - run.lines.size()));
  return {.title = "types", .runs = {std::move(run)}};
}

void add_new_prefabs(const Diff& diff, bool all, Digest& digest) {
  std::vector<const Delta*> added = diff.new_bases;
  for (const Change& change : diff.changes) {
    if (change.delta->subject == Subject::prefab && change.delta->kind == ChangeKind::added)
      added.push_back(change.delta);
  }
  std::erase_if(added, [](const Delta* one) {
    return one->addition->bases.empty() && one->addition->changes.empty();
  });
  if (diff.has_causes)
    std::ranges::sort(added, {},
                      [](const Delta* one) { return std::pair(one->new_line, one->name); });
  const std::size_t shown = count_shown(added.size(), all);
  digest.is_cut = shown < added.size();
  for (const Delta* delta : std::span(added).first(shown)) {
    DigestRun run{addition_lines(*delta->addition, all)};
    if (!delta->addition->bases.empty())
      run.lines.insert(run.lines.begin(),
                       {'+', printable("extends " + names_of(delta->addition->bases))});
    const bool is_abstract = diff.after->find_prefab(delta->name)->is_abstract;
    digest.groups.push_back(
        {delta->new_line ? line_text(*diff.after, delta->new_line) : "",
         printable(delta->name) + (is_abstract ? " (added, abstract)" : " (added)"),
         1,
         {std::move(run)}});
  }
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
  std::string text = all.empty() ? "No differences in " + counted(diff.compared.size(), "prefab")
                                 : counted(all.size(), "prefab differs", "prefabs differ") + ":";
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (prefabs[word].empty()) continue;
    text +=
        fmt::format("{} {} {}", text.ends_with(':') ? "" : ",", prefabs[word].size(), words[word]);
  }
  std::set<std::string_view> types;
  for (const TypeChange& change : diff.types) types.insert(change.type);
  if (!types.empty()) text += "; " + counted(types.size(), "type differs", "types differ");
  if (!diff.skipped.empty()) text += fmt::format("; {} skipped", diff.skipped.size());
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
      : diff_(diff), all_(all), overriders_(find_overriders(diff)) {}

  std::vector<DigestGroup> groups() {
    std::vector<Effect> effects = find_effects(diff_, all_);
    std::map<std::string, std::vector<const Effect*>> by_owner;
    for (const Effect& effect : effects) by_owner[group_key(effect)].push_back(&effect);
    std::vector<DigestGroup> groups;
    groups.reserve(by_owner.size());
    for (auto& [key, members] : by_owner) groups.push_back(make_group(members));
    // A shorter line number is a smaller one.
    const auto position_of = [](const DigestGroup& group) {
      const std::string_view text = group.position;
      return std::tuple(text.substr(0, text.rfind(':')), text.size(), text,
                        std::string_view(group.title));
    };
    std::sort(groups.begin(), groups.end(), [&](const auto& a, const auto& b) {
      return std::pair(b.prefab_count, position_of(a)) < std::pair(a.prefab_count, position_of(b));
    });
    return groups;
  }

 private:
  const DefinitionSyntax& owner_of(const Cause& cause) const {
    return *diff_.side_of(cause).owner_of(cause.where);
  }

  /// The present name of the prefab or type in which an edit was made.
  std::string_view owner_name(const Cause& cause) const {
    const DefinitionSyntax& owner = owner_of(cause);
    const std::string_view name = owner.name.text;
    const Definition* present = diff_.after->find_prefab(name);
    if (owner.is_type()) present = diff_.after->schema.find(name);
    if (owner.section == Section::constants) present = nullptr;
    return present == nullptr ? name : present->name;
  }

  /// The definitions in which its edits were made, each with whether it is a type.
  std::set<std::pair<std::string_view, bool>> owners_of(const Effect& effect) const {
    std::set<std::pair<std::string_view, bool>> owners;
    for (const Change* origin : effect.origins)
      owners.emplace(owner_name(origin->edit), owner_of(origin->edit).is_type());
    return owners;
  }

  std::string group_key(const Effect& effect) const {
    std::string key;
    if (diff_.has_causes) {
      for (const auto& [name, is_type] : owners_of(effect))
        key.append(name).append(1, is_type ? '\1' : '\0');
      return key;
    }
    for (const std::string_view prefab : effect.prefabs()) key.append(prefab).append(1, '\0');
    return key;
  }

  DigestGroup make_group(std::vector<const Effect*>& effects) {
    // What follows from another `extends` comes first, and deleted lines come last.
    const auto order_of = [](const Effect* effect) {
      const Cause& edit = effect->edit();
      return std::tuple(edit.rebase == nullptr, edit.is_old, edit.where, effect);
    };
    std::sort(effects.begin(), effects.end(),
              [&](const Effect* a, const Effect* b) { return order_of(a) < order_of(b); });
    std::set<std::string_view> prefabs;
    for (const Effect* effect : effects) {
      for (const Change* change : effect->changes) prefabs.insert(prefabs.end(), change->prefab);
    }
    DigestGroup group{.prefab_count = prefabs.size()};
    const Cause& first = effects.front()->edit();
    std::string_view home = prefabs.size() == 1 ? *prefabs.begin() : "";
    bool is_in_schema = home.empty();
    if (diff_.has_causes) {
      const std::size_t owners = owners_of(*effects.front()).size();
      is_in_schema = owner_of(first).is_type();
      const bool is_constant = owner_of(first).section == Section::constants;
      home = is_in_schema || is_constant || owners > 1 ? "" : owner_name(first);
      group.position =
          line_text(diff_.side_of(first), first.where) + (first.is_old ? " (old)" : "");
      group.title = (is_in_schema  ? "schema of "
                     : is_constant ? "constant "
                                   : "") +
                    printable(owner_name(first));
      if (owners > 1) {
        group.title += fmt::format(", and the same in {}", counted(owners - 1, "other"));
      } else if (!is_in_schema && !is_constant && !first.is_old &&
                 owner_of(first).definition != nullptr &&
                 diff_.is_new_prefab(*owner_of(first).definition)) {
        group.title += " (new)";
      }
    } else {
      group.title = home.empty() ? counted(prefabs.size(), "prefab") : printable(home);
    }
    std::ranges::sort(effects, {}, [&](const Effect* effect) {
      return std::pair(effect->nearest->delta->kind != ChangeKind::removed, order_of(effect));
    });
    add_runs(effects, home, first, group);
    for (DigestRun& run : group.runs) run.is_in_schema = is_in_schema;
    return group;
  }

  /// `first` is the line that the group names.
  void add_runs(const std::vector<const Effect*>& effects, std::string_view home,
                const Cause& first, DigestGroup& group) {
    const std::size_t shown = count_shown(effects.size(), all_);
    std::map<std::tuple<const Rebase*, std::vector<std::string>, std::vector<std::string>>,
             std::size_t>
        runs;
    for (const Effect* effect : std::span(effects).first(shown)) {
      const Rebase* rebase = effect->edit().rebase;
      const auto [run, is_new] = runs.try_emplace(
          {rebase, reached_by(*effect, home), overriders_of(*effect)}, group.runs.size());
      if (is_new) group.runs.push_back({{}, std::get<1>(run->first), std::get<2>(run->first)});
      std::vector<DigestLine>& lines = group.runs[run->second].lines;
      const std::string suffix = line_suffix(effect->edit(), first);
      if (is_new && rebase != nullptr) {
        lines.push_back(
            {'~', fmt::format("extends: {} -> {}{}", rebase->before, rebase->after, suffix)});
      }
      std::vector<DigestLine> own = effect_lines(*effect, all_);
      if (rebase == nullptr) own.front().text += suffix;
      for (DigestLine& line : own) {
        line.depth += rebase == nullptr ? 0 : 1;
        lines.push_back(std::move(line));
      }
    }
    if (shown < effects.size()) group.runs.push_back({{more_line(effects.size() - shown)}});
  }

  /// Where an edit stands, if not on the line that its group names.
  std::string line_suffix(const Cause& edit, const Cause& first) const {
    if (!edit.where) return {};
    const Project& side = diff_.side_of(edit);
    if (side.source_of(edit.where).name != diff_.side_of(first).source_of(first.where).name) {
      return fmt::format("  ({}{})", edit.is_old ? "old " : "", line_text(side, edit.where));
    }
    const std::uint32_t line = side.line_of(edit.where);
    if (edit.is_old == first.is_old && line == diff_.side_of(first).line_of(first.where)) return {};
    return fmt::format("  ({}line {})", edit.is_old ? "old " : "", line);
  }

  std::vector<std::string> reached_by(const Effect& effect, std::string_view home) const {
    const std::vector<const Change*>& changes = effect.changes;
    std::vector<std::string> reached;
    if (changes.size() == 1 && changes.front()->prefab == home) return reached;
    const std::string_view path = effect.path();
    for (auto first = changes.begin(); first != changes.end();) {
      const std::string_view prefab = (*first)->prefab;
      const auto end = std::find_if(first, changes.end(),
                                    [&](const Change* change) { return change->prefab != prefab; });
      const std::string details = details_of(effect, path, {first, end});
      reached.push_back(printable(details.empty() ? std::string(prefab)
                                                  : fmt::format("{} ({})", prefab, details)));
      first = end;
    }
    return reached;
  }

  /// What sets the changes of one prefab apart from the effect as it is shown.
  std::string details_of(const Effect& effect, std::string_view path,
                         std::span<const Change* const> changes) const {
    constexpr std::size_t most_paths = 3;
    // Where the line above names no entity, a few are named here.
    if (!all_ && changes.size() > (path.empty() ? most_paths + 1 : 1)) {
      if (!path.empty()) return counted(changes.size(), "entity", "entities");
      return fmt::format("{} and {} more", details_of(effect, path, changes.first(most_paths)),
                         changes.size() - most_paths);
    }
    std::string details;
    for (const Change* change : changes) {
      if (!details.empty()) details += ", ";
      const bool has_path =
          changes.size() > 1 || (change->path != path && (change->path != "/" || !path.empty()));
      if (has_path) details += change->path;
      if (!effect.was_mixed) continue;
      details.append(has_path ? " was " : "was ")
          .append(shortened(change->delta->before, all_ ? std::string::npos : longest_old_value));
    }
    return details;
  }

  std::vector<std::string> overriders_of(const Effect& effect) const {
    std::set<std::string_view> names;
    for (const Change* origin : effect.origins) {
      const Value* written = changed_write(*origin);
      if (written == nullptr) continue;
      const std::vector<std::string_view>& own = overriders_.at(write_key(*written));
      names.insert(own.begin(), own.end());
    }
    // One may have made the same edit to its override.
    if (effect.origins.size() > 1) {
      for (const Change* change : effect.changes) names.erase(change->prefab);
    }
    return keys_of<std::string>(names, printable);
  }

  const Diff& diff_;
  bool all_;
  std::map<WriteKey, std::vector<std::string_view>> overriders_;
};

}  // namespace

Digest make_digest(const Diff& diff, bool all) {
  Digest digest{.layer = printable(diff.layer),
                .is_empty = diff.changes.empty() && diff.types.empty() && diff.skipped.empty(),
                .headline = headline_of(diff),
                .skipped = keys_of<std::string>(diff.skipped, printable),
                .groups = Grouper(diff, all).groups(),
                .removed = whole_prefabs(diff, ChangeKind::removed),
                .added = whole_prefabs(diff, ChangeKind::added)};
  if (!diff.types.empty()) digest.groups.insert(digest.groups.begin(), types_group(diff, all));
  add_new_prefabs(diff, all, digest);
  for (const auto& [before, after] : find_lookalikes(diff)) {
    digest.lookalikes.push_back(printable(fmt::format("{} -> {}", before, after)));
  }
  return digest;
}

std::string reach_text(const DigestRun& run) {
  return "reaches " + counted(run.reached.size(), "prefab");
}

std::string overriders_text(const DigestRun& run) {
  const std::size_t count = run.overriders.size();
  return counted(count, run.is_in_schema ? "prefab" : "descendant") +
         (count == 1 ? " overrides it and does not change" : " override it and do not change");
}

std::string skipped_text(const Digest& digest) {
  return counted(digest.skipped.size(), "prefab has errors and is", "prefabs have errors and are") +
         " not compared";
}

std::string lookalikes_text(const Digest& digest) {
  return counted(digest.lookalikes.size(), "prefab looks", "prefabs look") +
         " renamed, with the same values but no 'was'";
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
    if (used > width && count >= 3) break;
  }
  return count + 1 == names.size() ? names.size() : count;
}

}  // namespace prefab::review
