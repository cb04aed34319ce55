#include <new>

#include <prefab/core/detail/files.hpp>
#include <toolchain/review/diff/diff.hpp>
#include <toolchain/review/diff/output.hpp>
#include <toolchain/review/git/inputs.hpp>

#include "project_options.hpp"

namespace prefabc {
namespace {

namespace review = prefab::review;

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& texts) {
  std::vector<std::filesystem::path> paths;
  paths.reserve(texts.size());
  for (const std::string& text : texts) paths.push_back(prefab::detail::from_utf8(text));
  return paths;
}

class Diff final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"diff",
                "Compare resolved prefabs, and show all that each edit reaches",
                {"prefabc diff --git HEAD", "prefabc diff --git main...HEAD --format markdown",
                 "prefabc diff old.yaml new.yaml -I schemas", "prefabc diff shipped.pfb game.pfb"}};
    usage.options = {
        {"PATH", &project_.paths, "",
         "OLD and NEW, each a folder, a file or a bundle; with --git, what to read on both sides "
         "(default: the project)"},
        {"--git", &range_, "REV[..REV]",
         "Compare a revision with the working tree, A..B, or A...B (from their merge base)"},
        {"-I,--context", &context_, "PATH", "Context for both sides, such as the schemas"},
        {"--format", Choice{&format_, {"text", "markdown", "json"}}, "FORM",
         "text (the default), markdown or json"},
        {"--all", &all_, "", "List every prefab, edit and item, and not only the first few"}};
    project_.add_settings_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    if (range_.empty() && project_.paths.size() != 2) {
      return console.misuse("diff takes OLD and NEW, or --git REV",
                            "pass what both sides need, such as the schemas, with -I");
    }
    try {
      return compare(console);
    } catch (const std::bad_alloc&) {
      // Here the usual status for it would mean that the sides differ.
      console.fail(prefab::detail::out_of_memory());
      return Exit::trouble;
    }
  }

 private:
  Exit compare(Console& console) const {
    const std::vector<review::SideInput> inputs = read_inputs();
    const review::Sides sides =
        review::load_sides(inputs[0], inputs[1],
                           {project_.read_options(console),
                            range_.empty() ? review::Input{to_paths(context_)}
                                           : review::read_from_disk(to_paths(context_))});
    const prefab::compiler::Report& before = sides.before.project.report;
    const prefab::compiler::Report& after = sides.after.project.report;
    // Nobody can act on the old side's warnings.
    if (!before) report_side(before, "the old side, " + inputs[0].name, console);
    report_side(after, "the new side, " + inputs[1].name, console);
    return before && after ? print(sides, console) : Exit::trouble;
  }

  std::vector<review::SideInput> read_inputs() const {
    if (!range_.empty()) return review::git_range_inputs(range_, to_paths(project_.paths));
    std::vector<review::SideInput> inputs;
    for (const std::string& path : project_.paths) {
      review::ProjectFile found = expand_paths({path});
      inputs.push_back(
          {{std::move(found.sources)}, nullptr, review::quote(path), std::move(found.report)});
    }
    return inputs;
  }

  static void report_side(const prefab::compiler::Report& report, const std::string& side,
                          Console& console) {
    console.report(report);
    if (report.status == prefab::compiler::Status::invalid && !report.diagnostics.empty() &&
        !report.diagnostics.back().span.file.empty()) {
      console.misuse(side + ", does not compile");
    }
  }

  Exit print(const review::Sides& sides, Console& console) const {
    const review::Diff diff = review::compare_sides(
        sides, format_ == "json" ? review::Notation::json : review::Notation::yaml);
    if (format_ == "json") {
      review::write_diff_json(diff, Console::print);
    } else if (format_ == "markdown") {
      Console::print(review::diff_markdown(diff, {all_}));
    } else {
      Console::print(review::diff_text(diff, {all_, Console::prints_color()}));
    }
    if (!diff.changes.empty()) return Exit::bad_input;
    console.summarize("Found no differences in " + review::counted(diff.compared.size(), "prefab"));
    return Exit::success;
  }

  ProjectOptions project_;
  std::string range_;
  std::vector<std::string> context_;
  std::string format_ = "text";
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_diff() { return std::make_unique<Diff>(); }

}  // namespace prefabc
