#include <toolchain/review/alignment.hpp>

#include <algorithm>
#include <unordered_map>

namespace prefab::review {
namespace {

void pair_up(Alignment& alignment, std::size_t before, std::size_t after) {
  if (alignment.new_of[before] != unpaired || alignment.old_of[after] != unpaired) return;
  alignment.new_of[before] = after;
  alignment.old_of[after] = before;
}

template <class Visit>
void for_each_name(const Definition& definition, const Visit& visit) {
  visit(definition.name);
  for (const Name& old : definition.was) visit(old.text);
}

}  // namespace

void Alignment::pair_equal(std::span<const std::string_view> old_keys,
                           std::span<const std::string_view> new_keys) {
  // Pairing both ends first is quick, and keeps repeated keys from seeming to move.
  std::size_t first = 0;
  std::size_t old_end = old_keys.size();
  std::size_t new_end = new_keys.size();
  for (; first < std::min(old_end, new_end) && old_keys[first] == new_keys[first]; ++first) {
    pair_up(*this, first, first);
  }
  while (first < std::min(old_end, new_end) && old_keys[old_end - 1] == new_keys[new_end - 1]) {
    pair_up(*this, --old_end, --new_end);
  }
  std::unordered_map<std::string_view, std::vector<std::size_t>> waiting;
  for (std::size_t index = old_keys.size(); index-- > 0;) {
    if (new_of[index] == unpaired) waiting[old_keys[index]].push_back(index);
  }
  for (std::size_t index = 0; index < new_keys.size(); ++index) {
    if (old_of[index] != unpaired) continue;
    const auto found = waiting.find(new_keys[index]);
    if (found == waiting.end() || found->second.empty()) continue;
    pair_up(*this, found->second.back(), index);
    found->second.pop_back();
  }
}

/// What stays is a longest run whose old indices rise.
std::vector<bool> Alignment::moved() const {
  std::vector<bool> moves(old_of.size());
  std::vector<std::size_t> ends;  // The last item of the best run of each length.
  std::vector<std::size_t> previous(old_of.size(), unpaired);
  for (std::size_t index = 0; index < old_of.size(); ++index) {
    if (old_of[index] == unpaired) continue;
    moves[index] = true;
    const auto end = std::partition_point(
        ends.begin(), ends.end(), [&](std::size_t last) { return old_of[last] < old_of[index]; });
    if (end != ends.begin()) previous[index] = *(end - 1);
    if (end == ends.end()) {
      ends.push_back(index);
    } else {
      *end = index;
    }
  }
  for (std::size_t index = ends.empty() ? unpaired : ends.back(); index != unpaired;
       index = previous[index]) {
    moves[index] = false;
  }
  return moves;
}

Alignment align_definitions(std::span<const Definition* const> before,
                            std::span<const Definition* const> after) {
  const auto name_of = [](const Definition* definition) { return definition->name; };
  Alignment alignment(before.size(), after.size());
  alignment.pair_equal(keys_of<std::string_view>(before, name_of),
                       keys_of<std::string_view>(after, name_of));
  std::unordered_map<std::string_view, std::size_t> waiting;
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (alignment.new_of[index] != unpaired) continue;
    for_each_name(*before[index], [&](std::string_view name) { waiting.emplace(name, index); });
  }
  for (std::size_t index = 0; index < after.size() && !waiting.empty(); ++index) {
    for_each_name(*after[index], [&](std::string_view name) {
      const auto found = waiting.find(name);
      if (found != waiting.end()) pair_up(alignment, found->second, index);
    });
  }
  return alignment;
}

}  // namespace prefab::review
