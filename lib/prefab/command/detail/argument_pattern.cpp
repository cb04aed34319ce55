#include <prefab/command/detail/argument_pattern.hpp>

namespace prefab::detail {

ArgumentPattern::ArgumentPattern(const ParameterTable& table, const Arguments& arguments)
    : given_(table.always_given()) {
  bool has_wide_value = false;
  for (const Argument& argument : arguments) {
    const ParameterTable::Entry& entry = *table.find(argument.parameter_);
    given_ |= entry.bit;
    has_wide_value = has_wide_value || entry.size > ParameterTable::least_room;
    parameters_[count_] = argument.parameter_;
    row_offsets_[count_++] = entry.row_offset;
  }
  for (Bounds bounds : table.bounds()) {
    if ((given_ & bounds.bit) == 0) continue;
    if (bounds_count_ == most_bounds) return;
    bounds.word_offset = offset_in_list(bounds.word_offset);
    bounds_[bounds_count_++] = bounds;
  }
  sizes_ = arguments.sizes_.value;
  if (!has_wide_value) sizes_to_pack_ = sizes_;
}

std::uint32_t ArgumentPattern::offset_in_list(std::uint32_t row_offset) const {
  std::size_t index = 0;
  while (row_offset - row_offsets_[index] >= parameters_[index].type->size) ++index;
  return static_cast<std::uint32_t>(index * sizeof(Argument) + offsetof(Argument, words_)) +
         (row_offset - row_offsets_[index]);
}

}  // namespace prefab::detail
