#include <prefab/manager/detail/mirror.hpp>

#include <algorithm>
#include <utility>

#include <prefab/manager/detail/controller_state.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

using CopyState = MirrorPlan::Copy::State;

Mirror::Mirror(ManagerState& owner, ManagerState& from, const Type& component,
               std::string_view prefab)
    : owner_(owner),
      from_(from),
      prefab_name_(prefab),
      plan_{.component = &component,
            .mirror = this,
            .queue = &owner.mirror_queues.try_emplace(from.id, from, owner).first->second} {
  add_copy(*owner.world.registry().find<Disabled>());
}

void Mirror::add_copy(const Type& component) {
  owner_.expect_set_up();
  plan_.copies.push_back({&component, plan_.row_size});
  plan_.row_size += 1 + component.size;
}

void Mirror::add_route(EventInfo event) {
  owner_.expect_set_up();
  event.name = owner_.world.registry().text(event.name).view();
  const Addressee listener = owner_.listeners.add(
      from_, [this, key = event.key](std::byte* payload, RemoteEntity original) {
        if (const Entity mirror = find(original)) owner_.publish(key, payload, mirror);
      });
  plan_.routes.push_back({event, listener});
}

Result<> Mirror::connect() {
  const Result<Prefab> found = owner_.controller.library.find(prefab_name_);
  if (!found) return found.error();
  prefab_ = *found;
  from_.originals.emplace_back(from_, owner_, plan_);
  return {};
}

Entity Mirror::find(RemoteEntity original) const {
  const auto found = by_original_.find(original.entity);
  const bool is_known = original.manager == from_.id && found != by_original_.end();
  return is_known && owner_.world.is_alive(found->second) ? found->second : Entity{};
}

void Mirror::apply(MirrorUpdate& update) {
  const RemoteEntity original{from_.id, update.original};
  owner_.set_sender(original);
  if (update.kind == MirrorUpdate::Kind::vanish) {
    owner_.world.destroy(find(original));
    by_original_.erase(original.entity);
    return;
  }
  const bool is_new = update.kind == MirrorUpdate::Kind::appear;
  if (is_new) by_original_[original.entity] = owner_.spawn(prefab_).value();
  const Entity mirror = find(original);
  if (!mirror) return;
  set_copies(mirror, update.copies.data());
  if (is_new) owner_.publish(Mirrored{original}, mirror);
}

void Mirror::set_copies(Entity mirror, std::byte* row) {
  Structure& structure = structure_of(owner_.world);
  for (const auto& [component, offset] : plan_.copies) {
    const auto state = load<CopyState>(row + offset);
    std::byte* value = row + offset + 1;
    if (component == structure.archetypes.disabled().type) {
      if (state != CopyState::unsaid) structure.set_enabled(mirror, state == CopyState::absent);
      continue;
    }
    if (state == CopyState::absent)
      structure.remove(mirror, structure.archetypes.store(*component));
    if (state != CopyState::present) continue;
    for_each_entity(*component, value, [&](std::uint32_t field) {
      store(value + field, owner_.mirror_of({from_.id, load<Entity>(value + field)}));
    });
    structure.add(mirror, structure.archetypes.store(*component), value);
  }
}

Originals::Originals(ManagerState& owner, ManagerState& to, MirrorPlan plan)
    : owner_(owner),
      to_(to),
      plan_(std::move(plan)),
      queue_(*plan_.queue),
      holders_(structure_of(owner.world),
               {{&structure_of(owner.world).archetypes.store(*plan_.component), Need::required},
                {&structure_of(owner.world).archetypes.disabled(), Need::optional}}) {
  const Type& component = *plan_.component;
  owner.watch({added_key(component), component.name, 0, true}, std::nullopt,
              [this](const std::byte*, Entity entity) {
                const auto lock = queue_.lock();
                appear(entity);
              });
  owner.watch({removed_key(component), component.name, 0, true}, std::nullopt,
              [this](const std::byte*, Entity entity) {
                const auto lock = queue_.lock();
                vanish(entity);
              });
  for (const MirrorPlan::Route& each : plan_.routes) {
    owner.watch(each.event, std::nullopt, [this, &each](const std::byte* payload, Entity source) {
      route(each, payload, source);
    });
  }
  const auto lock = queue_.lock();
  find_unannounced();
}

// Whoever hears the event should find the mirror as the original was then.
void Originals::route(const MirrorPlan::Route& route, const std::byte* payload, Entity source) {
  const auto found = tracked_.find(source);
  if (found == tracked_.end()) return;
  const auto lock = queue_.lock();
  send_copies(source, found->second);
  found->second.open = {};
  found->second.has_routed = true;
  owner_.forward(to_, route.listener, source, payload, route.event.size);
}

