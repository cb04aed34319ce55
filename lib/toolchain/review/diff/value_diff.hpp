#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <toolchain/language/print.hpp>
#include <toolchain/review/diff/blame.hpp>
#include <toolchain/review/diff/likeness.hpp>

namespace prefab::review {

/// A value as an entity holds it, before any `$name` is followed.
struct Held {
  const Value* value;
  const Place* place;

  Bound bound() const { return follow(*value, *place); }
};

/// `head`, as the change of name from one definition to the other.
Delta renaming(Delta head, const Definition& before, const Definition& after);

/// Finds the fields in which two values differ, and the lines that set them.
class ValueDiffer {
 public:
  ValueDiffer(Judge& judge, const Blame& blame, Notation notation, std::deque<Delta>& storage)
      : judge_(judge), blame_(blame), notation_(notation), storage_(storage) {}

  /// Each result starts as `head`, which says whose value this is. What many entities inherit
  /// unchanged is compared once, and they share the results.
  std::vector<const Delta*> compare(const Held& before, const Held& after, Delta head);

 private:
  using Pair = std::pair<const Value*, const Value*>;

  void descend(const Held& before, const Held& after);
  void compare_parts(const Held& before, const Held& after);
  void compare_fields(const Bound& before, const Bound& after);
  void compare_entries(const Bound& before, const Bound& after);
  void find_renames_in_items(const Bound& before, const Bound& after);
  void trace_working(Bound before, Bound after, Delta& delta);
  std::optional<std::pair<Bound, Bound>> differing_operands(const Bound& before,
                                                            const Bound& after);
  std::optional<std::pair<Held, Held>> differing_parts(const Bound& before, const Bound& after);
  void report_whole(const Bound& before, const Bound& after);
  Pair first_difference(const Bound& before, const Bound& after);
  Pair writes_that_differ(const Bound& before, const Bound& after);
  Delta& report(ChangeKind kind, Location old_line, Location new_line);

  Judge& judge_;
  const Blame& blame_;
  Notation notation_;
  std::deque<Delta>& storage_;
  std::map<std::tuple<Pair, Subject, std::string_view, std::vector<std::string_view>>,
           std::vector<const Delta*>>
      known_;
  std::unordered_map<Pair, Pair, PairHash> writes_;
  // Of the comparison at hand:
  Delta head_;
  std::vector<const Delta*> found_;
  /// Set below a value that takes another parameter than it did, or takes one on one side only.
  std::optional<Pair> rewired_;
};

}  // namespace prefab::review
