#include <prefab/manager/manager.hpp>

#include <prefab/core/detail/failure.hpp>
#include <prefab/manager/detail/controller_state.hpp>

namespace prefab {
namespace {

detail::RemoteCall replay_of(const Buffer& buffer) {
  return [buffer](detail::ManagerState& receiver) { receiver.replay(buffer); };
}

}  // namespace

detail::ManagerState& Manager::own() const {
  const std::thread::id owner = state_->owner;
  detail::expect(owner == std::thread::id() || owner == std::this_thread::get_id(),
                 "a running manager was used by another thread than its own; send it mail instead");
  return *state_;
}

detail::ManagerState& Manager::peer(const Manager& other) const {
  detail::expect(&other.state_->controller == &state_->controller,
                 "two managers have different controllers");
  return *other.state_;
}

const Registry& Manager::registry() const { return state_->world.registry(); }
ManagerId Manager::id() const { return state_->id; }
std::string_view Manager::name() const { return state_->name; }
World& Manager::world() { return own().world; }
Schedule& Manager::schedule() { return own().schedule; }
ManagerReport Manager::report() const { return own().report(); }
void Manager::request_stop() { state_->controller.request_stop(); }
Entity Manager::mirror_of(RemoteEntity original) const { return own().mirror_of(original); }
RemoteEntity Manager::sender() const { return own().sender(); }

Manager& Manager::spawn_at_start(std::string_view prefab) {
  state_->expect_set_up();
  state_->start_prefabs.emplace_back(prefab);
  return *this;
}

Manager& Manager::on_start(std::function<void()> set_up) {
  state_->expect_set_up();
  state_->start_calls.push_back(std::move(set_up));
  return *this;
}

Manager& Manager::on_frame(std::function<void()> work) {
  state_->expect_set_up();
  state_->frame_calls.push_back(std::move(work));
  return *this;
}

Manager& Manager::spawn_with(std::function<Result<Entity>(Prefab)> spawn) {
  state_->expect_set_up();
  state_->spawn = std::move(spawn);
  return *this;
}

void MirrorRule::add_copy(const Type& component) { mirror_->add_copy(component); }
void MirrorRule::add_route(const detail::EventInfo& event) { mirror_->add_route(event); }

MirrorRule Manager::mirror(const Manager& from, const Type& component, std::string_view prefab) {
  state_->expect_set_up();
  return {state_->mirrors.emplace_back(*state_, peer(from), component, prefab), registry()};
}

Listening Manager::publish_from(const Manager& from, const detail::EventInfo& event) {
  return listen(from, event, [manager = state_, key = event.key](std::byte* payload, RemoteEntity) {
    manager->publish(key, payload, {});
  });
}

Listening Manager::listen(const Manager& from, const detail::EventInfo& event,
                          detail::Listener listener) {
  return static_cast<Listening>(
      own().listeners.listen(peer(from), event, std::nullopt, std::move(listener)));
}

Listening Manager::listen(RemoteEntity source, const detail::EventInfo& event,
                          detail::Listener listener) {
  detail::ManagerState& from = state_->controller.manager(source.manager);
  return static_cast<Listening>(
      own().listeners.listen(from, event, source.entity, std::move(listener)));
}

Listening Manager::route(RemoteEntity source, const detail::EventInfo& event, Entity to) {
  return listen(source, event,
                [manager = state_, key = event.key, to, self = own().listeners.next()](
                    std::byte* payload, RemoteEntity) {
                  if (manager->world.is_alive(to)) {
                    manager->publish(key, payload, to);
                  } else {
                    manager->listeners.stop(self);
                  }
                });
}

bool Manager::stop_listening(Listening listening) {
  return own().listeners.stop(static_cast<detail::Addressee>(listening));
}

SendStatus Manager::send(const Manager& to, const detail::EventInfo& event,
                         const std::byte* payload) {
  return own().outbox(peer(to)).send([&](detail::Messages& messages) {
    messages.push(detail::Addressee::world, {id()}, event.key, payload, event.size);
  });
}

SendStatus Manager::send(const Manager& to, const Buffer& buffer) {
  return own().outbox(peer(to)).send(
      [&](detail::Messages& messages) { messages.push(id(), replay_of(buffer)); });
}

void Manager::post(const Manager& to, const detail::EventInfo& event, const std::byte* payload) {
  own().outbox(peer(to)).post(detail::Addressee::world, RemoteEntity{id()}, event.key, payload,
                              event.size);
}

void Manager::post(const Manager& to, const Buffer& buffer) {
  own().outbox(peer(to)).post(id(), replay_of(buffer));
}

void Manager::load(std::filesystem::path path, std::function<void(Result<Bundle>)> done,
                   LoadOptions options) {
  own().controller.loader().enqueue([manager = state_, file = std::move(path),
                                     tell = std::move(done), how = std::move(options)]() mutable {
    Result<Bundle> loaded =
        detail::guarded([&] { return manager->controller.library.load(file, how); });
    detail::Messages answer;
    answer.push(manager->id, [call = std::move(tell),
                              result = std::move(loaded)](detail::ManagerState&) { call(result); });
    manager->mailbox.force(answer);
  });
}

}  // namespace prefab
