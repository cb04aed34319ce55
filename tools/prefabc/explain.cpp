#include <toolchain/review/explain/explain.hpp>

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
    const prefab::toolchain::Project project = project_.load(console);
    options_.is_json = format_ == "json";
    const Exit status = console.report(project.report);
    if (status == Exit::success) Console::print(prefab::review::explain(project, options_).value());
    return status;
  }

 private:
  ProjectOptions project_;
  prefab::review::ExplainOptions options_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Subcommand> make_explain() { return std::make_unique<Explain>(); }

}  // namespace prefabc
