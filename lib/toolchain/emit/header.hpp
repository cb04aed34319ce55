#pragma once

#include <string>
#include <string_view>

#include <prefab/schema/registry.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// The C++ for a schema that has no errors. It asserts the layouts that `registry` gives the types.
std::string write_header(const SchemaModel& schema, const Registry& registry,
                         std::string_view cpp_namespace);

}  // namespace prefab::toolchain
