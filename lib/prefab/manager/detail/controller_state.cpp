#include <prefab/manager/detail/controller_state.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <prefab/core/detail/failure.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

Result<> check_manager_options(const ManagerOptions& options) {
  const auto refuse = [](const char* problem) {
    return Error{ErrorCode::invalid_argument, problem};
  };
  const double pace = options.frames_per_second;
  if (!std::isfinite(pace) || (pace != 0 && pace < 0.001)) {
    return refuse("frames_per_second must be 0, or finite and at least 0.001");
  }
  if (pace == 0 && !options.real_time)
    return refuse("without real_time it needs frames_per_second");
  if (options.mailbox_capacity == 0)
    return refuse("its mailbox needs room for at least one message");
  return {};
}

ManagerOptions on_this_thread(ManagerOptions options) {
  options.on_controller_thread = true;
  return options;
}

Error cannot_start(const ManagerState& manager, const Error& error) {
  return {error.code,
          fmt::format("the manager {} cannot start: {}", quote(manager.name), error.message)};
}

}  // namespace

ControllerState::ControllerState(Library& its_library, const ManagerOptions& options)
    : library(its_library) {
  add("controller", on_this_thread(options));
}

ManagerState& ControllerState::add(std::string_view name, const ManagerOptions& options) {
  return managers_.emplace_back(*this, static_cast<ManagerId>(managers_.size() + 1), name,
                                has_threads ? options : on_this_thread(options));
}

ManagerState& ControllerState::manager(ManagerId id) {
  const std::size_t index = static_cast<std::size_t>(id) - 1;
  expect(index < managers_.size(), "a RemoteEntity names no manager of this controller");
  return managers_[index];
}

WakeSignal& ControllerState::signal_for(const ManagerOptions& options) {
  return options.on_controller_thread ? signals_.front() : signals_.emplace_back();
}

void ControllerState::share(TypeKey type, std::function<void(World&)> install) {
  shared_.emplace_back(type, std::move(install));
}

void ControllerState::request_stop() {
  is_over_ = true;
  for (WakeSignal& signal : signals_) signal.wake();
}

void ControllerState::note_frame_limit() {
  if (--frame_limits_left_ == 0) request_stop();
}

Result<> ControllerState::start() {
  expect(is_setting_up(), "a controller starts only once");
  stage_ = Stage::running;
  is_busy_ = true;
  outcome_ = guarded([this] { return prepare(); });
  is_busy_ = false;
  if (!outcome_) {
    stage_ = Stage::stopped;
    return outcome_;
  }
  const Result<> launched = guarded([&]() -> Result<> {
    launch();
    return {};
  });
  if (launched) return {};
  own_manager().failure = launched.error();
  return stop();
}

// Every subscriber that forwards is in place before the first event, and after the game's own.
Result<> ControllerState::prepare() {
  std::set<std::string_view> names;
  for (ManagerState& manager : managers_) {
    if (!names.insert(manager.name).second)
      return cannot_start(manager, {ErrorCode::already_exists, "the name is taken"});
    if (const Result<> sound = check_manager_options(manager.options); !sound)
      return cannot_start(manager, sound.error());
    for (const auto& [type, install] : shared_) install(manager.world);
    for (Mirror& mirror : manager.mirrors) {
      if (const Result<> connected = mirror.connect(); !connected)
        return cannot_start(manager, connected.error());
    }
    if (manager.options.frames) ++frame_limits_left_;
  }
  for (const std::function<void()>& work : at_start_) work();
  for (ManagerState& manager : managers_) {
    Result<> ready = manager.prepare();
    if (ready) ready = check_shared_singletons(manager);
    if (!ready) return cannot_start(manager, ready.error());
  }
  for (ManagerState& manager : managers_) {
    if (manager.options.on_controller_thread) manager.begin();
    if (manager.failure) return cannot_start(manager, *manager.failure);
  }
  return {};
}

Result<> ControllerState::check_shared_singletons(ManagerState& manager) const {
  for (const std::string& system : manager.schedule.order().value()) {
    const Declaration declaration = manager.schedule.declaration(system).value();
    for (const Access& access : declaration.accesses) {
      if (access.resource != Resource::singleton || access.use != Use::write) continue;
      const auto is_it = [&](const auto& shared) {
        return name_in(manager.schedule, shared.first) == access.type;
      };
      if (std::none_of(shared_.begin(), shared_.end(), is_it)) continue;
      return Error{
          ErrorCode::invalid_argument,
          fmt::format(
              "the system {0} writes {1}, which all managers share; take Singleton<const {1}>",
              quote(system), access.type)};
    }
  }
  return {};
}

void ControllerState::launch() {
  for (ManagerState& manager : managers_) manager.owner = std::this_thread::get_id();
  for (ManagerState& manager : managers_) {
    if (manager.options.on_controller_thread) continue;
    JoiningThread& thread = threads_[manager.id];
    thread = JoiningThread([this, &manager] { serve(manager); });
    manager.owner = thread.get_id();
  }
}

void ControllerState::serve(ManagerState& manager) {
  manager.owner = std::this_thread::get_id();
  manager.begin();
  while (!is_over_) manager.signal.wait_until(manager.poll());
  manager.halt();
  own_manager().signal.wake();
  while (!manager.mailbox.is_closed()) manager.signal.wait_until(never);
  manager.finish();
}

void ControllerState::expect_own_loop() {
  expect(own_manager().owner == std::this_thread::get_id() && !is_busy_,
         "only the thread that started a controller may step or stop it, and not from within a "
         "frame; call request_stop() instead");
}

Clock::time_point ControllerState::step() {
  expect_own_loop();
  is_busy_ = true;
  Clock::time_point next = never;
  for (ManagerState& manager : managers_) {
    if (manager.options.on_controller_thread && !is_over_) next = std::min(next, manager.poll());
  }
  is_busy_ = false;
  return next;
}

// All halt before any mailbox closes, so all that was sent during a frame is delivered.
Result<> ControllerState::stop() {
  if (!is_running()) return outcome_;
  expect_own_loop();
  is_busy_ = true;
  request_stop();
  for (ManagerState& manager : managers_) {
    if (!threads_[manager.id].joinable()) manager.halt();
    while (!manager.is_halted()) own_manager().signal.wait_until(never);
  }
  std::for_each(managers_.begin() + 1, managers_.end(),
                [this](ManagerState& manager) { end(manager); });
  end(own_manager());
  loader_.wait_until_idle();
  for (ManagerState& manager : managers_) manager.owner = std::thread::id();
  stage_ = Stage::stopped;
  outcome_ = failures();
  return outcome_;
}

void ControllerState::end(ManagerState& manager) {
  loader_.wait_until_idle();
  manager.mailbox.close();
  if (JoiningThread& thread = threads_[manager.id]; thread.joinable()) {
    thread.join();
  } else {
    manager.finish();
  }
}

Result<> ControllerState::failures() const {
  std::optional<Error> all;
  for (const ManagerState& manager : managers_) {
    if (!manager.failure) continue;
    const std::string sentence =
        fmt::format("the manager {} failed: {}", quote(manager.name), manager.failure->message);
    all = all ? Error{all->code, all->message + "; " + sentence}
              : Error{manager.failure->code, sentence};
  }
  if (all) return *all;
  return {};
}

}  // namespace prefab::detail
