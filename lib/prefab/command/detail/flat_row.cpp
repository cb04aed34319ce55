#include <prefab/command/detail/flat_row.hpp>

#include <algorithm>

namespace prefab::detail {
namespace {

std::uint32_t place_of_patch(std::uint32_t offset) { return offset; }
std::uint32_t place_of_patch(const ParameterPatch& patch) { return patch.offset; }

template <class Patch>
std::span<const Patch> patches_within(std::span<const Patch> patches, std::uint64_t start,
                                      std::uint64_t size) {
  const auto first_from = [&](std::uint64_t offset) {
    return std::partition_point(patches.begin(), patches.end(),
                                [&](const Patch& patch) { return place_of_patch(patch) < offset; });
  };
  return {first_from(start), first_from(start + size)};
}

}  // namespace

FlatRow::FlatRow(const FlatColumn& column, std::uint32_t row)
    : type_(column.type),
      start_(row * type_->size),
      baked_(column.at(row)),
      entity_patches_(patches_within(column.entity_patches, start_, type_->size)),
      parameter_patches_(patches_within(std::span(column.parameter_patches), start_, type_->size)) {
}

bool FlatRow::needs_no_patch(const InstanceValues& instances) const {
  return entity_patches_.empty() &&
         std::none_of(parameter_patches_.begin(), parameter_patches_.end(),
                      [&](const ParameterPatch& patch) {
                        return instances.arguments[patch.parameter].first != nullptr;
                      });
}

void FlatRow::write(const InstanceValues& instances, std::byte* to) const {
  const std::size_t size = type_->size;
  const std::size_t count = instances.count;
  if (size != entity_patches_.size() * sizeof(Entity)) {
    const std::byte* const baked = baked_;
    for (std::size_t index = 0; index < count; ++index) copy_bytes(to + index * size, baked, size);
  }
  for_each_handle([&](std::uint32_t offset) {
    const Entity* const real = instances.entities + load<Entity>(baked_ + offset).index * count;
    std::byte* const field = to + offset;
    for (std::size_t index = 0; index < count; ++index) store(field + index * size, real[index]);
  });
  if (instances.arguments == nullptr) return;
  for (const ParameterPatch& patch : parameter_patches_) {
    const auto [first, stride] = instances.arguments[patch.parameter];
    if (first == nullptr) continue;
    const std::byte* const from = first + instances.first * stride + patch.from;
    std::byte* const field = to + (patch.offset - start_);
    const std::size_t part = patch.part->size;
    for (std::size_t index = 0; index < count; ++index) {
      copy_bytes(field + index * size, from + index * stride, part);
    }
  }
}

}  // namespace prefab::detail
