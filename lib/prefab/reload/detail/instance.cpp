#include <prefab/reload/detail/instance.hpp>

#include <algorithm>

namespace prefab::detail {

std::vector<std::byte> Baked::value(const FlatColumn& column, std::uint32_t row) const {
  std::vector<std::byte> bytes(column.type->size);
  FlatRow(column, row)
      .write({.entities = entities.data(), .arguments = arguments.data()}, bytes.data());
  return bytes;
}

bool has_parameter(const Version& version, Text name) {
  const std::span<const ParameterInfo> parameters = version.buffer().parameters();
  const std::string_view present = present_parameter_name(data_of(version.buffer()), name.view());
  return std::any_of(parameters.begin(), parameters.end(),
                     [&](const ParameterInfo& parameter) { return parameter.name == present; });
}

Result<BoundSources> bind_kept_arguments(const Instance& instance, const Version& version) {
  Arguments arguments;
  for (const auto& [parameter, value] : instance.arguments) {
    // `each` borrows, so that what is bound points into the instance and not into `arguments`.
    if (has_parameter(version, parameter.name))
      arguments.push_back(Argument::each(parameter, value.data(), 1));
  }
  BoundSources bound;
  if (const Result<> fit = bound.bind(data_of(version.buffer()), arguments, 1, instance.seed);
      !fit) {
    return fit.error();
  }
  return bound;
}

}  // namespace prefab::detail
