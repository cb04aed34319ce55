#include <prefab/event/detail/dispatcher.hpp>

#include <fmt/format.h>

namespace prefab::detail {

Dispatcher::Running::Running(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
  expect(!dispatcher.running_, "run_events() was called while events were running");
  dispatcher.running_ = true;
}

Dispatcher::Running::~Running() {
  dispatcher_.running_ = false;
  ++dispatcher_.runs;
  dispatcher_.channels.sweep();
}

void Dispatcher::deliver(TypeKey key, std::byte* payload, Entity source) {
  const Running running(*this);
  if (Channel* channel = channels.find(key)) change_and_publish(*channel, payload, source);
}

void Dispatcher::shrink_to_fit() {
  const auto shrink = [](EventQueue& queue) {
    EventQueue fitted;
    fitted.append(queue);
    queue.swap(fitted);
  };
  shrink(this_frame);
  shrink(next_frame);
  if (!running_) shrink(wave_);
}

bool Dispatcher::start_wave() {
  carried_ = 0;
  wave_.clear();
  position_ = 0;
  // Swapping even when nothing is left hands the first wave's memory back for the next frame.
  wave_.swap(this_frame);
  return !wave_.empty();
}

void Dispatcher::save(Image& image) const {
  for (EventQueue* queue : {&image.this_frame, &image.next_frame, &image.rest_of_wave})
    queue->clear();
  image.this_frame.append(this_frame);
  image.next_frame.append(next_frame);
  image.rest_of_wave.append(wave_, position_, wave_.byte_size());
  image.carried = carried_;
  image.skipped = skipped;
  image.is_frame_ending = is_frame_ending_;
}

void Dispatcher::reserve_for(const Image& image) {
  const auto reserve = [](EventQueue& queue, const EventQueue& copy) {
    if (copy.byte_size() > queue.byte_size())
      queue.reserve_more(copy.byte_size() - queue.byte_size());
  };
  reserve(this_frame, image.this_frame);
  reserve(next_frame, image.next_frame);
  reserve(wave_, image.rest_of_wave);
}

void Dispatcher::restore(const Image& image) noexcept {
  for (EventQueue* queue : {&this_frame, &next_frame, &wave_}) queue->clear();
  this_frame.append(image.this_frame);
  next_frame.append(image.next_frame);
  wave_.append(image.rest_of_wave);
  position_ = 0;
  carried_ = image.carried;
  skipped = image.skipped;
  is_frame_ending_ = image.is_frame_ending;
  ++losses;
}

void Dispatcher::swap_with_aside() {
  this_frame.swap(aside_.this_frame);
  wave_.swap(aside_.wave);
  std::swap(position_, aside_.position);
  std::swap(carried_, aside_.carried);
  is_set_aside_ = !is_set_aside_;
}

void Dispatcher::set_aside() {
  expect(!running_, "a schedule was run while events were running");
  aside_.this_frame.clear();
  aside_.wave.clear();
  aside_.position = aside_.carried = 0;
  swap_with_aside();
}

void Dispatcher::take_back() {
  swap_with_aside();
  this_frame.append(aside_.wave, aside_.position, aside_.wave.byte_size());
  this_frame.append(aside_.this_frame);
}

void Dispatcher::end_frame() {
  if (is_set_aside_) return;
  is_frame_ending_ = false;
  this_frame.append(next_frame);
  next_frame.clear();
  carried_ = this_frame.byte_size();
}

Error Dispatcher::stop_cascade(const Channel& runaway) {
  position_ = wave_.byte_size();
  this_frame.clear();
  ++losses;
  end_frame();
  return {
      ErrorCode::limit,
      fmt::format("events raised more than {} further events in one frame, the last of them {}; "
                  "the rest were dropped",
                  cascade_limit, runaway.name)};
}

}  // namespace prefab::detail
