#pragma once

#include <prefab/core/result.hpp>
#include <prefab/schema/type.hpp>

namespace prefab::detail {

/// Works out a type's size, alignment, offsets and traits, as a C++ compiler would lay it out. All
/// that lies inline in it must be laid out already.
Result<> lay_out(Type& type);

/// Whether a type can be a field or an item.
Result<> check_as_part(const Type& part);

}  // namespace prefab::detail
