#include <toolchain/review/git/git.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

using prefab::detail::ProcessOutput;
using toolchain::take_until;

constexpr std::array<std::string_view, 4> repository_variables{"GIT_DIR", "GIT_WORK_TREE",
                                                               "GIT_INDEX_FILE", "GIT_COMMON_DIR"};

[[noreturn]] void git_failed(std::string message) {
  throw Exception({ErrorCode::io, std::move(message)});
}

std::string first_line(std::string_view text) { return std::string(take_until(text, '\n')); }

GitEntry::Type type_of_mode(std::string_view mode) {
  using enum GitEntry::Type;
  return mode == "040000" ? folder : mode == "160000" ? submodule : mode == "120000" ? link : file;
}

}  // namespace

Repository Repository::around(const std::filesystem::path& folder) {
  Repository repository(folder);
  if (std::getenv("GIT_DIR") != nullptr || std::getenv("GIT_WORK_TREE") != nullptr) {
    const ProcessOutput found = repository.attempt({"rev-parse", "--absolute-git-dir"});
    repository.obeys_environment_ = true;
    const ProcessOutput given = repository.attempt({"rev-parse", "--absolute-git-dir"});
    repository.obeys_environment_ =
        found.status != 0 || (given.status == 0 && given.out != found.out);
  }
  repository.top_ = prefab::detail::real_path(
      prefab::detail::from_utf8(first_line(repository.run({"rev-parse", "--show-toplevel"}))));
  return repository;
}

ProcessOutput Repository::attempt(std::vector<std::string> arguments,
                                  std::string_view input) const {
  arguments.insert(arguments.begin(), {"git", "-C", prefab::detail::to_utf8(folder_)});
  const std::span<const std::string_view> unset(repository_variables);
  return prefab::detail::run_process(arguments, input, obeys_environment_ ? unset.first(0) : unset)
      .value();
}

std::string Repository::run(const std::vector<std::string>& arguments,
                            std::string_view input) const {
  ProcessOutput output = attempt(arguments, input);
  if (output.status == 0) return std::move(output.out);
  git_failed(fmt::format("'git {}' failed: {}", arguments.front(), toolchain::trim(output.errors)));
}

std::string Repository::resolve(const std::string& revision) const {
  // A leading '^' would come back as part of the id.
  if (!revision.starts_with('-') && !revision.starts_with('^')) {
    const ProcessOutput output = attempt({"rev-parse", "--verify", "--quiet", revision});
    std::string id = first_line(output.out);
    // Any forty hex digits pass the first check.
    if (output.status == 0 && has_tree(id)) return id;
  }
  git_failed(fmt::format("bad revision {}: git knows no such commit", toolchain::quote(revision)));
}

bool Repository::has_tree(const std::string& id) const {
  return attempt({"cat-file", "-e", id + "^{tree}"}).status == 0;
}

std::vector<std::string> Repository::parents(const std::string& id) const {
  const std::string lines = run({"rev-parse", id + "^@"});
  std::vector<std::string> ids;
  for (std::string_view rest = lines; !rest.empty();) ids.emplace_back(take_until(rest, '\n'));
  return ids;
}

std::string Repository::merge_base(const std::string& left, const std::string& right,
                                   std::string_view range) const {
  const ProcessOutput output = attempt({"merge-base", left, right});
  if (output.status == 0) return first_line(output.out);
  git_failed(fmt::format("the ends of {} have no common ancestor; a shallow clone may lack it",
                         toolchain::quote(range)));
}

GitEntries Repository::list(const std::string& id) const {
  // Each is "<mode> <type> <id>\t<path>".
  const std::string listing = run({"ls-tree", "-r", "-t", "-z", "--full-tree", id});
  GitEntries entries;
  for (std::string_view rest = listing; !rest.empty();) {
    const GitEntry::Type type = type_of_mode(take_until(rest, ' '));
    take_until(rest, ' ');
    GitEntry entry{type, std::string(take_until(rest, '\t'))};
    entries.emplace_hint(entries.end(), take_until(rest, '\0'), std::move(entry));
  }
  return entries;
}

GitEntries Repository::list_index() const {
  // Each is "<status> <mode> <id> <stage>\t<path>".
  const std::string listing = run({"ls-files", "--stage", "-t", "-z", "--full-name", "--", ":/"});
  GitEntries entries;
  for (std::string_view rest = listing; !rest.empty();) {
    const bool is_sparse = take_until(rest, ' ') == "S";
    const GitEntry::Type type = type_of_mode(take_until(rest, ' '));
    GitEntry entry{type, std::string(take_until(rest, ' ')), is_sparse};
    take_until(rest, '\t');
    entries.emplace_hint(entries.end(), take_until(rest, '\0'), std::move(entry));
  }
  return entries;
}

void Repository::read(std::map<std::string, std::string>& blobs) const {
  std::string ids;
  for (const auto& [id, bytes] : blobs) ids.append(id) += '\n';
  const std::string answer = run({"cat-file", "--batch", "--buffer"}, ids);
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
