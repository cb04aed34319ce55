#include <toolchain/review/git/git.hpp>

#include <fmt/format.h>

#include <charconv>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_process.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

using prefab::detail::ProcessOutput;
using toolchain::take_until;

[[noreturn]] void git_failed(std::string message) {
  throw Exception({ErrorCode::io, std::move(message)});
}

ProcessOutput try_git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                      std::string_view input = {}) {
  arguments.insert(arguments.begin(), {"git", "-C", prefab::detail::to_utf8(folder)});
  return prefab::detail::run_process(arguments, input).value();
}

std::string run_git(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                    std::string_view input = {}) {
  ProcessOutput output = try_git(folder, arguments, input);
  if (output.status == 0) return std::move(output.out);
  git_failed(fmt::format("'git {}' failed: {}", arguments.front(), toolchain::trim(output.errors)));
}

std::string first_line(std::string_view text) { return std::string(take_until(text, '\n')); }

}  // namespace

std::filesystem::path git_top_level(const std::filesystem::path& folder) {
  return std::filesystem::weakly_canonical(
      prefab::detail::from_utf8(first_line(run_git(folder, {"rev-parse", "--show-toplevel"}))));
}

std::string git_resolve(const std::filesystem::path& folder, const std::string& revision) {
  // A leading '^' would come back as part of the id.
  if (!revision.starts_with('-') && !revision.starts_with('^')) {
    const ProcessOutput output = try_git(folder, {"rev-parse", "--verify", "--quiet", revision});
    std::string id = first_line(output.out);
    // Any forty hex digits pass the first check.
    if (output.status == 0 && try_git(folder, {"cat-file", "-e", id + "^{tree}"}).status == 0)
      return id;
  }
  git_failed(fmt::format("bad revision {}: git knows no such commit", toolchain::quote(revision)));
}

std::string git_merge_base(const std::filesystem::path& folder, const std::string& left,
                           const std::string& right, std::string_view range) {
  const ProcessOutput output = try_git(folder, {"merge-base", left, right});
  if (output.status == 0) return first_line(output.out);
  git_failed(fmt::format("the ends of {} have no common ancestor; a shallow clone may lack it",
                         toolchain::quote(range)));
}

std::map<std::string, GitEntry> git_list(const std::filesystem::path& folder,
                                         const std::string& id) {
  const std::string listing = run_git(folder, {"ls-tree", "-r", "-t", "-z", "--full-tree", id});
  std::map<std::string, GitEntry> entries;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view mode = take_until(rest, ' ');
    const std::string_view object = take_until(rest, ' ');
    const GitEntry::Type type = object == "tree"     ? GitEntry::Type::folder
                                : object == "commit" ? GitEntry::Type::submodule
                                : mode == "120000"   ? GitEntry::Type::link
                                                     : GitEntry::Type::file;
    GitEntry entry{type, std::string(take_until(rest, '\t'))};
    entries.emplace_hint(entries.end(), take_until(rest, '\0'), std::move(entry));
  }
  return entries;
}

void git_read(const std::filesystem::path& folder, std::map<std::string, std::string>& blobs) {
  std::string ids;
  for (const auto& [id, bytes] : blobs) ids.append(id) += '\n';
  const std::string answer = run_git(folder, {"cat-file", "--batch", "--buffer"}, ids);
  std::string_view rest = answer;
  for (auto& [id, bytes] : blobs) {
    // "<id> blob <size>", or "<id> missing".
    const std::string_view header = take_until(rest, '\n');
    const std::string_view digits = header.substr(header.rfind(' ') + 1);
    std::size_t size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc() ||
        size >= rest.size()) {
      git_failed(fmt::format("git cannot read the object {}", id));
    }
    bytes = rest.substr(0, size);
    rest.remove_prefix(size + 1);
  }
}

}  // namespace prefab::review
