#include <toolchain/review/diff/side.hpp>

#include <future>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/project_file.hpp>
#include <toolchain/review/diff/bundle_model.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::review {
namespace {

bool is_bundle(const compiler::Source& file) {
  return is_bundle_file(prefab::detail::from_utf8(file.name)) || starts_as_bundle(file.text);
}

Side open_bundle(const compiler::Source& file, const compiler::Limits& limits) {
  auto kept = std::make_unique<StandaloneBundle>(StandaloneBundle::open(file, limits).value());
  Project project = model_bundle(*kept);
  return {std::move(kept), std::move(project)};
}

/// Reads an input that is one file into memory, once, since it may be a pipe.
void read_lone_path(SideInput& side, const compiler::Limits& limits) {
  Input& input = side.input;
  if (input.paths.size() != 1 || !input.sources.empty()) return;
  const std::filesystem::path& path = input.paths.front();
  const std::shared_ptr<const FileSystem> files = side.files ? side.files : disk();
  if (const Result<FileInfo> info = files->info(path);
      !info || info->type != FileInfo::Type::folder) {
    // A bundle may be larger than any source.
    input.sources.push_back(
        {prefab::detail::to_utf8(path),
         (side.files ? files->read(path) : prefab::detail::read_file(path, limits.bytes)).value()});
  } else if (const auto inside = files->list(path); !inside || !inside->empty()) {
    return;
  }
  input.paths.clear();
}

Side load_side(SideInput& from, ProjectOptions options) {
  options.read.bases.insert(options.read.bases.begin(), from.bases.begin(), from.bases.end());
  Side side;
  side.project.report = from.problems;
  if (!from.problems) return side;
  try {
    read_lone_path(from, options.read.limits);
    const Input& input = from.input;
    if (input.paths.empty() && input.sources.size() == 1 && is_bundle(input.sources.front())) {
      return open_bundle(input.sources.front(), options.read.limits);
    }
    if (!from.workspace)
      from.workspace = std::make_shared<Workspace>(from.files ? from.files : disk());
    side.project = from.workspace->load(input, options);
    add_report(side.project.report, from.problems);
  } catch (const Exception& exception) {
    add_error(side.project.report, exception.error());
  }
  return side;
}

/// The context may hold a copy of what only the other side defines, and that copy need not compile
/// on this side. It is hidden only now, since this side may just as well rely on it.
void retry_with_less_context(Side& side, SideInput& input, const Side& other,
                             ProjectOptions options) {
  const bool has_context = !options.context.paths.empty() || !options.context.sources.empty();
  if (!has_context || side.project.report.status != compiler::Status::invalid) return;
  options.rival = &other.project;
  if (Side second = load_side(input, options); second.project.report) side = std::move(second);
}

}  // namespace

Sides load_sides(SideInput before, SideInput after, const ProjectOptions& options) {
  ProjectOptions quiet = options;
  quiet.read.progress = {};
  const std::launch policy = options.read.threads == 1 ? std::launch::deferred
                                                       : std::launch::async | std::launch::deferred;
  std::future<Side> first = std::async(policy, [&] { return load_side(before, quiet); });
  Side second = load_side(after, options);
  Sides sides{first.get(), std::move(second)};
  retry_with_less_context(sides.before, before, sides.after, options);
  retry_with_less_context(sides.after, after, sides.before, options);
  return sides;
}

}  // namespace prefab::review
