#include <toolchain/edit/rewrite.hpp>

#include <fmt/format.h>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/edit/line_diff.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;

Error cannot_write(const RewrittenFile& file, std::string_view reason) {
  return {ErrorCode::io, fmt::format("cannot write '{}': {}", file.before->name, reason)};
}

fs::path staged_path(fs::path target) { return target += ".prefab-new"; }

Result<> stage(const RewrittenFile& file, const fs::path& target) {
  std::error_code error;
  const fs::file_status status = fs::status(target, error);
  if (!fs::is_regular_file(status)) return cannot_write(file, "it is not a file");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none)
    return cannot_write(file, "it is read-only");
  const Result<std::string> now = prefab::detail::read_file(target, max_file_size);
  if (!now || *now != file.before->bytes())
    return cannot_write(file, "it has changed since it was read");
  if (Result<> written =
          prefab::detail::write_file(staged_path(target), std::as_bytes(std::span(file.bytes)));
      !written)
    return written;
  fs::permissions(staged_path(target), status.permissions(), error);
  return error ? cannot_write(file, error.message()) : Result<>();
}

}  // namespace

std::string Rewrite::unified_diff() const {
  std::string out;
  for (const RewrittenFile& file : files)
    out += toolchain::unified_diff(file.before->name, file.before->text(),
                                   SourceText("", file.bytes).text());
  return out;
}

Result<> Rewrite::write() const {
  std::vector<fs::path> targets;
  std::error_code error;
  Result<> outcome;
  while (outcome && targets.size() < files.size()) {
    const RewrittenFile& file = files[targets.size()];
    outcome = stage(file, targets.emplace_back(prefab::detail::real_path(
                              prefab::detail::from_utf8(file.before->name))));
  }
  std::size_t moved = 0;
  while (outcome && moved < files.size()) {
    error = prefab::detail::replace_file(staged_path(targets[moved]), targets[moved]);
    if (error) outcome = cannot_write(files[moved], error.message());
    moved += error ? 0 : 1;
  }
  if (outcome) return outcome;
  // These go first, to make room for the old bytes.
  for (const fs::path& target : targets) fs::remove(staged_path(target), error);
  std::string state = "no file was changed";
  while (moved-- > 0) {
    const Result<> restored = prefab::detail::write_file(
        targets[moved], std::as_bytes(std::span(files[moved].before->bytes())));
    if (!restored) state = "nor could it be undone: " + restored.error().message;
  }
  return Error{ErrorCode::io, outcome.error().message + "; " + state};
}

}  // namespace prefab::toolchain
