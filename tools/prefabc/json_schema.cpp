#include <toolchain/emit/json_schema/json_schema.hpp>

#include "output_options.hpp"
#include "project_options.hpp"

namespace prefabc {
namespace {

class JsonSchema final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"json-schema",
                "Write a JSON Schema, for completion and checking in editors",
                {"prefabc json-schema -o prefab.schema.json"}};
    output_.add_to(usage, "The schema to write");
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    const prefab::toolchain::Project project = load(console);
    if (const Exit status = console.report(project.report); status != Exit::success) return status;
    const std::string text = prefab::toolchain::json_schema(project);
    console.summarize("Wrote " + output_.path);
    return output_.write(std::as_bytes(std::span(text)), project.report, console, true);
  }

 private:
  prefab::toolchain::Project load(Console& console) {
    auto project = project_.load(console);
    if (project.report || !project.prefabs.empty()) return project;
    // Given the schemas alone, a default may name a prefab that is not there.
    auto schemas = project_.load(console, {.schemas_only = true});
    return schemas.report ? std::move(schemas) : std::move(project);
  }

  ProjectOptions project_;
  OutputOptions output_;
};

}  // namespace

std::unique_ptr<Subcommand> make_json_schema() { return std::make_unique<JsonSchema>(); }

}  // namespace prefabc
