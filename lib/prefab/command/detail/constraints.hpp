// Gathers the ranges that each argument must lie in, so that a replay can check its arguments once,
// before it changes anything.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {

/// Checks that it is a whole part of a source that the buffer has.
Problem check_source(const BufferData& data, const SourcePart& part);

/// Checks a parameter's name, type and default, and adds it along with its own range.
Problem add_parameter(BufferData& data, std::string_view name, const Type& type,
                      const std::byte* default_value, const Range& range);

/// Checks that it is about a whole part of a parameter. One that is there already is not repeated.
Problem add_constraint(BufferData& data, Constraint constraint);

/// Checks that a patch joins two whole fields of one type, and adds the ranges of the fields around
/// its place in `value`, which is a `target`.
Problem add_patch_constraints(BufferData& data, const Type& target, const std::byte* value,
                              const ParameterPatch& patch, bool from_field);

/// Adds what `callee` asks of its parameter `index`, for the part of it that `patch` fills.
Problem inherit_constraints(BufferData& data, const BufferData& callee, std::uint32_t index,
                            const ParameterPatch& patch);

/// These give whole sentences.
Problem check_argument(const BufferData& data, std::uint32_t index, const Items& values);
/// Checks the parameters' defaults, and the picks too.
Problem check_defaults(const BufferData& data);
Problem check_picks(const BufferData& data);

}  // namespace prefab::detail
