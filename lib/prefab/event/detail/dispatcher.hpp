#pragma once

#include <cstddef>
#include <functional>

#include <prefab/core/result.hpp>
#include <prefab/event/detail/channels.hpp>
#include <prefab/event/detail/event_queue.hpp>

namespace prefab::detail {

/// The queues of this frame and the next, and the loop that runs them.
///
/// Events run in waves. What is queued is swapped out and run, and all that this raises forms the
/// next wave. That is the order of one queue, and no payload moves while a subscriber reads it.
/// With A and B queued, where A raises C, B raises D and C raises E, the waves are AB, CD and E.
class Dispatcher {
 public:
  explicit Dispatcher(const Registry& registry) : channels(registry) {}

  Channels channels;
  EventQueue this_frame;
  EventQueue next_frame;
  std::size_t cascade_limit = 1'000'000;
  std::size_t skipped = 0;
  /// Called once in each frame, when its events have run out. What it raises runs in that frame.
  std::function<void()> before_frame_ends;
  /// Counts the runs, whichever way they ended.
  std::uint64_t runs = 0;

  bool is_running() const { return running_; }

  /// Whether anything is queued beyond what the last frame left for this one.
  bool has_fresh_events() const { return this_frame.byte_size() != carried_; }
  /// Drops what the last frame left for this one.
  void drop_carried() { this_frame.drop_before(std::exchange(carried_, 0)); }
  /// The next run is no frame of the game, and does not call `before_frame_ends`.
  void skip_frame_end() { is_frame_ending_ = true; }

  /// All that decides which events are still to run.
  struct Image {
    EventQueue this_frame, next_frame, rest_of_wave;
    std::size_t carried = 0;
    std::size_t skipped = 0;
    bool is_frame_ending = false;
  };
  void save(Image& image) const;
  void reserve_for(const Image& image);
  void restore(const Image& image) noexcept;
  /// Counts the times that queued events were dropped: by that, or by the limit on cascades.
  std::uint64_t losses = 0;

  /// Until `take_back`, `run` sees only what is raised from now on, and does not end the frame.
  void set_aside();
  /// What such a run has left over goes behind the events that were set aside.
  void take_back();

  /// Frees the queues' spare room.
  void shrink_to_fit();

  /// Makes an event's change and publishes it at once, with no check. This is how mail arrives.
  void deliver(TypeKey key, std::byte* payload, Entity source);

  /// If a subscriber throws, the events after its own stay queued, and the frame is not over.
  template <class IsAlive>
  Result<> run(const IsAlive& is_alive) {
    const Running running(*this);
    // What was queued before the run is no cascade, however much it is.
    std::size_t allowance = ~std::size_t{0};
    if (position_ != wave_.byte_size()) run_wave(is_alive, allowance);
    if (start_wave()) run_wave(is_alive, allowance);
    allowance = cascade_limit;
    for (;;) {
      while (start_wave()) {
        if (const Channel* runaway = run_wave(is_alive, allowance)) return stop_cascade(*runaway);
      }
      if (!before_frame_ends || is_set_aside_ || std::exchange(is_frame_ending_, true)) break;
      before_frame_ends();
      std::size_t unlimited = ~std::size_t{0};
      if (start_wave()) run_wave(is_alive, unlimited);
    }
    end_frame();
    return {};
  }

 private:
  class Running {
   public:
    explicit Running(Dispatcher& dispatcher);
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running();

   private:
    Dispatcher& dispatcher_;
  };

  /// Returns the channel at which the allowance ran out, if it did.
  template <class IsAlive>
  const Channel* run_wave(const IsAlive& is_alive, std::size_t& allowance) {
    std::byte* const first = wave_.at(0);
    const std::size_t end = wave_.byte_size();
    for (std::size_t position = position_; position != end;) {
      std::byte* bytes = first + position;
      prefetch(bytes, EventQueue::read_ahead);
      const auto event = load<QueuedEvent>(bytes);
      position_ = position += event.footprint();
      Channel* channel = channels.find(event.key());
      if (channel == nullptr) continue;
      if (allowance-- == 0) return channel;
      std::byte* payload = bytes + sizeof(QueuedEvent);
      const auto has_live_source = [&] { return is_alive(event.source) || !event.source; };
      if (const Subscriber* sole = channel->sole; sole != nullptr && has_live_source()) {
        Delivery delivery{event.source};
        sole->hear_while_active(payload, delivery);
      } else if (!event.is_checked() ||
                 (channel->precondition ? channel->precondition(payload, event.source)
                                        : has_live_source())) {
        change_and_publish(*channel, payload, event.source);
      } else {
        ++skipped;
      }
    }
    return nullptr;
  }

  PREFAB_INLINE static void change_and_publish(Channel& channel, std::byte* payload,
                                               Entity source) {
    if (channel.change) channel.change(payload, source);
    Channels::publish(channel, payload, source);
  }

  bool start_wave();
  void end_frame();
  Error stop_cascade(const Channel& runaway);

  void swap_with_aside();

  EventQueue wave_;
  std::size_t position_ = 0;
  std::size_t carried_ = 0;  ///< The bytes at the front of `this_frame` that the last frame queued.
  bool running_ = false;
  bool is_frame_ending_ = false;  ///< `before_frame_ends` has had its turn.

  struct Aside {
    EventQueue this_frame;
    EventQueue wave;
    std::size_t position = 0;
    std::size_t carried = 0;
  } aside_;
  bool is_set_aside_ = false;
};

}  // namespace prefab::detail
