#include <prefab/compiler/compiler.hpp>

#include <toolchain/emit/cpp_names.hpp>
#include <toolchain/emit/encode.hpp>
#include <toolchain/emit/header.hpp>
#include <toolchain/emit/record.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::compiler {
namespace {

/// Ends the project before it returns, so that baking can use that memory.
std::vector<NamedBuffer> record_input(Input input, const ReadOptions& options,
                                      std::unique_ptr<Registry>& registry, Report& report) {
  toolchain::Project project = toolchain::load_project(std::move(input), {.read = options});
  report = std::move(project.report);
  if (!report) return {};
  registry = prefab::detail::make_registry(toolchain::to_schema(project.schema)).value();
  return toolchain::record_prefabs(project, *registry, options.progress).value();
}

}  // namespace

Compilation compile(Input input, const CompileOptions& options) {
  Compilation result;
  try {
    std::unique_ptr<Registry> registry;
    const std::vector<NamedBuffer> prefabs =
        record_input(std::move(input), options.read, registry, result);
    if (!result) return result;
    result.bundle = bake(prefabs, options.bake).value();
    result.prefab_count = prefabs.size();
    for (const NamedBuffer& prefab : prefabs) result.entity_count += prefab.buffer.entity_count();
  } catch (const Exception& exception) {
    toolchain::add_error(result, exception.error());
  }
  return result;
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
