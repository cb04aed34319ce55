// For a game that declares its types in C++, with `Schema`, rather than in YAML. Like those
// of compiler.hpp, these functions write no file, may run on any thread, and keep nothing.
#pragma once

#include <string>

#include <prefab/compiler/compiler.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab::compiler {

/// The registry's types as a schema file for `prefabc`, with their defaults and ranges. Opaque
/// types are left out. It fails, naming the type and the field, on what the language cannot say.
Result<std::string> write_schema(const Registry& registry);

/// Compiles prefabs against the registry's types. The input needs no schema of its own, and the
/// bundle loads into that registry's library. What `write_schema` refuses becomes a diagnostic.
[[nodiscard]] Compilation compile(const Registry& registry, Input input,
                                  const CompileOptions& options = {});

}  // namespace prefab::compiler
