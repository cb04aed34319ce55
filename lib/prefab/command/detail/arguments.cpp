#include <prefab/command/detail/arguments.hpp>

#include <fmt/format.h>

#include <array>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

// Another ECS may use any generation for its own handles, so it takes a stamp that was given out.
bool holds_relative_handle(const Registry& registry, const Type& type, const Items& values) {
  const Stamps& stamps = pool_of(registry).stamps;
  bool found = false;
  if (!has(type, has_entity)) return found;
  for (std::size_t row = 0; row < values.count; ++row) {
    for_each_entity(type, values[row], [&](std::uint32_t offset) {
      found = found || stamps.may_have_made(load<Entity>(values[row] + offset));
    });
  }
  return found;
}

Error bad_argument(Text name, std::string_view problem) {
  return {ErrorCode::invalid_argument, fmt::format("the argument '{}' {}", name.view(), problem)};
}

}  // namespace

Error unknown_parameter(const BufferData& data, std::string_view name) {
  std::string known;
  for (const ParameterInfo& parameter : data.parameters) {
    known += fmt::format("{}{}", known.empty() ? "" : ", ", parameter.name.view());
  }
  return {ErrorCode::not_found, fmt::format("there is no parameter {}; it has {}", quote(name),
                                            known.empty() ? "none" : known)};
}

Result<std::uint32_t> find_parameter(const BufferData& data, ParameterId parameter) {
  const std::string_view name = present_parameter_name(data, parameter.name.view());
  for (std::uint32_t index = 0; index < data.parameters.size(); ++index) {
    const ParameterInfo& declared = data.parameters[index];
    if (declared.name != name) continue;
    if (declared.type == parameter.type) return index;
    return bad_argument(parameter.name, fmt::format("is {}, but the parameter is this library's {}",
                                                    parameter.type->name, declared.type->name));
  }
  return unknown_parameter(data, parameter.name.view());
}

Result<> match_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                         std::vector<BoundArgument>& bound) {
  bound.assign(data.parameters.size(), {});
  for (const Argument& argument : arguments) {
    const ParameterId parameter = argument.parameter();
    const Result<std::uint32_t> index = find_parameter(data, parameter);
    if (!index) return index.error();
    if (bound[*index].first != nullptr) return bad_argument(parameter.name, "is given twice");
    if (!argument.is_shared() && argument.count() != instances) {
      return bad_argument(parameter.name, fmt::format("has {} values for {} instances",
                                                      argument.count(), instances));
    }
    bound[*index] = {argument.values(), argument.is_shared() ? 0 : parameter.type->size};
  }
  return {};
}

Result<> bind_arguments(const BufferData& data, const Arguments& arguments, std::size_t instances,
                        std::vector<BoundArgument>& bound) {
  if (Result<> matched = match_arguments(data, arguments, instances, bound); !matched)
    return matched;
  alignas(8) std::array<std::byte, ParameterTable::largest_row> row;
  if (std::uint64_t given = 0; data.parameter_table.pack(arguments, row.data(), given)) {
    return {};
  }
  for (std::uint32_t index = 0; index < bound.size(); ++index) {
    const auto [first, stride] = bound[index];
    if (first == nullptr) continue;
    const Items values{first, stride == 0 ? 1 : instances, stride};
    if (Problem problem = check_argument(data, index, values)) {
      return Error{ErrorCode::invalid_argument, std::move(*problem)};
    }
    if (holds_relative_handle(*data.registry, *data.parameters[index].type, values)) {
      return bad_argument(data.parameters[index].name,
                          "holds a relative handle, which means nothing outside its recorder");
    }
  }
  return {};
}

Result<> BoundSources::bind(const BufferData& data, const Arguments& arguments,
                            std::size_t instances, std::uint64_t seed) {
  Result<> bound = bind_arguments(data, arguments, instances, bound_);
  if (!bound || data.formulas.empty()) return bound;
  bound_.resize(source_count(data));
  const std::size_t size = data.formula_program.results_size();
  results_.clear();
  return data.formula_program.run(data, bound_.data(), instances, {seed, data.seed_count},
                                  results_.allocate(instances * size), size);
}

}  // namespace prefab::detail
