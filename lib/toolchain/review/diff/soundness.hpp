#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::review {

/// Says which parts of a project its errors leave untouched. An error costs the definition that it
/// lies in, and all that extends, nests or uses that. In doubt the answer is no.
class Soundness {
 public:
  explicit Soundness(const Project& project);

  /// Whether this side is sure of a definition of either side: it has it whole, or has none.
  bool vouches_for_prefab(const ResolvedPrefab& prefab) const;
  bool vouches_for_type(const TypeModel& type) const;

 private:
  void blame(const SourceSpan& span, bool is_note);
  bool may_have_lost(const Definition& definition) const;
  bool is_sound(const ResolvedEntity& entity);
  bool is_sound(const Value& value);

  const Project& project_;
  std::unordered_map<std::string_view, std::uint32_t> file_numbers_;
  std::unordered_set<const SourceText*> broken_files_;
  std::unordered_set<const Definition*> broken_;
  std::unordered_map<const void*, bool> known_;  // Entities and values.
};

}  // namespace prefab::review
