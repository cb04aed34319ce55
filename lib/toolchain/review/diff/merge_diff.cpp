// Each branch of a merge may be harmless while the two together are not:
//
//   base     Blade has damage 12, and Knife extends it
//   first    moves the 12 from Blade into Knife           no difference
//   second   adds Shiv, which extends Blade               Shiv is added, with damage 12
//   merge    Shiv has damage 0
//
// The expected value is the second parent's wherever only that branch changed it, and otherwise the
// first's. So the surprises are the changes from the first parent to the merge in places that the
// second branch left alone, and those from the second parent in places that only it touched.
#include <algorithm>
#include <set>
#include <utility>

#include <toolchain/review/diff/diff.hpp>

namespace prefab::review {
namespace {

/// Names places in all the diffs alike, by the names that the merge has for them. A key is the
/// steps down to the place, each ended by a zero, so that of a whole starts those of its parts.
class PlaceKeys {
 public:
  explicit PlaceKeys(const Project& merged) : merged_(merged) {}

  std::string key_of(const Change& change) {
    const Delta& delta = *change.delta;
    const ResolvedPrefab* prefab = merged_.find_prefab(change.prefab);
    key_.clear();
    add(prefab == nullptr ? change.prefab : prefab->name);
    std::string_view path = change.path;
    // Different sets of moves give the same order, so only the order as a whole has a place.
    const bool is_move = delta.kind == ChangeKind::moved;
    if (is_move && delta.subject == Subject::child) path = path.substr(0, path.rfind('/'));
    add_path(prefab == nullptr ? nullptr : prefab->root, path);
    if (is_move) return key_ + "order" + '\0';
    if (delta.subject == Subject::parameter) add('$' + std::string(delta.name));
    if (delta.subject == Subject::component || delta.subject == Subject::event) {
      const TypeModel* type = merged_.schema.find(delta.name);
      add(':' + std::string(type == nullptr ? delta.name : type->name));
      add_fields(type, delta.field);
    } else {
      add_fields(nullptr, delta.field);
    }
    if (delta.aspect != Aspect::value) add('#' + std::to_string(static_cast<int>(delta.aspect)));
    return key_;
  }

 private:
  void add(std::string_view step) { key_.append(step) += '\0'; }

  void add_path(const ResolvedEntity* entity, std::string_view path) {
    while (!path.empty()) {
      const std::string_view name = take_until(path, '/');
      if (name.empty()) continue;
      const ResolvedChild* child = entity == nullptr ? nullptr : entity->find_child(name);
      add('/' + std::string(child == nullptr ? name : child->name));
      entity = child == nullptr ? nullptr : child->entity;
    }
  }

  void add_fields(const TypeModel* type, std::span<const std::string_view> steps) {
    for (std::string_view step : steps) {
      if (type != nullptr && type->kind == Kind::map) {
        type = type->item;
      } else if (type != nullptr && !type->fields.empty() && type->members.contains(step)) {
        const FieldModel& field = type->fields[type->members.at(step)];
        step = field.name;
        type = field.type;
      } else {
        type = nullptr;
      }
      add('.' + std::string(step));
    }
  }

  const Project& merged_;
  std::string key_;
};

/// The places in which two sides differ.
class Touched {
 public:
  Touched(const Diff& diff, PlaceKeys& keys) {
    for (const Change& change : diff.changes) keys_.insert(keys.key_of(change));
  }

  /// The place itself, or a whole that holds it.
  bool covers(std::string_view key) const {
    for (std::size_t end = key.find('\0'); end != std::string_view::npos;
         end = key.find('\0', end + 1)) {
      if (keys_.contains(key.substr(0, end + 1))) return true;
    }
    return false;
  }
  bool has_part_of(std::string_view key) const {
    const auto next = keys_.upper_bound(key);
    return next != keys_.end() && next->starts_with(key);
  }
  bool overlaps(std::string_view key) const { return covers(key) || has_part_of(key); }

 private:
  std::set<std::string, std::less<>> keys_;
};

template <class Predicate>
void set_aside(Diff& diff, const Predicate& is_expected) {
  for (Change& change : std::exchange(diff.changes, {}))
    (is_expected(change) ? diff.expected : diff.changes).push_back(std::move(change));
}

}  // namespace

std::vector<Diff> compare_merge(std::span<const Side, 4> sides, Notation notation) {
  const Side& merged = sides[3];
  PlaceKeys keys(merged.project);
  std::set<std::string_view> skipped;
  const auto compare = [&](const Side& before, const Side& after, Notation form) {
    Diff diff = compare_sides(before, after, form);
    skipped.insert(diff.skipped.begin(), diff.skipped.end());
    diff.types.clear();
    diff.new_bases.clear();
    return diff;
  };
  const Touched first(compare(sides[0], sides[1], Notation::json), keys);
  const Touched second(compare(sides[0], sides[2], Notation::json), keys);
  const Touched between(compare(sides[1], sides[2], Notation::json), keys);
  std::vector<Diff> diffs;
  diffs.reserve(2);
  for (const Side& parent : sides.subspan<1, 2>())
    diffs.push_back(compare(parent, merged, notation));

  // What one branch has added takes the names that the other has given, and no value changes.
  const auto is_respelt = [](const Change& change) {
    return change.delta->aspect == Aspect::name && change.delta->subject != Subject::prefab;
  };
  set_aside(diffs[0], [&](const Change& change) {
    const std::string key = keys.key_of(change);
    const bool is_disputed = first.covers(key) && second.has_part_of(key);
    return skipped.contains(change.prefab) || (is_respelt(change) && first.covers(key)) ||
           (between.overlaps(key) && (second.covers(key) || is_disputed));
  });
  set_aside(diffs[1], [&](const Change& change) {
    const std::string key = keys.key_of(change);
    return skipped.contains(change.prefab) || is_respelt(change) || !second.covers(key) ||
           first.overlaps(key);
  });
  diffs[0].skipped.assign(skipped.begin(), skipped.end());
  diffs[1].skipped.clear();
  return diffs;
}

}  // namespace prefab::review
