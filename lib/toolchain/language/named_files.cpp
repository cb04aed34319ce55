#include <toolchain/language/named_files.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

/// With no `.`, `..` or needless slash. Nothing if it leaves its root. This goes by the text, since
/// `fs::path` would drop a drive letter on one platform and keep it on another.
std::optional<std::string> plain_asset_path(std::string_view path) {
  std::string plain;
  while (!path.empty()) {
    const std::string_view step = take_until(path, '/');
    if (step.empty() || step == ".") continue;
    if (step != "..") {
      plain.append(plain.empty() ? "" : "/").append(step);
    } else if (plain.empty()) {
      return std::nullopt;
    } else {
      const std::size_t slash = plain.rfind('/');
      plain.resize(slash == std::string::npos ? 0 : slash);
    }
  }
  return plain;
}

std::string case_differs(std::string_view listed) {
  return fmt::format("on the disk it is spelt {}, and letter case counts", quote(listed));
}

std::string did_you_mean(std::string_view name) { return "did you mean " + quote(name) + "?"; }

}  // namespace

void NamedFiles::check_asset_root(const fs::path& root) {
  if (const auto info = files_.info(root); info && info->type == FileInfo::Type::folder) return;
  report_.status = Status::unreadable;
  reporter_.error({}, "the asset root '" + to_utf8(root) + "' is not a folder");
}

NamedFiles::Sought NamedFiles::find_asset(const fs::path& root, std::string_view path) {
  const std::optional<std::string> plain = plain_asset_path(path);
  if (!plain) return {};
  const auto below_root = [&](const std::string& steps) {
    return from_utf8(to_utf8(root / "") + steps);
  };
  report_.assets.push_back(below_root(*plain));
  std::string listed = spellings_.as_listed(root, *plain);
  if (!files_.info(below_root(listed))) return {};
  return listed == *plain ? Sought{true} : Sought{false, std::move(listed)};
}

void NamedFiles::check_asset(const fs::path& root, const Name& path) {
  const auto [known, is_new] = assets_.try_emplace(path.text);
  if (is_new) known->second = find_asset(root, path.text);
  const auto& [is_there, other_case] = known->second;
  if (is_there) return;
  const std::string meant = other_case.empty() ? closest_path(root, path.text) : other_case;
  reporter_
      .error(path.where,
             fmt::format("the asset {} does not exist under '{}'{}", quote(path.text),
                         to_utf8(root), other_case.empty() ? "" : ": " + case_differs(other_case)))
      .help(meant.empty() || meant == path.text ? "" : did_you_mean(meant));
}

std::optional<std::string> NamedFiles::read_table(const fs::path& folder, const Name& path) {
  const fs::path relative = from_utf8(path.text).lexically_normal();
  const fs::path full = (folder / relative).lexically_normal();
  report_.files.push_back(full);
  const auto refuse = [&](std::string_view reason, std::string help) {
    reporter_
        .error(path.where, fmt::format("cannot read the table '{}': {}", to_utf8(full), reason))
        .help(std::move(help));
    return std::nullopt;
  };
  const std::string written = to_utf8(relative);
  const std::string listed =
      relative.has_root_path() ? written : spellings_.as_listed(folder, written);
  if (listed != written) return refuse(case_differs(listed), did_you_mean(listed));

  const Result<FileInfo> info = files_.info(full);
  if (!info || info->type != FileInfo::Type::file) {
    const std::string meant =
        info ? "" : closest_path(full.parent_path(), to_utf8(full.filename()));
    return refuse(
        info ? "it is not a file" : info.error().message,
        meant.empty() ? "its path starts from the folder of this file" : did_you_mean(meant));
  }
  Result<std::string> bytes = files_.read(full);
  if (bytes) return std::move(*bytes);
  reporter_.error(path.where, bytes.error().message);
  return std::nullopt;
}

/// Mends a path step by step. Empty if some step is close to nothing.
std::string NamedFiles::closest_path(const fs::path& folder, std::string_view path) const {
  std::string meant;
  while (!path.empty() && reporter_.wants_suggestions()) {
    const std::string_view step = take_until(path, '/');
    if (step.empty() || step == ".") continue;
    const Result<std::vector<fs::path>> inside = files_.list(folder / from_utf8(meant) / ".");
    if (!inside) return {};
    std::vector<std::string> names;
    for (const fs::path& one : *inside) names.push_back(to_utf8(one.filename()));
    const std::string_view closest = std::ranges::find(names, step) != names.end()
                                         ? step
                                         : Suggestion(step).offer_all(names).closest();
    if (closest.empty()) return {};
    meant.append(meant.empty() ? "" : "/").append(closest);
  }
  return meant;
}

}  // namespace prefab::toolchain
