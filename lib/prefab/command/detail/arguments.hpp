// Matches the arguments of a replay or a call to a buffer's parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// Where a parameter's value for each instance lies. With no argument, `first` is null.
struct BoundArgument {
  const std::byte* first = nullptr;
  std::size_t stride = 0;  ///< Zero if all instances share one value.
};

/// The index of the parameter with this name and type.
Result<std::uint32_t> find_parameter(const BufferData& data, ParameterId parameter);
Error unknown_parameter(const BufferData& data, std::string_view name);

/// Fills `bound`, by parameter, and checks that each argument is given once, for `instances`.
Result<> match_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                         std::vector<BoundArgument>& bound);

/// The same for a replay into a world: it also checks each value, and that no handle is relative.
Result<> bind_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                        std::vector<BoundArgument>& bound);

}  // namespace prefab::detail
