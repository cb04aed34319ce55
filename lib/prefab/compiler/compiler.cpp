#include <prefab/compiler/compiler.hpp>

#include <toolchain/emit/cpp_names.hpp>
#include <toolchain/emit/encode.hpp>
#include <toolchain/emit/header.hpp>
#include <toolchain/emit/record.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::compiler {

Compilation compile(Input input, const CompileOptions& options) {
  toolchain::Baked baked =
      toolchain::bake_project(toolchain::load_project(std::move(input), {.read = options.read}),
                              {.bake = options.bake,
                               .progress = options.read.progress,
                               .keep_sources = options.keep_sources});
  return {std::move(baked.report), std::move(baked.bundle), baked.prefab_count, baked.entity_count};
}

GeneratedHeader generate_header(Input input, const GenerateOptions& options) {
  toolchain::Project project =
      toolchain::load_project(std::move(input), {.read = options.read, .schemas_only = true});
  GeneratedHeader result{std::move(project.report)};
  if (!toolchain::is_namespace_name(options.cpp_namespace)) {
    toolchain::add_error(result,
                         {ErrorCode::invalid_argument,
                          toolchain::quote(options.cpp_namespace) + " cannot be a C++ namespace"});
  }
  if (!result) return result;
  const Result<std::unique_ptr<Registry>> registry =
      prefab::detail::make_registry(toolchain::to_schema(project.schema));
  if (registry) {
    result.text = toolchain::write_header(project.schema, **registry, options.cpp_namespace);
  } else {
    toolchain::add_error(result, registry.error());
  }
  return result;
}

}  // namespace prefab::compiler
