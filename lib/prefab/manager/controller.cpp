#include <prefab/manager/controller.hpp>

#include <cstdio>

#include <prefab/manager/detail/controller_state.hpp>

namespace prefab {

Controller::Controller(Library& library, const ManagerOptions& options)
    : Controller(std::make_unique<detail::ControllerState>(library, options)) {}

Controller::Controller(std::unique_ptr<detail::ControllerState> controller)
    : Manager(controller->own_manager()), controller_(std::move(controller)) {}

Controller::~Controller() {
  if (!controller_->is_running()) return;
  if (const Result<> stopped = stop(); !stopped) {
    std::fprintf(stderr, "prefab: %s\n", stopped.error().message.c_str());
  }
}

Manager& Controller::add_manager(std::string_view name, const ManagerOptions& options) {
  controller_->own_manager().expect_set_up();
  return controller_->add(name, options).face;
}

void Controller::share(detail::TypeKey type, std::function<void(World&)> install) {
  controller_->own_manager().expect_set_up();
  controller_->share(type, std::move(install));
}

Result<> Controller::run() {
  if (controller_->is_setting_up()) {
    if (Result<> started = start(); !started) return started;
  }
  while (controller_->is_running() && !controller_->is_over()) {
    controller_->own_manager().signal.wait_until(controller_->step());
  }
  return stop();
}

Result<> Controller::start() { return controller_->start(); }

bool Controller::step() {
  detail::expect(!controller_->is_setting_up(), "step() was called before start()");
  if (!controller_->is_running()) return false;
  controller_->step();
  return !controller_->is_over();
}

Result<> Controller::stop() { return controller_->stop(); }

}  // namespace prefab
