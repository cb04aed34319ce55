#include <prefab/manager/manager.hpp>

#include <prefab/manager/detail/crew.hpp>
#include <prefab/schedule/detail/guarded.hpp>

namespace prefab {
namespace {

detail::Parcel parcel_of(const Buffer& buffer) {
  return [buffer](detail::Node& receiver) { receiver.replay(buffer); };
}

}  // namespace

detail::Node& Manager::own() const {
  const std::thread::id owner = node_->owner;
  detail::expect(owner == std::thread::id() || owner == std::this_thread::get_id(),
                 "a running manager was used by another thread than its own; send it mail instead");
  return *node_;
}

detail::Node& Manager::peer(const Manager& other) const {
  detail::expect(&other.node_->crew == &node_->crew, "two managers have different controllers");
  return *other.node_;
}

const Registry& Manager::registry() const { return node_->world.registry(); }
ManagerId Manager::id() const { return node_->id; }
std::string_view Manager::name() const { return node_->name; }
World& Manager::world() { return own().world; }
Schedule& Manager::schedule() { return own().schedule; }
ManagerReport Manager::report() const { return own().report(); }
void Manager::request_stop() { node_->crew.request_stop(); }
Entity Manager::mirror_of(RemoteEntity original) const { return own().mirror_of(original); }
RemoteEntity Manager::sender() const { return own().sender(); }

Manager& Manager::spawn_at_start(std::string_view prefab) {
  node_->expect_set_up();
  node_->start_prefabs.emplace_back(prefab);
  return *this;
}

Manager& Manager::on_start(std::function<void()> set_up) {
  node_->expect_set_up();
  node_->start_calls.push_back(std::move(set_up));
  return *this;
}

Manager& Manager::on_frame(std::function<void()> work) {
  node_->expect_set_up();
  node_->frame_calls.push_back(std::move(work));
  return *this;
}

Manager& Manager::spawn_with(std::function<Result<Entity>(Prefab)> spawn) {
  node_->expect_set_up();
  node_->spawn = std::move(spawn);
  return *this;
}

MirrorRule Manager::mirror(const Manager& from, const Type& component, std::string_view prefab) {
  node_->expect_set_up();
  return {node_->mirrors.emplace_back(*node_, peer(from), component, prefab), registry()};
}

Listening Manager::publish_from(const Manager& from, const detail::EventInfo& event) {
  return listen(from, event, [node = node_, key = event.key](std::byte* payload, RemoteEntity) {
    node->publish(key, payload, {});
  });
}

Listening Manager::listen(const Manager& from, const detail::EventInfo& event,
                          detail::Listener listener) {
  return static_cast<Listening>(
      own().listeners.listen(peer(from), event, std::nullopt, std::move(listener)));
}

Listening Manager::listen(RemoteEntity source, const detail::EventInfo& event,
                          detail::Listener listener) {
  detail::Node& from = node_->crew.node(source.manager);
  return static_cast<Listening>(
      own().listeners.listen(from, event, source.entity, std::move(listener)));
}

Listening Manager::route(RemoteEntity source, const detail::EventInfo& event, Entity to) {
  return listen(source, event,
                [node = node_, key = event.key, to, self = own().listeners.next()](
                    std::byte* payload, RemoteEntity) {
                  if (node->world.is_alive(to)) {
                    node->publish(key, payload, to);
                  } else {
                    node->listeners.stop(self);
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
      [&](detail::Messages& messages) { messages.push(id(), parcel_of(buffer)); });
}

void Manager::post(const Manager& to, const detail::EventInfo& event, const std::byte* payload) {
  own().outbox(peer(to)).waiting.push(detail::Addressee::world, {id()}, event.key, payload,
                                      event.size);
}

void Manager::post(const Manager& to, const Buffer& buffer) {
  own().outbox(peer(to)).waiting.push(id(), parcel_of(buffer));
}

void Manager::load(std::filesystem::path path, std::function<void(Result<Bundle>)> done,
                   LoadOptions options) {
  own().crew.loader().enqueue([node = node_, file = std::move(path), tell = std::move(done),
                               how = std::move(options)]() mutable {
    Result<Bundle> loaded = detail::guarded([&] { return node->crew.library.load(file, how); });
    detail::Messages answer;
    answer.push(node->id, [call = std::move(tell), result = std::move(loaded)](detail::Node&) {
      call(result);
    });
    node->mailbox.force(answer);
  });
}

}  // namespace prefab
