#include <toolchain/review/dump.hpp>
#include <toolchain/syntax/text.hpp>

#include "bundle_options.hpp"
#include "project_options.hpp"

namespace prefabc {
namespace {

class Dump final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"dump",
                "Spawn a bundle's prefabs, and print what the world then holds",
                {"prefabc dump game.pfb Turret",
                 "prefabc dump game.pfb Turret --set damage=7 --set 'at=[1, 2, 0]' --json"}};
    usage.options.push_back({"--json", &json_, "", "Print JSON instead of a tree"});
    usage.options.push_back(
        {"--yaml", &yaml_, "", "Print prefabs that compile back to the same values"});
    usage.options.push_back(
        {"-I,--context", &schemas_.paths, "PATH", "With --yaml, the schemas that will read it"});
    usage.options.push_back({"--set", &settings_, "NAME=VALUE", "Pass a parameter; VALUE is YAML"});
    usage.options.push_back(
        {"--seed", Count{&seed_, 0, ~std::uint64_t{0}}, "N", "The seed of each spawn's draws"});
    bundle_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    namespace review = prefab::review;
    if (json_ && yaml_) return console.misuse("--json and --yaml exclude each other");
    if (!yaml_ && !schemas_.paths.empty()) return console.misuse("-I goes only with --yaml");
    using enum review::DumpFormat;
    review::DumpOptions options{bundle_.prefabs, {}, json_ ? json : yaml_ ? yaml : tree};
    options.seed = seed_;
    prefab::toolchain::Project project;
    if (!schemas_.paths.empty()) {
      project = schemas_.load(console, {.schemas_only = true});
      if (const Exit status = console.report(project.report); status != Exit::success)
        return status;
      options.schemas = &project.schema;
    }
    for (const std::string& setting : settings_) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) {
        return console.misuse("--set takes NAME=VALUE, not " + prefab::toolchain::quote(setting));
      }
      options.arguments.push_back({setting.substr(0, equals), setting.substr(equals + 1)});
    }
    return console.report(review::dump(bundle_.open(), options, Console::print));
  }

 private:
  BundleOptions bundle_;
  std::vector<std::string> settings_;
  ProjectOptions schemas_;
  std::uint64_t seed_ = 0;
  bool json_ = false;
  bool yaml_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_dump() { return std::make_unique<Dump>(); }

}  // namespace prefabc
