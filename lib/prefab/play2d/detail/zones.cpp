#include <prefab/play2d/detail/zones.hpp>

#include <algorithm>

#include <prefab/world/snapshot.hpp>

namespace prefab::play2d::detail {
namespace {

/// Every visit that is told to have begun is told to have ended, even if the visitor has died.
template <class... Kinds>
void always_deliver(Events& events) {
  (events.define<Kinds>({.precondition = [](const Kinds&, Entity) { return true; }}), ...);
}

}  // namespace

Zones::Zones(World& world, BroadPhase& broad_phase, Layers triggers)
    : world_(world),
      broad_phase_(broad_phase),
      triggers_(triggers.bits),
      colliders_(world.query<const Collider>()) {
  always_deliver<EnteredZone, StayedInZone, LeftZone>(world.events());
  world.share_singleton(last_frame_);
  auto copier = prefab::detail::SingletonCopier::of<LastFrame>();
  copier.name = "play2d.visits";
  copier.to_words = [](const void* last_frame) {
    std::vector<std::uint32_t> words;
    for (const auto [visitor, zone] : static_cast<const LastFrame*>(last_frame)->visits)
      words.insert(words.end(), {visitor.index, visitor.generation, zone.index, zone.generation});
    return words;
  };
  copier.from_words = [](void* last_frame, const std::vector<std::uint32_t>& words) {
    std::vector<Visit>& visits = static_cast<LastFrame*>(last_frame)->visits;
    visits.clear();
    for (std::size_t at = 0; at + 4 <= words.size(); at += 4)
      visits.push_back({{words[at], words[at + 1]}, {words[at + 2], words[at + 3]}});
    std::sort(visits.begin(), visits.end());
  };
  prefab::detail::include_in_snapshots(world, copier);
}

bool Zones::is_heard() const {
  using prefab::detail::type_key;
  const auto& channels = dispatcher_of(world_.events()).channels;
  return channels.is_heard(type_key<EnteredZone>) || channels.is_heard(type_key<StayedInZone>) ||
         channels.is_heard(type_key<LeftZone>);
}

bool Zones::may_visit(const Grid::Entry& visitor, Entity zone, std::uint32_t layers) const {
  const std::uint64_t met = visitor.marks & hitting(layers);
  return met != 0 && (met & ~hitting(triggers_)) == 0 &&
         !broad_phase_.is_within(zone, visitor.entity);
}

void Zones::note_crossings_by(const Sweep& sweep, Layers layers) {
  if ((layers.bits & triggers_) == 0) return;
  broad_phase_.grid().find(
      sweep.body, sweep.way, hitting(layers.bits & triggers_), [&](const Grid::Entry& proposed) {
        const std::optional<Grid::Entry> visitor = broad_phase_.entry_of(proposed.entity);
        // What it carries moves along, and is not crossed.
        if (visitor && may_visit(*visitor, sweep.mover, layers.bits) &&
            !broad_phase_.is_within(visitor->entity, sweep.mover) &&
            find_overlap(visitor->body, sweep.way * -1, sweep.body)) {
          note_crossing(visitor->entity, sweep.mover);
        }
      });
}

void Zones::find_visits() {
  broad_phase_.rebuild();
  colliders_.each([&](Entity entity, const Collider& collider) {
    if ((collider.hits.bits & triggers_) == 0) return;
    const std::optional<Grid::Entry> visitor = broad_phase_.entry_of(entity);
    if (!visitor) return;
    broad_phase_.grid().find(
        visitor->body, {}, collider.hits.bits & triggers_, [&](const Grid::Entry& zone) {
          if (may_visit(*visitor, zone.entity, static_cast<std::uint32_t>(zone.marks)) &&
              overlaps(visitor->body, zone.body)) {
            now_.push_back({entity, zone.entity});
          }
        });
  });
}

void Zones::end_frame() {
  std::vector<Visit>& before = last_frame_->visits;
  now_.clear();
  if (is_heard()) find_visits();
  std::sort(now_.begin(), now_.end());
  std::sort(crossed_.begin(), crossed_.end());
  crossed_.erase(std::unique(crossed_.begin(), crossed_.end()), crossed_.end());
  const auto has = [](const std::vector<Visit>& visits, const Visit& visit) {
    return std::binary_search(visits.begin(), visits.end(), visit);
  };
  Events& events = world_.events();
  for (const Visit& visit : before) {
    if (!has(now_, visit)) events.raise(LeftZone{visit.zone}, visit.visitor);
  }
  for (const Visit& visit : crossed_) {
    if (has(before, visit) || has(now_, visit)) continue;
    events.raise(EnteredZone{visit.zone}, visit.visitor);
    events.raise(LeftZone{visit.zone}, visit.visitor);
  }
  for (const Visit& visit : now_) {
    has(before, visit) ? events.raise(StayedInZone{visit.zone}, visit.visitor)
                       : events.raise(EnteredZone{visit.zone}, visit.visitor);
  }
  before.swap(now_);
  crossed_.clear();
}

}  // namespace prefab::play2d::detail