// Lifecycle events keep things in order, but a subscriber may mark one as handled.
void Originals::send_changes() {
  const auto lock = queue_.lock();
  for (auto next = tracked_.begin(); next != tracked_.end();) {
    const Entity entity = (next++)->first;
    if (!is_original(entity)) vanish(entity);
  }
  find_unannounced();
  for (auto& [entity, tracked] : tracked_) send_copies(entity, tracked);
}

bool Originals::is_original(Entity entity) const {
  return owner_.world.try_get(entity, *plan_.component) != nullptr;
}

void Originals::find_unannounced() {
  const auto* gapped = static_cast<const Store*>(holders_.driver());
  if (tracked_.size() == (gapped != nullptr ? gapped->gapped.size() : holders_.refresh())) return;
  const EntityTable& entities = holders_.structure().entities;
  for (std::uint32_t index = 1; index < entities.slot_count(); ++index) {
    if (is_original(entities.at(index))) appear(entities.at(index));
  }
}

void Originals::appear(Entity entity) {
  const auto [place, is_new] = tracked_.try_emplace(entity);
  if (!is_new) return;
  Tracked& tracked = place->second;
  tracked.sent.resize(plan_.row_size);
  for (const MirrorPlan::Copy& copy : plan_.copies)
    store(&tracked.sent[copy.offset], CopyState::absent);
  tracked.open = tracked.appearance =
      queue_.push(*plan_.mirror, entity, MirrorUpdate::Kind::appear, plan_.row_size);
  send_copies(entity, tracked);
  // What these refer to may get its mirror later in this frame, so they are to be sent again.
  for (const auto& [component, offset] : plan_.copies) {
    if (has(*component, has_entity) && load<CopyState>(&tracked.sent[offset]) == CopyState::present)
      store(&tracked.sent[offset], CopyState::unsaid);
  }
}

void Originals::vanish(Entity entity) {
  const auto ended = tracked_.extract(entity);
  if (ended.empty()) return;
  const Tracked& tracked = ended.mapped();
  if (queue_.is_crowded() && queue_.is_waiting(tracked.appearance) && !tracked.has_routed) {
    if (tracked.open.number != tracked.appearance.number) queue_.erase(tracked.open);
    queue_.erase(tracked.appearance);
  } else {
    queue_.push(*plan_.mirror, entity, MirrorUpdate::Kind::vanish, 0);
  }
}

void Originals::send_copies(Entity entity, Tracked& tracked) {
  if (!owner_.world.is_alive(entity)) return;
  for (const auto& [component, offset] : plan_.copies) {
    const std::byte* value = owner_.world.try_get(entity, *component);
    const std::size_t size = value == nullptr ? 0 : component->size;
    const CopyState state = value == nullptr ? CopyState::absent : CopyState::present;
    std::byte* sent = &tracked.sent[offset];
    if (load<CopyState>(sent) == state && std::equal(value, value + size, sent + 1)) continue;
    MirrorUpdate& update = update_for(entity, tracked, *component, value);
    store(sent, state);
    copy_bytes(sent + 1, value, size);
    copy_bytes(&update.copies[offset], sent, 1 + size);
  }
}

MirrorUpdate& Originals::update_for(Entity entity, Tracked& tracked, const Type& type,
                                    const std::byte* value) {
  if (queue_.is_waiting(tracked.open)) {
    if (!names_later_mirror(type, value, tracked.open.number)) return *tracked.open.update;
    if (queue_.is_crowded() && tracked.open.number != tracked.appearance.number) {
      queue_.move_to_end(tracked.open);
      return *tracked.open.update;
    }
  }
  tracked.open = queue_.push(*plan_.mirror, entity, MirrorUpdate::Kind::change, plan_.row_size);
  return *tracked.open.update;
}

bool Originals::names_later_mirror(const Type& type, const std::byte* value,
                                   std::uint64_t update) const {
  if (value == nullptr) return false;
  bool is_later = false;
  for_each_entity(type, value, [&](std::uint32_t field) {
    for (const Originals& rule : owner_.originals) {
      if (&rule.queue_ != &queue_) continue;
      const auto named = rule.tracked_.find(load<Entity>(value + field));
      if (named != rule.tracked_.end() && named->second.appearance.number > update) is_later = true;
    }
  });
  return is_later;
}

}  // namespace prefab::detail
