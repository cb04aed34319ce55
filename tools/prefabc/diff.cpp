#include <algorithm>
#include <map>
#include <new>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/projects.hpp>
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

  Exit compare(Console& console) {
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
    for (review::SideInput& input : inputs) {
      input.bases.insert(input.bases.end(), shared.bases.begin(), shared.bases.end());
      input.workspace =
          std::make_shared<review::Workspace>(input.files ? input.files : review::disk());
    }
    review::ProjectOptions options{project_.read_options(console, {}),
                                   uses_git() ? review::read_from_disk(to_paths(context_))
                                              : review::Input{to_paths(context_)}};
    std::vector<review::Side> sides;
    if (!load(inputs, options, sides, console)) return Exit::trouble;
    const std::vector<review::Diff> diffs = diffs_of(sides);
    for (const review::Diff& diff : diffs) take(diff);
    options.trusts_bases = true;
    bool has_all = true;
    for (const std::string& name : layers_to_compare(inputs, sides, console))
      has_all = compare_layer(name, inputs, options, diffs, console) && has_all;
    if (!has_all) return Exit::trouble;
    format_ == "json" ? review::write_diff_json(diffs, Console::print, std::move(layers_json_))
                      : print_digests();
    if (has_refused_change_) return Exit::type_change;
    if (has_difference_ || console.has_denied_warning()) return Exit::bad_input;
    console.summarize("Found no differences in " +
                      review::counted(diffs.front().compared.size(), "prefab"));
    return Exit::success;
  }

  /// Returns whether it can be compared. Its sides hold all of the project too, so they are not
  /// kept.
  bool compare_layer(const std::string& name, const std::vector<review::SideInput>& inputs,
                     const review::ProjectOptions& options, const std::vector<review::Diff>& below,
                     Console& console) {
    std::vector<review::SideInput> layer;
    layer.reserve(inputs.size());
    for (const review::SideInput& input : inputs) layer.push_back(review::layer_of(input, name));
    std::vector<review::Side> sides;
    if (!load(layer, options, sides, console)) return false;
    std::vector<review::Diff> diffs = diffs_of(sides);
    for (std::size_t index = 0; index < diffs.size(); ++index) {
      diffs[index].layer = name;
      review::leave_to_project(diffs[index], below[index]);
      take(diffs[index]);
    }
    return true;
  }

  /// Keeps what the output and the exit status need of it.
  void take(const review::Diff& diff) {
    const auto limit =
        fail_on_ == "migrates" ? review::Migration::migrates : review::Migration::may_fail;
    const auto is_refused = [&](const review::TypeChange& change) {
      return !fail_on_.empty() && change.effect >= limit;
    };
    has_refused_change_ = has_refused_change_ || std::ranges::any_of(diff.types, is_refused);
    has_difference_ = has_difference_ || !diff.changes.empty() || !diff.skipped.empty();
    if (format_ != "json") {
      digests_.push_back(review::make_digest(diff, all_));
    } else if (!diff.layer.empty()) {
      layers_json_.add(diff);
    }
  }

  /// Returns whether they can be compared.
  bool load(const std::vector<review::SideInput>& inputs, const review::ProjectOptions& options,
            std::vector<review::Side>& sides, Console& console) {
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
                   Console& console) {
    const prefab::compiler::Report& report = side.report;
    // Nobody can act on an old side's warnings.
    if (is_new || !report) {
      // A layer finds again what is wrong in those under it.
      prefab::compiler::Report& told = told_[name];
      const std::ptrdiff_t known = std::ssize(told.diagnostics);
      review::append_report(told, {.diagnostics = report.diagnostics});
      console.report({.status = report.status,
                      .diagnostics = {told.diagnostics.begin() + known, told.diagnostics.end()}});
    }
    if (report) return true;
    const auto is_in_a_source = [](const review::Diagnostic& one) {
      return one.severity == review::Severity::warning || one.span.line != 0;
    };
    if (report.status != review::Status::invalid ||
        !std::ranges::all_of(report.diagnostics, is_in_a_source))
      return false;
    if (keep_going_ && !side.sources.empty()) return true;
    if (std::exchange(told_[name].status, report.status) == review::Status::ok)
      console.misuse(name + " does not compile", "--keep-going compares the prefabs that do");
    return false;
  }

  void print_digests() const {
    review::DiffStyle style{all_, Console::prints_color()};
    const auto is_shown = [&](const review::Digest& digest) {
      return (merge_.empty() && digest.layer.empty()) || !digest.is_empty;
    };
    style.most_characters /= std::max<std::size_t>(std::ranges::count_if(digests_, is_shown), 1);
    std::string text;
    for (const review::Digest& digest : digests_) {
      if (!is_shown(digest)) continue;
      if (!merge_.empty()) {
        style.lead = std::string("Only in the merge, against its ") +
                     ((&digest - digests_.data()) % 2 == 0 ? "first" : "second") + " parent: ";
      }
      if (!text.empty()) text += '\n';
      text += format_ == "markdown" ? review::diff_markdown(digest, style)
                                    : review::diff_text(digest, style);
    }
    if (text.empty() && format_ == "markdown")
      text = "### The merge does nothing that its branches did not\n";
    Console::print(text);
  }

  ProjectOptions project_;
  std::string range_;
  std::string merge_;
  std::string fail_on_;
  bool keep_going_ = false;
  std::vector<std::string> context_;
  std::string format_ = "text";
  bool all_ = false;

  std::map<std::string, prefab::compiler::Report> told_;  // By the name of a side.
  std::vector<review::Digest> digests_;
  review::JsonEntries layers_json_;
  bool has_difference_ = false;
  bool has_refused_change_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_diff() { return std::make_unique<Diff>(); }

}  // namespace prefabc
