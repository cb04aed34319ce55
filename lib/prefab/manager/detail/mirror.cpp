#include <prefab/manager/detail/mirror.hpp>

#include <algorithm>
#include <utility>

#include <prefab/manager/detail/crew.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

template <class Act>
Addressee Mirror::on_mirror(Act act) {
  owner_.expect_set_up();
  return owner_.listeners.add(from_, [this, act](std::byte* payload, RemoteEntity original) {
    if (const Entity mirror = find(original)) act(mirror, payload, original);
  });
}

Mirror::Mirror(Node& owner, Node& from, const Type& component, std::string_view prefab)
    : owner_(owner), from_(from), prefab_name_(prefab) {
  plan_.component = &component;
  plan_.appeared = owner.listeners.add(from, [this](std::byte*, RemoteEntity original) {
    const Entity mirror = owner_.spawn(prefab_).value();
    by_original_[original.entity] = mirror;
  });
  plan_.complete = on_mirror([this](Entity mirror, std::byte*, RemoteEntity original) {
    owner_.publish(Mirrored{original}, mirror);
  });
  plan_.vanished = owner.listeners.add(from, [this](std::byte*, RemoteEntity original) {
    owner_.world.destroy(find(original));
    by_original_.erase(original.entity);
  });
}

void Mirror::add_copy(const Type& component) {
  const Addressee on_set =
      on_mirror([this, &component](Entity mirror, std::byte* value, RemoteEntity) {
        set(mirror, component, value);
      });
  const Addressee on_removed =
      on_mirror([this, &component](Entity mirror, std::byte*, RemoteEntity) {
        Structure& structure = structure_of(owner_.world);
        structure.remove(mirror, structure.archetypes.store(component));
      });
  plan_.copies.push_back({&component, on_set, on_removed});
}

void Mirror::add_route(const EventInfo& event) {
  const Addressee listener =
      on_mirror([this, key = event.key](Entity mirror, std::byte* payload, RemoteEntity) {
        owner_.publish(key, payload, mirror);
      });
  plan_.routes.push_back({event, listener});
}

Result<> Mirror::connect() {
  const Result<Prefab> found = owner_.crew.library.find(prefab_name_);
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

void Mirror::set(Entity mirror, const Type& component, std::byte* value) {
  for_each_entity(component, value, [&](std::uint32_t offset) {
    store(value + offset, owner_.mirror_of({from_.id, load<Entity>(value + offset)}));
  });
  Structure& structure = structure_of(owner_.world);
  structure.add(mirror, structure.archetypes.store(component), value);
}

Originals::Originals(Node& owner, Node& to, MirrorPlan plan)
    : owner_(owner),
      to_(to),
      plan_(std::move(plan)),
      holders_(structure_of(owner.world),
               {{&structure_of(owner.world).archetypes.store(*plan_.component), Need::required}}) {
  const Type& component = *plan_.component;
  owner.watch({added_key(component), component.name, 0, true}, std::nullopt,
              [this](const std::byte*, Entity entity) { appear(entity); });
  owner.watch({removed_key(component), component.name, 0, true}, std::nullopt,
              [this](const std::byte*, Entity entity) { vanish(entity); });
  for (const MirrorPlan::Route& route : plan_.routes) {
    owner.watch(route.event, std::nullopt, [this, &route](const std::byte* payload, Entity source) {
      const auto found = tracked_.find(source);
      if (found == tracked_.end()) return;
      // Whoever hears the event should find the mirror as the original was then.
      send_copies(source, found->second);
      owner_.forward(to_, route.listener, source, payload, route.event.size);
    });
  }
  find_unannounced();
}

// Lifecycle events keep things in order, but a subscriber may mark one as handled.
void Originals::send_changes() {
  for (auto next = tracked_.begin(); next != tracked_.end();) {
    const Entity entity = (next++)->first;
    if (!is_original(entity)) vanish(entity);
  }
  find_unannounced();
  for (auto& [entity, sent] : tracked_) send_copies(entity, sent);
}

bool Originals::is_original(Entity entity) const {
  return owner_.world.try_get(entity, *plan_.component) != nullptr;
}

void Originals::find_unannounced() {
  const Store* gapped = holders_.driver();
  if (tracked_.size() == (gapped != nullptr ? gapped->gapped.size() : holders_.refresh())) return;
  const EntityTable& entities = holders_.structure().entities;
  for (std::uint32_t index = 1; index < entities.slot_count(); ++index) {
    if (is_original(entities.at(index))) appear(entities.at(index));
  }
}

void Originals::appear(Entity entity) {
  const auto [place, is_new] = tracked_.try_emplace(entity, plan_.copies.size());
  if (!is_new) return;
  owner_.forward(to_, plan_.appeared, entity);
  Sent& sent = place->second;
  send_copies(entity, sent);
  owner_.forward(to_, plan_.complete, entity);
  // What these refer to may get its mirror later in this frame, so they are to be sent again.
  for (std::size_t copy = 0; copy < sent.size(); ++copy) {
    if (sent[copy] && has(*plan_.copies[copy].component, has_entity)) sent[copy]->clear();
  }
}

void Originals::vanish(Entity entity) {
  if (tracked_.erase(entity) != 0) owner_.forward(to_, plan_.vanished, entity);
}

void Originals::send_copies(Entity entity, Sent& sent) {
  if (!owner_.world.is_alive(entity)) return;
  for (std::size_t index = 0; index < sent.size(); ++index) {
    const MirrorPlan::Copy& copy = plan_.copies[index];
    const std::byte* value = owner_.world.try_get(entity, *copy.component);
    const std::size_t size = copy.component->size;
    auto& last = sent[index];
    if (value == nullptr) {
      if (last) owner_.forward(to_, copy.removed, entity);
      last.reset();
    } else if (!last || !std::equal(value, value + size, last->begin(), last->end())) {
      if (!last) last.emplace();
      last->assign(value, value + size);
      owner_.forward(to_, copy.set, entity, value, size);
    }
  }
}

}  // namespace prefab::detail
