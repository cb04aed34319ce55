#include <algorithm>
#include <deque>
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
                 "prefabc diff --merge HEAD", "prefabc diff old.yaml new.yaml -I schemas",
                 "prefabc diff shipped.pfb game.pfb"}};
    usage.options = {
        {"PATH", &project_.paths, "",
         "OLD and NEW, each a folder, a file, a bundle or a save; with --git, what to read on both "
         "sides (default: the project)"},
        {"--git", &range_, "REV[..REV]",
         "Compare a revision with the working tree, A..B, or A...B (from their merge base)"},
        {"--merge", &merge_, "REV",
         "Show what a merge commit does that neither of its branches did"},
        {"-I,--context", &context_, "PATH", "Context for both sides, such as the schemas"},
        {"--format", Choice{&format_, {"text", "markdown", "json"}}, "FORM",
         "text (the default), markdown or json"},
        {"--keep-going", &keep_going_, "",
         "If a side has errors, compare the prefabs that they leave whole"},
        {"--fail-on", Choice{&fail_on_, {"migrates", "may_fail"}}, "EFFECT",
         "Exit with 3 if a type's change has this effect on old data, or worse: migrates or "
         "may_fail"},
        {"--all", &all_, "", "List every prefab, edit and item, and not only the first few"}};
    project_.add_settings_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    if (!merge_.empty() && !(range_.empty() && fail_on_.empty()))
      return console.misuse("--merge goes with neither --git nor --fail-on");
    if (!uses_git() && project_.paths.size() != 2) {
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
  bool uses_git() const { return !range_.empty() || !merge_.empty(); }

  Exit compare(Console& console) const {
    std::vector<review::SideInput> inputs = read_inputs();
    review::ProjectFile shared;
    add_bases(shared, project_.bases);
    if (!shared.report) {
      console.report(shared.report);
      return Exit::trouble;
    }
    // Like the context, these come from the disk, whichever revisions are compared.
    for (review::Input& base : shared.bases) {
      if (uses_git()) base = review::read_from_disk(base.paths);
    }
    for (review::SideInput& input : inputs)
      input.bases.insert(input.bases.end(), shared.bases.begin(), shared.bases.end());
    const review::ProjectOptions options{project_.read_options(console, {}),
                                         uses_git() ? review::read_from_disk(to_paths(context_))
                                                    : review::Input{to_paths(context_)}};
    std::deque<std::vector<review::Side>> sides;  // Those of the project, and of each layer.
    if (!load(inputs, options, sides.emplace_back(), console)) return Exit::trouble;
    std::vector<review::Diff> diffs = diffs_of(sides.front());
    for (const std::string& name : layers_to_compare(inputs, sides.front(), console)) {
      std::vector<review::SideInput> layer;
      layer.reserve(inputs.size());
      for (review::SideInput& input : inputs) {
        input.problems = {};  // They have been told.
        layer.push_back(review::layer_of(input, name));
      }
      if (!load(layer, options, sides.emplace_back(), console)) return Exit::trouble;
      std::vector<review::Diff> own = diffs_of(sides.back());
      for (std::size_t index = 0; index < own.size(); ++index) {
        own[index].layer = name;
        review::leave_to_project(own[index], diffs[index]);
        diffs.push_back(std::move(own[index]));
      }
    }
    print(diffs);
    return status_of(diffs, console);
  }

  /// Returns whether they can be compared.
  bool load(const std::vector<review::SideInput>& inputs, const review::ProjectOptions& options,
            std::vector<review::Side>& sides, Console& console) const {
    sides.reserve(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); index += 2) {
      review::Sides pair = review::load_sides(inputs[index], inputs[index + 1], options);
      sides.push_back(std::move(pair.before));
      sides.push_back(std::move(pair.after));
    }
    bool can_compare = true;
    for (std::size_t index = 0; index < sides.size(); ++index) {
      const bool is_new = index + 1 == sides.size();
      const std::string role = !merge_.empty() ? "" : is_new ? "the new side, " : "the old side, ";
      can_compare =
          report_side(sides[index].project, role + inputs[index].name + (role.empty() ? "" : ","),
                      is_new, console) &&
          can_compare;
    }
    return can_compare;
  }

  /// For a merge there are two, one against each parent.
  std::vector<review::Diff> diffs_of(const std::vector<review::Side>& sides) const {
    const review::Notation notation =
        format_ == "json" ? review::Notation::json : review::Notation::yaml;
    if (!merge_.empty()) return review::compare_merge(std::span(sides).first<4>(), notation);
    std::vector<review::Diff> diffs;
    diffs.push_back(review::compare_sides(sides[0], sides[1], notation));
    return diffs;
  }

  static std::vector<std::string> layers_to_compare(const std::vector<review::SideInput>& inputs,
                                                    const std::vector<review::Side>& sides,
                                                    Console& console) {
    std::vector<std::string> names = review::layer_names(inputs);
    if (names.empty() || std::ranges::any_of(sides, [](const auto& one) { return !!one.bundle; }))
      return {};
    if (std::ranges::all_of(sides, [](const auto& one) { return !!one.project.report; }))
      return names;
    review::Diagnostic warning;
    warning.severity = review::Severity::warning;
    warning.message = "the layers are not compared, since the project under them has errors";
    console.report({.diagnostics = {warning}});
    return {};
  }

  std::vector<review::SideInput> read_inputs() const {
    if (!merge_.empty()) return review::git_merge_inputs(merge_, to_paths(project_.paths));
    if (!range_.empty()) return review::git_range_inputs(range_, to_paths(project_.paths));
    std::vector<review::SideInput> inputs;
    for (const std::string& path : project_.paths) {
      review::ProjectFile found = expand_paths({path});
      inputs.push_back({{std::move(found.sources)},
                        nullptr,
                        review::quote(path),
                        std::move(found.report),
                        std::move(found.bases),
                        std::move(found.layers)});
    }
    return inputs;
  }

  /// Returns whether the side can be compared.
  bool report_side(const review::Project& side, const std::string& name, bool is_new,
                   Console& console) const {
    const prefab::compiler::Report& report = side.report;
    // Nobody can act on an old side's warnings.
    if (is_new || !report) console.report(report);
    if (report) return true;
    const auto is_in_a_source = [](const review::Diagnostic& one) {
      return one.severity == review::Severity::warning || one.span.line != 0;
    };
    if (report.status != review::Status::invalid ||
        !std::ranges::all_of(report.diagnostics, is_in_a_source))
      return false;
    if (keep_going_ && !side.sources.empty()) return true;
    console.misuse(name + " does not compile", "--keep-going compares the prefabs that do");
    return false;
  }

  void print(const std::vector<review::Diff>& diffs) const {
    if (format_ == "json") return review::write_diff_json(diffs, Console::print);
    review::DiffStyle style{all_, Console::prints_color()};
    const auto is_shown = [&](const review::Diff& diff) {
      return (merge_.empty() && diff.layer.empty()) || !diff.changes.empty() ||
             !diff.types.empty() || !diff.skipped.empty();
    };
    style.most_characters /= std::max<std::size_t>(std::ranges::count_if(diffs, is_shown), 1);
    std::string text;
    for (const review::Diff& diff : diffs) {
      if (!is_shown(diff)) continue;
      if (!merge_.empty()) {
        style.lead = std::string("Only in the merge, against its ") +
                     ((&diff - diffs.data()) % 2 == 0 ? "first" : "second") + " parent: ";
      }
      if (!text.empty()) text += '\n';
      text += format_ == "markdown" ? review::diff_markdown(diff, style)
                                    : review::diff_text(diff, style);
    }
    if (text.empty() && format_ == "markdown")
      text = "### The merge does nothing that its branches did not\n";
    Console::print(text);
  }

  Exit status_of(const std::vector<review::Diff>& diffs, Console& console) const {
    const auto limit =
        fail_on_ == "migrates" ? review::Migration::migrates : review::Migration::may_fail;
    const auto is_refused = [&](const review::TypeChange& change) {
      return change.effect >= limit;
    };
    for (const review::Diff& diff : diffs) {
      if (!fail_on_.empty() && std::ranges::any_of(diff.types, is_refused))
        return Exit::type_change;
    }
    for (const review::Diff& diff : diffs) {
      if (!diff.changes.empty() || !diff.skipped.empty()) return Exit::bad_input;
    }
    if (console.has_denied_warning()) return Exit::bad_input;
    console.summarize("Found no differences in " +
                      review::counted(diffs.front().compared.size(), "prefab"));
    return Exit::success;
  }

  ProjectOptions project_;
  std::string range_;
  std::string merge_;
  std::string fail_on_;
  bool keep_going_ = false;
  std::vector<std::string> context_;
  std::string format_ = "text";
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_diff() { return std::make_unique<Diff>(); }

}  // namespace prefabc
