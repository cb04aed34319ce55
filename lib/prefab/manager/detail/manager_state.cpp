#include <prefab/manager/detail/manager_state.hpp>

#include <algorithm>
#include <utility>

#include <prefab/core/detail/failure.hpp>
#include <prefab/manager/detail/controller_state.hpp>

namespace prefab::detail {

ManagerState::ManagerState(ControllerState& its_controller, ManagerId its_id,
                           std::string_view its_name, const ManagerOptions& its_options)
    : controller(its_controller),
      id(its_id),
      name(its_name),
      options(its_options),
      signal(controller.signal_for(options)),
      mailbox(options.mailbox_capacity, signal),
      world(controller.library),
      schedule(world, {.threads = options.threads, .jobs = options.jobs}),
      pacer_(options) {}

template <class Work>
void ManagerState::attempt(const Work& work) {
  if (failure) return;
  const Result<> done = guarded([&]() -> Result<> {
    work();
    return {};
  });
  if (done) return;
  failure = done.error();
  sender_ = {};
  mailbox.close();
  mailbox.take_all(inbox_);
  report_.undelivered += inbox_.size();
  inbox_.clear();
  controller.request_stop();
}

Result<> ManagerState::prepare() {
  return guarded([&]() -> Result<> {
    for (const std::string& prefab : start_prefabs)
      spawn(controller.library.find(prefab).value()).value();
    return schedule.build();
  });
}

void ManagerState::begin() {
  attempt([&] {
    for (const std::function<void()>& call : start_calls) call();
  });
}

Clock::time_point ManagerState::poll() {
  if (is_halted_) return never;
  Clock::time_point next = at_once;
  attempt([&] {
    for (auto& [to, outbox] : outboxes_) outbox.flush();
    if (options.frames != report_.frames && next_frame() <= Clock::now()) run_frame();
    next = next_frame();
  });
  if (options.frames == report_.frames) {
    halt();
    controller.note_frame_limit();
  }
  return next;
}

Clock::time_point ManagerState::next_frame() {
  if (!pacer_.is_blocking()) return pacer_.due();
  const bool has_work = !mailbox.empty() || dispatcher_of(world.events()).has_fresh_events() ||
                        std::any_of(outboxes_.begin(), outboxes_.end(),
                                    [](const auto& each) { return each.second.invites_retry(); });
  return has_work ? at_once : pacer_.due();
}

void ManagerState::run_frame() {
  const float seconds = pacer_.start_frame(Clock::now());
  for (auto& [to, outbox] : outboxes_) outbox.note_frame();
  deliver_mail();
  for (const std::function<void()>& call : frame_calls) call();
  const Result<> ran = schedule.run(seconds);
  ++report_.frames;
  report_.skipped_commands += schedule.report().skipped_commands;
  report_.cycles += schedule.report().cycles;
  ran.value();
  for (Originals& watched : originals) watched.send_changes();
  for (auto& [to, outbox] : outboxes_) outbox.flush();
}

void ManagerState::deliver_mail() {
  mailbox.take_all(inbox_);
  while (!inbox_.empty()) {
    const Message message = inbox_.pop();
    sender_ = message.source;
    switch (message.addressee) {
      case Addressee::world: publish(message.key, message.payload, {}); break;
      case Addressee::call: message.call(*this); break;
      default: listeners.call(message);
    }
  }
  sender_ = {};
}

// The next frame will never come, so what was queued for it is dropped. The world thus stays as its
// last frame left it, unless mail changes it.
void ManagerState::settle() {
  dispatcher_of(world.events()).drop_carried();
  dispatcher_of(world.events()).skip_frame_end();
  world.run_events().value();
  for (Originals& watched : originals) watched.send_changes();
}

void ManagerState::halt() {
  if (is_halted_) return;
  attempt([&] { settle(); });
  for (auto& [to, outbox] : outboxes_) outbox.flush_all();
  is_halted_ = true;
}

void ManagerState::finish() {
  attempt([&] {
    if (pacer_.is_blocking() && options.frames != report_.frames && !mailbox.empty()) {
      dispatcher_of(world.events()).drop_carried();
      run_frame();
    } else {
      deliver_mail();
      settle();
    }
    sender_ = {controller.own_manager().id};
    publish(Shutdown{}, {});
    sender_ = {};
    settle();
  });
  for (auto& [to, outbox] : outboxes_) outbox.flush_all();
}

void ManagerState::expect_set_up() const {
  expect(controller.is_setting_up(), "managers are set up before their controller starts");
}

ManagerReport ManagerState::report() {
  ManagerReport report = report_;
  report.skipped_events = world.events().skipped();
  report.undelivered += mailbox.undelivered();
  for (const auto& [to, outbox] : outboxes_) report.waiting += outbox.size();
  return report;
}

Entity ManagerState::mirror_of(RemoteEntity original) const {
  for (const Mirror& mirror : mirrors) {
    if (const Entity found = mirror.find(original)) return found;
  }
  return {};
}

Outbox& ManagerState::outbox(ManagerState& to) {
  return outboxes_.try_emplace(to.id, to.mailbox, signal).first->second;
}

void ManagerState::ask(ManagerState& to, RemoteCall call) {
  if (controller.is_setting_up()) {
    controller.at_start([&to, work = std::move(call)] { work(to); });
  } else {
    outbox(to).post(id, std::move(call));
  }
}

void ManagerState::forward(ManagerState& to, Addressee listener, Entity source,
                           const std::byte* payload, std::size_t size) {
  outbox(to).post(listener, RemoteEntity{id, source}, TypeKey{}, payload, size);
}

Subscription ManagerState::watch(const EventInfo& event, std::optional<Entity> source,
                                 std::function<void(const std::byte*, Entity)> call) {
  Channels& channels = dispatcher_of(world.events()).channels;
  return channels.subscribe(
      channels.open(event.key, event.name, event.is_lifecycle), source,
      [this, tell = std::move(call)](const std::byte* payload, Delivery& delivery) {
        if (sender_.manager == ManagerId::none) tell(payload, delivery.source);
      });
}

void ManagerState::publish(TypeKey key, std::byte* payload, Entity source) {
  dispatcher_of(world.events()).deliver(key, payload, source);
}

void ManagerState::replay(const Buffer& buffer) {
  const ReplayReport replayed = world.replay(buffer).value();
  report_.skipped_commands += replayed.skipped;
  report_.cycles += replayed.cycles;
}

}  // namespace prefab::detail
