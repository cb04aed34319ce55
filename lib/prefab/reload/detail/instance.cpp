#include <prefab/reload/detail/instance.hpp>

#include <algorithm>

namespace prefab::detail {

std::span<const std::uint32_t> entity_patches_in(const FlatColumn& column, std::uint32_t row) {
  const auto start_of = [&](std::uint64_t which) {
    return std::lower_bound(column.entity_patches.begin(), column.entity_patches.end(),
                            which * column.type->size);
  };
  return {start_of(row), start_of(row + 1)};
}

std::vector<std::byte> Baked::value(const FlatColumn& column, std::uint32_t row) const {
  const std::size_t start = std::size_t{row} * column.type->size;
  std::vector<std::byte> bytes(column.values + start, column.values + start + column.type->size);
  for (const std::uint32_t offset : entity_patches_in(column, row)) {
    store(&bytes[offset - start], entities[load<Entity>(column.values + offset).index]);
  }
  const std::vector<ParameterPatch>& patches = column.parameter_patches;
  for (auto patch =
           std::partition_point(patches.begin(), patches.end(),
                                [&](const ParameterPatch& one) { return one.offset < start; });
       patch != patches.end() && patch->offset < start + bytes.size(); ++patch) {
    if (const std::byte* argument = arguments[patch->parameter].first) {
      copy_bytes(&bytes[patch->offset - start], argument + patch->from, patch->part->size);
    }
  }
  return bytes;
}

bool has_parameter(const Version& version, Text name) {
  const std::span<const ParameterInfo> parameters = version.buffer().parameters();
  return std::any_of(parameters.begin(), parameters.end(),
                     [&](const ParameterInfo& parameter) { return parameter.name == name; });
}

Result<std::vector<BoundArgument>> bind_kept_arguments(const Instance& instance,
                                                       const Version& version) {
  Arguments arguments;
  for (const auto& [parameter, value] : instance.arguments) {
    // `each` borrows, so that what is bound points into the instance and not into `arguments`.
    if (has_parameter(version, parameter.name))
      arguments.push_back(Argument::each(parameter, value.data(), 1));
  }
  std::vector<BoundArgument> bound;
  if (const Result<> fit = bind_arguments(data_of(version.buffer()), arguments, 1, bound); !fit) {
    return fit.error();
  }
  return bound;
}

}  // namespace prefab::detail
