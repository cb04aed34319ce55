// `uses` and `rename`, which name a thing in the same way.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/rename.hpp>

#include "project_options.hpp"

namespace prefabc {
namespace {

/// KIND and NAME.
struct NameOptions {
  std::string kind;
  std::string name;

  std::vector<Option> options() {
    const auto& words = prefab::review::kind_words;
    return {
        {"KIND", Choice{&kind, {words.begin(), words.end()}}, "",
         "prefab, type, constant, field, value, parameter or child", true},
        {"NAME", &name, "",
         "As in Turret, Weapon.damage, Faction.pirate, Turret.power or Ship/left/barrel", true}};
  }

  prefab::review::Named find(const prefab::toolchain::Projects& projects) const {
    const auto& words = prefab::review::kind_words;
    const auto which =
        static_cast<prefab::toolchain::NameKind>(std::ranges::find(words, kind) - words.begin());
    return prefab::review::find_named(projects, which, name).value();
  }
};

class Uses final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"uses",
                "Show each place that names something",
                {"prefabc uses prefab Turret", "prefabc uses field Weapon.damage --format json"},
                name_.options()};
    usage.options.push_back(
        {"--format", Choice{&format_, {"text", "json"}}, "FORM", "text (the default) or json"});
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    const prefab::toolchain::Projects projects = project_.load_all(console, true);
    if (const Exit status = console.report(report_of(projects)); status != Exit::success)
      return status;
    const std::vector<prefab::toolchain::Use> uses =
        prefab::review::uses_of(projects, name_.find(projects));
    Console::print(prefab::review::uses_text(projects, uses, format_ == "json"));
    console.summarize("Found " + prefab::toolchain::counted(uses.size(), "use"));
    return Exit::success;
  }

 private:
  NameOptions name_;
  ProjectOptions project_;
  std::string format_;
};

class Rename final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"rename",
                "Rename something where it is defined and wherever it is used",
                {"prefabc rename prefab Turret Cannon",
                 "prefabc rename field Weapon.damage harm --dry-run"},
                name_.options()};
    usage.options.push_back({"NEW", &new_name_, "", "Its new name alone", true});
    usage.options.push_back({"--no-was", &forgets_, "", "Do not keep the old name working"});
    usage.options.push_back(
        {"--dry-run", &is_dry_run_, "", "Print a unified diff, and write nothing"});
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    namespace toolchain = prefab::toolchain;
    const toolchain::Projects projects = project_.load_all(console, true);
    prefab::compiler::Report loaded = report_of(projects);
    // Of the warnings, only those about what is left out bear on a rename. They have no place.
    if (loaded && !console.denies_warnings)
      std::erase_if(loaded.diagnostics, [](const auto& one) { return one.span.line != 0; });
    if (const Exit status = console.report(loaded); status != Exit::success) return status;
    const prefab::review::Named named = name_.find(projects);
    const toolchain::Rewrite rewrite =
        plan_rename(projects, named, new_name_, !forgets_, project_.reloader(console));
    if (const Exit status = console.report(rewrite.report); status != Exit::success) return status;
    if (is_dry_run_) {
      Console::print(rewrite.unified_diff());
      return Exit::success;
    }
    rewrite.write().value();
    Console::print(toolchain::printable(fmt::format(
                       "Renamed {} to {}: {}, {}.", toolchain::quote(named.definition.name),
                       toolchain::quote(new_name_), toolchain::counted(rewrite.use_count, "use"),
                       toolchain::counted(rewrite.files.size(), "file"))) +
                   '\n');
    if (named.kind == toolchain::NameKind::constant)
      Console::print(
          "A constant keeps no old names, so other branches and mods must be changed by hand.\n");
    return Exit::success;
  }

 private:
  NameOptions name_;
  std::string new_name_;
  bool forgets_ = false;
  bool is_dry_run_ = false;
  ProjectOptions project_;
};

}  // namespace

std::unique_ptr<Subcommand> make_uses() { return std::make_unique<Uses>(); }
std::unique_ptr<Subcommand> make_rename() { return std::make_unique<Rename>(); }

}  // namespace prefabc
