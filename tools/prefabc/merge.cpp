#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_process.hpp>
#include <toolchain/edit/merge.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

#include "subcommand.hpp"

namespace prefabc {
namespace {

class Merge final : public Subcommand {
 public:
  Usage usage() override {
    return {"merge",
            "Merge two versions of a file by key, into OURS: a merge driver for git",
            {"prefabc merge base.yaml ours.yaml theirs.yaml",
             "git config merge.prefab.driver 'prefabc merge --marker-size %L %O %A %B'"},
            {{"BASE", &base_, "", "The version that both started from", true},
             {"OURS", &ours_, "", "Our version, which gets the result", true},
             {"THEIRS", &theirs_, "", "Their version", true},
             {"--marker-size", Count{&marker_size_, 1, 1000}, "N",
              "The length of a conflict's markers (default: 7)"}}};
  }

  Exit run(Console& console) override {
    prefab::toolchain::MergeInput input{read(base_), read(ours_), read(theirs_)};
    input.markers = {static_cast<std::size_t>(marker_size_), label(ours_, "ours"),
                     label(theirs_, "theirs")};
    const prefab::detail::ProcessOutput git =
        prefab::detail::run_process(
            std::vector<std::string>{"git", "merge-file", "-p",
                                     "--marker-size=" + std::to_string(marker_size_), "-L",
                                     input.markers.ours, "-L", label(base_, "base"), "-L",
                                     input.markers.theirs, "--", ours_, base_, theirs_})
            .value();
    // Its status is the number of conflicts, up to 127.
    if (git.status >= 0 && git.status <= 127) input.by_lines = {git.out, git.status != 0};
    const std::optional<prefab::toolchain::MergeResult> result = merge_file(input);
    if (!result)
      return console.misuse("'git merge-file' failed: " +
                            std::string(prefab::toolchain::trim(git.errors)));
    prefab::detail::write_file(prefab::detail::from_utf8(ours_),
                               std::as_bytes(std::span(result->bytes)))
        .value();
    return result->has_conflict ? Exit::bad_input : Exit::success;
  }

 private:
  static std::string read(const std::string& name) {
    return prefab::detail::read_file(prefab::detail::from_utf8(name),
                                     prefab::toolchain::max_file_size)
        .value();
  }

  /// The names of git's own temporary files would say nothing.
  static std::string label(const std::string& name, const char* role) {
    return name.starts_with(".merge_file_") ? role : name;
  }

  std::string base_;
  std::string ours_;
  std::string theirs_;
  std::uint64_t marker_size_ = 7;
};

}  // namespace

std::unique_ptr<Subcommand> make_merge() { return std::make_unique<Merge>(); }

}  // namespace prefabc
