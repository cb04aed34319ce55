// The compiler types a scalar by its field, but a validator sees what a YAML loader made of it. In
// YAML 1.1 `off` is false, `1e-05` is text and `010` is 8; in 1.2 they are text, a number and 10.
// So each type accepts every reading of every spelling that it has.
#pragma once

#include <string>

#include <toolchain/emit/json_schema/names.hpp>

namespace prefab::toolchain {

/// Accepts the values of a type that has a name, and refers to other such types by theirs.
Json type_schema(const TypeModel& type);

/// What an editor shows for a field or a parameter: its `doc`, its type and a short default.
std::string field_description(const FieldModel& field);

}  // namespace prefab::toolchain
