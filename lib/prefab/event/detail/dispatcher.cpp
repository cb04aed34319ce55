#include <prefab/event/detail/dispatcher.hpp>

#include <fmt/core.h>

namespace prefab::detail {

Dispatcher::Running::Running(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
  expect(!dispatcher.running_, "run_events() was called while events were running");
  dispatcher.running_ = true;
}

Dispatcher::Running::~Running() {
  dispatcher_.running_ = false;
  dispatcher_.channels.sweep();
}

bool Dispatcher::start_wave() {
  wave_.clear();
  position_ = 0;
  // Swapping even when nothing is left hands the first wave's memory back for the next frame.
  wave_.swap(this_frame);
  return !wave_.empty();
}

void Dispatcher::end_frame() {
  this_frame.append(next_frame);
  next_frame.clear();
}

Error Dispatcher::stop_cascade(const Channel& runaway) {
  position_ = wave_.byte_size();
  this_frame.clear();
  end_frame();
  return {ErrorCode::limit,
          fmt::format("events raised more than {} further events in one frame, the last of them {}; "
                      "the rest were dropped",
                      cascade_limit, runaway.name)};
}

}  // namespace prefab::detail
