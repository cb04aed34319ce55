#include <prefab/manager/detail/crew.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <prefab/schedule/detail/guarded.hpp>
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

Error cannot_start(const Node& node, const Error& error) {
  return {error.code,
          fmt::format("the manager {} cannot start: {}", quote(node.name), error.message)};
}

}  // namespace

Crew::Crew(Library& its_library, const ManagerOptions& options) : library(its_library) {
  add("controller", on_this_thread(options));
}

Node& Crew::add(std::string_view name, const ManagerOptions& options) {
  return nodes_.emplace_back(*this, static_cast<ManagerId>(nodes_.size() + 1), name, options);
}

Node& Crew::node(ManagerId id) {
  const std::size_t index = static_cast<std::size_t>(id) - 1;
  expect(index < nodes_.size(), "a RemoteEntity names no manager of this controller");
  return nodes_[index];
}

Doorbell& Crew::doorbell_for(const ManagerOptions& options) {
  return options.on_controller_thread ? doorbells_.front() : doorbells_.emplace_back();
}

void Crew::share(std::string_view type, std::function<void(World&)> install) {
  shared_.emplace_back(type, std::move(install));
}

void Crew::request_stop() {
  is_over_ = true;
  for (Doorbell& doorbell : doorbells_) doorbell.ring();
}

void Crew::note_frame_limit() {
  if (--frame_limits_left_ == 0) request_stop();
}

Result<> Crew::start() {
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
  controller().failure = launched.error();
  return stop();
}

// Every subscriber that forwards is in place before the first event, and after the game's own.
Result<> Crew::prepare() {
  std::set<std::string_view> names;
  for (Node& node : nodes_) {
    if (!names.insert(node.name).second)
      return cannot_start(node, {ErrorCode::already_exists, "the name is taken"});
    if (const Result<> sound = check_manager_options(node.options); !sound)
      return cannot_start(node, sound.error());
    for (const auto& [type, install] : shared_) install(node.world);
    for (Mirror& mirror : node.mirrors) {
      if (const Result<> connected = mirror.connect(); !connected)
        return cannot_start(node, connected.error());
    }
    if (node.options.frames) ++frame_limits_left_;
  }
  for (const std::function<void()>& work : at_start_) work();
  for (Node& node : nodes_) {
    Result<> ready = node.prepare();
    if (ready) ready = check_shared_singletons(node);
    if (!ready) return cannot_start(node, ready.error());
  }
  for (Node& node : nodes_) {
    if (node.options.on_controller_thread) node.begin();
    if (node.failure) return cannot_start(node, *node.failure);
  }
  return {};
}

Result<> Crew::check_shared_singletons(Node& node) const {
  for (const std::string& system : node.schedule.order().value()) {
    const Declaration declaration = node.schedule.declaration(system).value();
    for (const Access& access : declaration.accesses) {
      if (access.resource != Resource::singleton || access.use != Use::write) continue;
      const auto is_it = [&](const auto& shared) { return shared.first == access.type; };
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

void Crew::launch() {
  for (Node& node : nodes_) node.owner = std::this_thread::get_id();
  for (Node& node : nodes_) {
    if (node.options.on_controller_thread) continue;
    std::jthread& thread = threads_[node.id];
    thread = std::jthread([this, &node] { serve(node); });
    node.owner = thread.get_id();
  }
}

void Crew::serve(Node& node) {
  node.owner = std::this_thread::get_id();
  node.begin();
  while (!is_over_) node.doorbell.wait_until(node.poll());
  node.halt();
  controller().doorbell.ring();
  while (!node.mailbox.is_closed()) node.doorbell.wait_until(never);
  node.finish();
}

void Crew::expect_own_loop() {
  expect(controller().owner == std::this_thread::get_id() && !is_busy_,
         "only the thread that started a controller may step or stop it, and not from within a "
         "frame; call request_stop() instead");
}

Clock::time_point Crew::step() {
  expect_own_loop();
  is_busy_ = true;
  Clock::time_point next = never;
  for (Node& node : nodes_) {
    if (node.options.on_controller_thread && !is_over_) next = std::min(next, node.poll());
  }
  is_busy_ = false;
  return next;
}

// All halt before any mailbox closes, so all that was sent during a frame is delivered.
Result<> Crew::stop() {
  if (!is_running()) return outcome_;
  expect_own_loop();
  is_busy_ = true;
  request_stop();
  for (Node& node : nodes_) {
    if (!threads_[node.id].joinable()) node.halt();
    while (!node.is_halted()) controller().doorbell.wait_until(never);
  }
  std::for_each(nodes_.begin() + 1, nodes_.end(), [this](Node& node) { end(node); });
  end(controller());
  loader_.wait_until_idle();
  for (Node& node : nodes_) node.owner = std::thread::id();
  stage_ = Stage::stopped;
  outcome_ = failures();
  return outcome_;
}

void Crew::end(Node& node) {
  loader_.wait_until_idle();
  node.mailbox.close();
  if (std::jthread& thread = threads_[node.id]; thread.joinable()) {
    thread.join();
  } else {
    node.finish();
  }
}

Result<> Crew::failures() const {
  std::optional<Error> all;
  for (const Node& node : nodes_) {
    if (!node.failure) continue;
    const std::string sentence =
        fmt::format("the manager {} failed: {}", quote(node.name), node.failure->message);
    all = all ? Error{all->code, all->message + "; " + sentence}
              : Error{node.failure->code, sentence};
  }
  if (all) return *all;
  return {};
}

}  // namespace prefab::detail
