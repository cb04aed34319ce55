#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <prefab/command/detail/arguments.hpp>

namespace prefab::detail {

/// The real values of some instances' entities and parameters.
struct InstanceValues {
  /// Entity `n` of instance `i` is `entities[n * count + i]`.
  const Entity* entities = nullptr;
  std::size_t count = 1;
  const BoundArgument* arguments = nullptr;  ///< By parameter. `write` also takes null, for none.
  std::size_t first = 0;                     ///< The first instance's place in the arguments.
};

/// One value of a flat column, with the patches that land in it.
class FlatRow {
 public:
  FlatRow(const FlatColumn& column, std::uint32_t row);

  const Type& type() const { return *type_; }
  const std::byte* baked() const { return baked_; }
  /// Calls `visit(offset)` for each relative handle in `baked()`.
  template <class Visit>
  void for_each_handle(const Visit& visit) const {
    for (const std::uint32_t offset : entity_patches_) visit(offset - start_);
  }

  /// Whether `baked()` is every instance's value as it stands.
  bool needs_no_patch(const InstanceValues& instances) const;
  /// Writes each instance's value, side by side.
  void write(const InstanceValues& instances, std::byte* to) const;

 private:
  const Type* type_;
  std::uint32_t start_;
  const std::byte* baked_;
  std::span<const std::uint32_t> entity_patches_;
  std::span<const ParameterPatch> parameter_patches_;
};

}  // namespace prefab::detail
