#include <algorithm>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <toolchain/emit/encode.hpp>
#include <toolchain/syntax/text.hpp>

#include "output_options.hpp"
#include "project_options.hpp"

namespace prefabc {
namespace {

class Migrate final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{
        "migrate",
        "Convert a bundle or a save to the project's schemas, and say what that changed",
        {"prefabc migrate old.pfb -o new.pfb", "prefabc migrate mod.pfb schemas -o mod.pfb"},
        {{"OLD", &old_, "", "A bundle or a save that was made for earlier schemas", true}}};
    output_.add_to(usage, "The file to write");
    add_level_option(usage, level_);
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    prefab::toolchain::Project project = project_.load(console, {.schemas_only = true});
    if (const Exit status = console.report(project.report); status != Exit::success) return status;
    prefab::Library library(prefab::toolchain::to_full_schema(project.schema));
    const prefab::LoadOptions options{
        .max_bytes = project_.limits.bytes,
        .max_entities = static_cast<std::uint32_t>(project_.limits.entities),
        .migrate = true,
        .detail = {.ignore_bases = true}};
    const std::filesystem::path path = prefab::detail::from_utf8(old_);
    const prefab::Bundle bundle = library.load(path, options).value();
    const std::string file = prefab::detail::read_file(path, options.max_bytes + 4096).value();
    const prefab::detail::BundleInfo info =
        prefab::detail::read_bundle_info(std::as_bytes(std::span(file)), options).value();
    std::vector<prefab::NamedBuffer> prefabs;
    for (const prefab::Prefab loaded : bundle.prefabs())
      prefabs.push_back({std::string(loaded.name()), loaded.buffer().value()});
    // A layer takes its types from its bases, so its sources can be compiled against new ones.
    const bool is_layer = !info.layer.needs.empty();
    const auto sources = std::as_bytes(std::span(file))
                             .last(is_layer ? prefab::detail::to_size(info.sources_size) : 0);
    // Each keeps its form: what is flat is baked flat either way.
    const std::vector<std::byte> bytes =
        bake_layer(prefabs, {static_cast<int>(level_), false}, info.layer, sources).value();
    // A build tool must run it again for a new OLD, unless that is the output itself.
    if (std::error_code absent; !equivalent(path, prefab::detail::from_utf8(output_.path), absent))
      project.report.files.push_back(path);
    if (const Exit status = output_.write(bytes, project.report, console); status != Exit::success)
      return status;
    for (const prefab::MigrationNote& note : bundle.migration_notes())
      Console::print(prefab::toolchain::printable(note.text) + '\n');
    if (bundle.migration_notes().empty()) Console::print("it fits the schemas already\n");
    if (is_layer) {
      Console::print(
          "it is a layer, so it loads only if what it builds on has not changed too; to find out, "
          "run 'prefabc dump' on it with --base\n");
    } else if (info.sources_size != 0) {
      Console::print("its kept sources were for the old schemas, and are left out\n");
    }
    return Exit::success;
  }

 private:
  std::string old_;
  ProjectOptions project_;
  OutputOptions output_;
  std::uint64_t level_ = static_cast<std::uint64_t>(prefab::BakeOptions{}.level);
};

}  // namespace

std::unique_ptr<Subcommand> make_migrate() { return std::make_unique<Migrate>(); }

}  // namespace prefabc
