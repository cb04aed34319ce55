#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <toolchain/review/alignment.hpp>

namespace prefab::review {

/// In rising order of difference.
enum class Likeness : std::uint8_t { identical, renamed, different };

/// Judges an old value against a new one, whose schema may differ. Names count and layouts do not:
/// a renumbered enum is the same, and so is a number that a wider type now holds.
class Judge {
 public:
  Likeness likeness(const Bound& before, const Bound& after);
  const Alignment& align_fields(const TypeModel& before, const TypeModel& after);
  /// The keys, sorted, that only one of two maps has or whose items are not identical. For maps
  /// that are edits of two others, it takes only as long as those edits did.
  const std::vector<std::string_view>& unequal_keys(const Bound& before, const Bound& after);
  /// Whether both are unions of the same case, be it renamed, and that has fields on both sides.
  static bool have_matching_payloads(const Value& before, const Value& after);

  /// The old and the new path of a child that is being compared with one that it resembles.
  std::pair<std::string_view, std::string_view> moved_child;
  /// References follow these renames, which are reported once, where they are declared.
  std::unordered_map<std::string_view, std::string_view> renamed_prefabs;  ///< New names by old.
  std::unordered_map<std::string_view, std::string_view> renamed_parameters;

 private:
  /// For two unions that are not null.
  static bool have_same_case(const Value& before, const Value& after);
  std::string with_new_parameter_names(std::string formula) const;
  bool is_same_argument(const Bound& before, const Bound& after) const;
  Likeness of_literals(const Bound& before, const Bound& after);
  Likeness of_structs(const Bound& before, const Bound& after);
  Likeness of_items(const Bound& before, const Bound& after);
  Likeness of_maps(const Bound& before, const Bound& after);
  Likeness of_unions(const Bound& before, const Bound& after);
  bool equal_leaves(const Bound& before, const Bound& after) const;
  bool have_same_target(const Bound& before, const Bound& after) const;

  std::unordered_map<std::pair<const Value*, const Value*>, std::vector<std::string_view>, PairHash>
      keys_;
  std::unordered_map<std::pair<const Value*, const Value*>, Likeness, PairHash> known_;
  std::unordered_map<std::pair<const TypeModel*, const TypeModel*>, Alignment, PairHash> fields_;
};

}  // namespace prefab::review
