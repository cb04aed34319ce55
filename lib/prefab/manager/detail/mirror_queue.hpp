// What one manager's mirrors have yet to learn of another's originals.
//
// Mail carries only marks, each of which says "apply the updates up to here". The updates wait in
// this queue, where the sender can still write over them. So a slow receiver finds one update for
// each original, with its newest values, and yet never sees a state older than the mail around it.
// Say that a ball is at x = 1, 2, 3 and 4 in four frames, and bounces in the third, at 3:
//
//   after frame   updates              mail
//   1             (x 1)                mark
//   2             (x 2)                mark
//   3             (x 3)                mark, Bounced      the event must find x = 3, so that
//   4             (x 3) (x 4)          mark, Bounced, mark    update is now left as it is
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <vector>

#include <prefab/manager/detail/messages.hpp>

namespace prefab::detail {

class Mirror;

struct MirrorUpdate {
  enum class Kind : std::uint8_t { appear, change, vanish };

  std::uint64_t number = 0;  ///< Ascending along the queue, from 1.
  std::uint64_t mark = 0;    ///< The first mark that covers it.
  Mirror* mirror = nullptr;
  Entity original;
  Kind kind = Kind::change;
  std::vector<std::byte> copies;  ///< As `MirrorPlan::Copy` lays them out.
};

class MirrorQueue {
 public:
  using Updates = std::list<MirrorUpdate>;

  /// An update, which the sender may use for as long as `is_waiting` says so.
  struct Place {
    Updates::iterator update;
    std::uint64_t number = 0;
  };

  MirrorQueue(ManagerState& from, ManagerState& to);

  /// The sender holds this around all the calls below.
  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }
  bool is_waiting(const Place& place) const { return place.number > last_taken_; }
  /// More updates wait than the receiver's mailbox would hold messages.
  bool is_crowded() const;
  /// A new update at the end, with `size` zeros for its copies.
  Place push(Mirror& mirror, Entity original, MirrorUpdate::Kind kind, std::size_t size);
  void move_to_end(Place& place);
  void erase(const Place& place) { spare_.splice(spare_.begin(), waiting_, place.update); }

 private:
  /// Numbers the last update, and mails a mark unless the last message is one that is still good.
  Place cover_last();
  /// On the receiver's thread.
  void apply_up_to(std::uint64_t mark);

  ManagerState& from_;
  ManagerState& to_;
  Addressee listener_;
  Updates taken_;  ///< Only the receiver touches it.

  std::mutex mutex_;
  Updates waiting_;
  Updates spare_;  ///< Kept for their memory.
  std::uint64_t last_number_ = 0;
  std::uint64_t last_taken_ = 0;
  std::uint64_t last_mark_ = 0;  ///< A mark is its place among all that the sender has posted.
  std::uint64_t last_mark_taken_ = 0;
};

}  // namespace prefab::detail
