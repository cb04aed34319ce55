// Matches the arguments of a replay or a call to a buffer's parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// The index of the parameter with this name and type.
Result<std::uint32_t> find_parameter(const BufferData& data, ParameterId parameter);
Error unknown_parameter(const BufferData& data, std::string_view name);

/// Fills `bound`, by parameter, and checks that each argument is given once, for `instances`.
Result<> match_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                         std::vector<BoundArgument>& bound);

/// The same for a replay into a world: it also checks each value, and that no handle is relative.
Result<> bind_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                        std::vector<BoundArgument>& bound);

/// The sources of some instances: their arguments, and the results of the buffer's formulas. It
/// keeps its memory from one use to the next, and what is bound stays good if it is moved.
class BoundSources {
 public:
  /// `bind_arguments`, and then the formulas. The first instance has `seed`.
  Result<> bind(const BufferData& data, const Arguments& arguments, std::size_t instances,
                std::uint64_t seed);
  /// By source.
  const BoundArgument* data() const { return bound_.data(); }

 private:
  std::vector<BoundArgument> bound_;
  Arena results_;
};

}  // namespace prefab::detail
