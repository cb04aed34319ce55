#include <toolchain/review/list.hpp>

#include "project_options.hpp"

namespace prefabc {
namespace {

class List final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{
        "list",
        "List the prefabs that pass some filters, with values of theirs",
        {"prefabc list --extends Hull",
         "prefabc list --where 'Weapon.damage > 12' --show Weapon.damage",
         "prefabc list --format dot | dot -Tsvg > prefabs.svg"},
        {{"--extends", &options_.extends, "PREFAB", "Only those that extend it, at any depth"},
         {"--has", &options_.has, "COMPONENT", "Only those whose root has it"},
         {"--where", &options_.where, "FORMULA",
          "Only those for whose root's Component.field it holds"},
         {"--unused", &options_.is_unused, "", "Only those that nothing extends, nests or names"},
         {"--show", &options_.show, "C.FIELD,...", "Add these values as columns"},
         {"--format", Choice{&format_, {"text", "json", "csv", "dot"}}, "FORM",
          "text (the default), json, csv or dot"}}};
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    using enum prefab::review::ListFormat;
    options_.format = format_ == "json"  ? json
                      : format_ == "csv" ? csv
                      : format_ == "dot" ? dot
                                         : text;
    const prefab::toolchain::Projects projects = project_.load_all(console, options_.is_unused);
    const Exit status = console.report(report_of(projects));
    if (status == Exit::success) Console::print(list_prefabs(projects, options_).value());
    return status;
  }

 private:
  ProjectOptions project_;
  prefab::review::ListOptions options_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Subcommand> make_list() { return std::make_unique<List>(); }

}  // namespace prefabc
