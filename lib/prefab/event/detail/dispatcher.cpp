#include <prefab/event/detail/dispatcher.hpp>

#include <fmt/format.h>

namespace prefab::detail {

Dispatcher::Running::Running(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
  expect(!dispatcher.running_, "run_events() was called while events were running");
  dispatcher.running_ = true;
}

Dispatcher::Running::~Running() {
  dispatcher_.running_ = false;
  dispatcher_.channels.sweep();
}

void Dispatcher::deliver(TypeKey key, std::byte* payload, Entity source) {
  const Running running(*this);
  if (Channel* channel = channels.find(key)) change_and_publish(*channel, payload, source);
}

bool Dispatcher::start_wave() {
  carried_ = 0;
  wave_.clear();
  position_ = 0;
  // Swapping even when nothing is left hands the first wave's memory back for the next frame.
  wave_.swap(this_frame);
  return !wave_.empty();
}

void Dispatcher::end_frame() {
  this_frame.append(next_frame);
  next_frame.clear();
  carried_ = this_frame.byte_size();
}

Error Dispatcher::stop_cascade(const Channel& runaway) {
  position_ = wave_.byte_size();
  this_frame.clear();
  end_frame();
  return {
      ErrorCode::limit,
      fmt::format("events raised more than {} further events in one frame, the last of them {}; "
                  "the rest were dropped",
                  cascade_limit, runaway.name)};
}

}  // namespace prefab::detail
