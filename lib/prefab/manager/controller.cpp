#include <prefab/manager/controller.hpp>

#include <cstdio>

#include <prefab/manager/detail/crew.hpp>

namespace prefab {

Controller::Controller(Library& library, const ManagerOptions& options)
    : Controller(std::make_unique<detail::Crew>(library, options)) {}

Controller::Controller(std::unique_ptr<detail::Crew> crew)
    : Manager(crew->controller()), crew_(std::move(crew)) {}

Controller::~Controller() {
  if (!crew_->is_running()) return;
  if (const Result<> stopped = stop(); !stopped) {
    std::fprintf(stderr, "prefab: %s\n", stopped.error().message.c_str());
  }
}

Manager& Controller::add_manager(std::string_view name, const ManagerOptions& options) {
  crew_->controller().expect_set_up();
  return crew_->add(name, options).manager;
}

void Controller::share(std::string_view type, std::function<void(World&)> install) {
  crew_->controller().expect_set_up();
  crew_->share(type, std::move(install));
}

Result<> Controller::run() {
  if (crew_->is_setting_up()) {
    if (Result<> started = start(); !started) return started;
  }
  while (crew_->is_running() && !crew_->is_over()) {
    crew_->controller().doorbell.wait_until(crew_->step());
  }
  return stop();
}

Result<> Controller::start() { return crew_->start(); }

bool Controller::step() {
  detail::expect(!crew_->is_setting_up(), "step() was called before start()");
  if (!crew_->is_running()) return false;
  crew_->step();
  return !crew_->is_over();
}

Result<> Controller::stop() { return crew_->stop(); }

}  // namespace prefab
