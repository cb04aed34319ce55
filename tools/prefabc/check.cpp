#include <fmt/format.h>

#include <toolchain/syntax/text.hpp>

#include "project_options.hpp"

namespace prefabc {
namespace {

class Check final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"check",
                "Report what compile would, and write nothing",
                {"prefabc check", "prefabc check schemas prefabs --diagnostics github"}};
    project_.add_asset_root_to(usage);
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    using prefab::toolchain::counted;
    const prefab::compiler::Compilation result =
        prefab::compiler::compile(project_.input(), {project_.read_options(console), {.level = 0}});
    console.summarize(fmt::format("Checked {} from {}", counted(result.prefab_count, "prefab"),
                                  counted(result.files.size(), "file")));
    return console.report(result);
  }

 private:
  ProjectOptions project_;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() { return std::make_unique<Check>(); }

}  // namespace prefabc
