#include <fmt/format.h>

#include <optional>

#include <prefab/core/detail/files.hpp>
#include <toolchain/server/watch.hpp>
#include <toolchain/syntax/text.hpp>

#include "output_options.hpp"
#include "project_options.hpp"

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
    add_level_option(usage, level_);
    usage.options.push_back(
        {"--no-flatten", &keep_calls_, "", "Store each nested prefab once, and call it"});
    usage.options.push_back(
        {"--root", &roots_, "PREFAB", "Bake only this, and the prefabs that its fields name"});
    usage.options.push_back({"--keep-sources", &keep_sources_, "",
                             "Store the sources too, so that it can be a --base"});
    usage.options.push_back(
        {"--watch", &keep_watching_, "", "Keep running, and bake again at each change"});
    project_.add_asset_root_to(usage);
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    if (keep_watching_) return watch(console);
    const Baked result = compile(console);
    const Exit status = console.report(result.report);
    return status == Exit::success ? write(result, console) : status;
  }

 private:
  using Baked = prefab::toolchain::Baked;

  Baked compile(Console& console) {
    return bake_project(
        project_.load(console),
        {{static_cast<int>(level_), !keep_calls_}, roots_, console.progress(), keep_sources_});
  }

  /// Returns only if the output may not be written, which no edit can mend.
  Exit watch(Console& console) {
    project_.find_sources();  // With no project there is nothing to wait for.
    std::optional<Baked> last_good;
    std::string failure;  // Of the last write. It is reported once, however often that is tried.
    const auto is_output_stale = [&] {
      std::error_code absent;
      return last_good &&
             (!failure.empty() || !exists(prefab::detail::from_utf8(output_.path), absent));
    };
    prefab::toolchain::SourceWatch sources;
    for (bool has_changed = true;; has_changed = sources.wait(is_output_stale)) {
      bool must_write = !has_changed;
      if (has_changed) {
        Baked result = sources.settled([&] { return compile(console); });
        must_write = console.report(result.report) == Exit::success;
        if (must_write) last_good = std::move(result);
      }
      try {
        if (must_write && write(*last_good, console) == Exit::trouble) return Exit::trouble;
        if (must_write) failure.clear();
      } catch (const prefab::Exception& exception) {
        if (std::exchange(failure, exception.error().message) == exception.error().message &&
            !has_changed)
          continue;
        console.fail(exception.error());
      }
      console.flush();
    }
  }

  Exit write(const Baked& result, Console& console) const {
    using prefab::toolchain::counted;
    console.summarize(fmt::format("Compiled {} ({}) into {} ({})",
                                  counted(result.prefab_count, "prefab"),
                                  counted(result.entity_count, "entity", "entities"), output_.path,
                                  counted(result.bundle.size(), "byte")));
    return output_.write(result.bundle, result.report, console);
  }

  std::vector<std::string> roots_;
  ProjectOptions project_;
  OutputOptions output_;
  std::uint64_t level_ = static_cast<std::uint64_t>(prefab::BakeOptions{}.level);
  bool keep_calls_ = false;
  bool keep_sources_ = false;
  bool keep_watching_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_compile() { return std::make_unique<Compile>(); }

}  // namespace prefabc
