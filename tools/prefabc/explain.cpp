#include <toolchain/review/explain/explain.hpp>
#include <toolchain/review/uses.hpp>

#include "project_options.hpp"

namespace prefabc {
namespace {

class Explain final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{
        "explain",
        "Show where each value of a prefab comes from, and what it overrode",
        {"prefabc explain Scout", "prefabc explain Scout --entity left --field Weapon.damage"},
        {{"PREFAB", &options_.prefab, "", "The prefab, which may be abstract", true},
         {"--entity", &options_.entity, "PATH", "Only this entity; / is the root"},
         {"--component", &options_.component, "NAME", "Only this component or event"},
         {"--field", &options_.field, "NAME",
          "Only this field, as in max, position.x or Health.max"},
         {"--format", Choice{&format_, {"text", "json"}}, "FORM", "text (the default) or json"}}};
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    options_.is_json = format_ == "json";
    const prefab::toolchain::Project project = project_.load(console);
    if (project.report && project.find_prefab(options_.prefab) == nullptr)
      return explain_in_a_layer(console);
    const Exit status = console.report(project.report);
    if (status == Exit::success) print(project);
    return status;
  }

 private:
  Exit explain_in_a_layer(Console& console) {
    const prefab::toolchain::Projects projects = project_.load_all(console, false);
    if (const Exit status = console.report(report_of(projects)); status != Exit::success)
      return status;
    const prefab::review::Named named =
        prefab::review::find_named(projects, prefab::toolchain::NameKind::prefab, options_.prefab)
            .value();
    print(home_of(projects, named.definition.name, named.definition.where));
    return Exit::success;
  }

  void print(const prefab::toolchain::Project& project) const {
    Console::print(prefab::review::explain(project, options_).value());
  }

  ProjectOptions project_;
  prefab::review::ExplainOptions options_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Subcommand> make_explain() { return std::make_unique<Explain>(); }

}  // namespace prefabc
