#include <toolchain/emit/cpp_names.hpp>
#include <toolchain/syntax/text.hpp>

#include "output_options.hpp"
#include "project_options.hpp"

namespace prefabc {
namespace {

class Generate final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"generate",
                "Write the C++ header for the schemas",
                {"prefabc generate schemas -o game_components.hpp",
                 "prefabc generate -o components.hpp --namespace studio::game"}};
    output_.add_to(usage, "The header to write");
    usage.options.push_back(
        {"--namespace", &namespace_, "NAME", "The types' namespace (default: game)"});
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    if (!prefab::toolchain::is_namespace_name(namespace_)) {
      return console.misuse(
          prefab::toolchain::quote(namespace_) + " cannot be the types' namespace",
          "use C++ identifiers, as in 'game' or 'studio::game'");
    }
    const prefab::toolchain::ProjectFile found = project_.find_sources(false);
    if (!found.report) return console.report(found.report);
    prefab::compiler::GeneratedHeader result = prefab::compiler::generate_header(
        {found.sources}, {project_.read_options(console, found), namespace_});
    prefab::toolchain::add_report(result, found.report);
    if (const Exit status = console.report(result); status != Exit::success) return status;
    console.summarize("Generated " + output_.path);
    return output_.write(std::as_bytes(std::span(result.text)), result, console, true);
  }

 private:
  ProjectOptions project_;
  OutputOptions output_;
  std::string namespace_ = prefab::compiler::GenerateOptions{}.cpp_namespace;
};

}  // namespace

std::unique_ptr<Subcommand> make_generate() { return std::make_unique<Generate>(); }

}  // namespace prefabc
