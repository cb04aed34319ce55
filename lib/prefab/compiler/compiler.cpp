#include <prefab/compiler/compiler.hpp>

#include <prefab/compiler/detail/emit/cpp_names.hpp>
#include <prefab/compiler/detail/emit/encode.hpp>
#include <prefab/compiler/detail/emit/header.hpp>
#include <prefab/compiler/detail/emit/record.hpp>
#include <prefab/compiler/detail/reporter.hpp>
#include <prefab/compiler/detail/text.hpp>

namespace prefab::compiler {
namespace {

/// Ends the project before it returns, so that baking can use that memory.
std::vector<NamedBuffer> record_input(Input input, const ReadOptions& options,
                                      std::unique_ptr<Registry>& registry, Report& report) {
  detail::Project project = detail::load_project(std::move(input), {.read = options});
  report = std::move(project.report);
  if (!report) return {};
  registry = prefab::detail::make_registry(detail::to_schema(project.schema)).value();
  return detail::record_prefabs(project, *registry, options.progress).value();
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
    detail::add_error(result, exception.error());
  }
  return result;
}

GeneratedHeader generate_header(Input input, const GenerateOptions& options) {
  detail::Project project =
      detail::load_project(std::move(input), {.read = options.read, .schemas_only = true});
  GeneratedHeader result{std::move(project.report)};
  if (!detail::is_namespace_name(options.cpp_namespace)) {
    detail::add_error(result, {ErrorCode::invalid_argument, detail::quote(options.cpp_namespace) +
                                                                " cannot be a C++ namespace"});
  }
  if (!result) return result;
  const Result<std::unique_ptr<Registry>> registry =
      prefab::detail::make_registry(detail::to_schema(project.schema));
  if (registry) {
    result.text = detail::write_header(project.schema, **registry, options.cpp_namespace);
  } else {
    detail::add_error(result, registry.error());
  }
  return result;
}

}  // namespace prefab::compiler
