#include <fmt/format.h>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/text.hpp>

#include "output_options.hpp"
#include "project_options.hpp"
#include "watch.hpp"

namespace prefabc {
namespace {

class Compile final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{
        "compile",
        "Bake schemas and prefabs into one bundle",
        {"prefabc compile -o game.pfb",
         "prefabc compile schemas levels/docks.yaml -o docks.pfb --level 19 --asset-root assets"}};
    output_.add_to(usage, "The bundle to write");
    usage.options.push_back(
        {"--level", Count{&level_, 0, 22}, "N", "zstd's level (default: 3); 0 does not compress"});
    usage.options.push_back(
        {"--no-flatten", &keep_calls_, "", "Store each nested prefab once, and call it"});
    usage.options.push_back(
        {"--watch", &keep_watching_, "", "Keep running, and bake again at each change"});
    project_.add_asset_root_to(usage);
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    const prefab::compiler::Input input = project_.input();
    return keep_watching_ ? watch(input, console) : deliver(compile(input, console), console);
  }

 private:
  using Compilation = prefab::compiler::Compilation;

  Compilation compile(const prefab::compiler::Input& input, Console& console) const {
    return prefab::compiler::compile(
        input, {project_.read_options(console), {static_cast<int>(level_), !keep_calls_}});
  }

  /// Returns only if the output may not be written, which no edit can mend.
  Exit watch(const prefab::compiler::Input& input, Console& console) const {
    std::vector<std::filesystem::path> roots = input.paths;
    if (!project_.asset_root.empty())
      roots.push_back(prefab::detail::from_utf8(project_.asset_root));
    for (SourceWatch sources(std::move(roots));; sources.wait()) {
      Compilation result = compile(input, console);
      while (!sources.follow(result)) result = compile(input, console);
      try {
        if (deliver(result, console) == Exit::trouble && result) return Exit::trouble;
      } catch (const prefab::Exception& exception) {
        console.fail(exception.error());
      }
      console.flush();
    }
  }

  Exit deliver(const Compilation& result, Console& console) const {
    using prefab::toolchain::counted;
    if (const Exit status = console.report(result); status != Exit::success) return status;
    console.summarize(fmt::format("Compiled {} ({}) into {} ({})",
                                  counted(result.prefab_count, "prefab"),
                                  counted(result.entity_count, "entity", "entities"), output_.path,
                                  counted(result.bundle.size(), "byte")));
    return output_.write(result.bundle, result, console);
  }

  ProjectOptions project_;
  OutputOptions output_;
  std::uint64_t level_ = static_cast<std::uint64_t>(prefab::BakeOptions{}.level);
  bool keep_calls_ = false;
  bool keep_watching_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_compile() { return std::make_unique<Compile>(); }

}  // namespace prefabc
