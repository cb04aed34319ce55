#include <toolchain/language/project.hpp>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/inputs.hpp>
#include <toolchain/language/read/definitions.hpp>
#include <toolchain/language/resolve/resolve.hpp>

namespace prefab::toolchain {

Project load_project(Input input, const ProjectOptions& options) {
  Project project;
  Reporter reporter;
  Documents documents = read_inputs(std::move(input), options, project, reporter);
  std::error_code error;
  const std::filesystem::path& asset_root = options.read.asset_root;
  if (!asset_root.empty() && !std::filesystem::is_directory(asset_root, error)) {
    project.report.status = Status::unreadable;
    reporter.error({},
                   "the asset root '" + prefab::detail::to_utf8(asset_root) + "' is not a folder");
  }
  if (project.report.status == Status::ok) {
    Context context(project, options, reporter, std::move(documents.unparsed));
    read_definitions(documents.roots, context);
    resolve_prefabs(context);
    if (reporter.failed()) project.report.status = Status::invalid;
  }
  project.report.diagnostics = reporter.diagnostics(project.sources);
  return project;
}

}  // namespace prefab::toolchain
