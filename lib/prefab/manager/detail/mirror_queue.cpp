#include <prefab/manager/detail/mirror_queue.hpp>

#include <algorithm>
#include <iterator>

#include <prefab/manager/detail/manager_state.hpp>

namespace prefab::detail {

MirrorQueue::MirrorQueue(ManagerState& from, ManagerState& to)
    : from_(from),
      to_(to),
      listener_(to.listeners.add(from, [this](const std::byte* mark, RemoteEntity) {
        apply_up_to(load<std::uint64_t>(mark));
      })) {}

bool MirrorQueue::is_crowded() const { return waiting_.size() > to_.options.mailbox_capacity; }

MirrorQueue::Place MirrorQueue::push(Mirror& mirror, Entity original, MirrorUpdate::Kind kind,
                                     std::size_t size) {
  if (spare_.empty()) spare_.emplace_back();
  MirrorUpdate& update = spare_.front();
  update.copies.assign(size, std::byte{0});
  update.mirror = &mirror;
  update.original = original;
  update.kind = kind;
  waiting_.splice(waiting_.end(), spare_, spare_.begin());
  return cover_last();
}

void MirrorQueue::move_to_end(Place& place) {
  waiting_.splice(waiting_.end(), waiting_, place.update);
  place = cover_last();
}

MirrorQueue::Place MirrorQueue::cover_last() {
  MirrorUpdate& update = waiting_.back();
  update.number = ++last_number_;
  const std::uint64_t posted = from_.outbox(to_).posted();
  const bool needs_mark = last_mark_ != posted || last_mark_ == last_mark_taken_;
  update.mark = needs_mark ? posted + 1 : last_mark_;
  if (needs_mark) from_.forward(to_, listener_, {}, bytes_of(update.mark), sizeof update.mark);
  last_mark_ = update.mark;
  return {std::prev(waiting_.end()), update.number};
}

void MirrorQueue::apply_up_to(std::uint64_t mark) {
  {
    const std::scoped_lock lock(mutex_);
    const auto end = std::find_if(waiting_.begin(), waiting_.end(),
                                  [&](const MirrorUpdate& update) { return update.mark > mark; });
    spare_.splice(spare_.begin(), taken_);
    taken_.splice(taken_.end(), waiting_, waiting_.begin(), end);
    if (!taken_.empty()) last_taken_ = taken_.back().number;
    last_mark_taken_ = mark;
  }
  for (MirrorUpdate& update : taken_) update.mirror->apply(update);
}

}  // namespace prefab::detail
