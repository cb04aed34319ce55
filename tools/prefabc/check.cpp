#include <fmt/format.h>

#include <algorithm>

#include <toolchain/edit/rename.hpp>
#include <toolchain/server/watch.hpp>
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
    usage.options.push_back(
        {"--watch", &keep_watching_, "", "Keep running, and check again at each change"});
    usage.options.push_back(
        {"--fix", &fixes_, "", "First rewrite each use of an old name to the new one"});
    project_.add_asset_root_to(usage);
    project_.add_to(usage);
    return usage;
  }

  Exit run(Console& console) override {
    if (fixes_ && keep_watching_) return console.misuse("--fix and --watch exclude each other");
    if (const Exit status = fixes_ ? fix(console) : Exit::success; status != Exit::success)
      return status;
    if (!keep_watching_) return report(check(console), console);
    project_.find_sources();  // With no project there is nothing to wait for.
    for (prefab::toolchain::SourceWatch sources;; sources.wait()) {
      report(sources.settled([&] { return check(console); }), console);
      console.flush();
    }
  }

 private:
  prefab::toolchain::Baked check(Console& console) {
    prefab::toolchain::Baked all;
    project_.load_each(console, {}, [&](prefab::toolchain::Project project) {
      const prefab::toolchain::Baked one =
          bake_project(std::move(project), {.bake = {.level = 0}, .progress = console.progress()});
      prefab::toolchain::append_report(all.report, one.report);
      all.prefab_count += one.prefab_count;
    });
    // Each layer has read the project's too.
    for (auto* paths : {&all.report.files, &all.report.folders}) {
      std::sort(paths->begin(), paths->end());
      paths->erase(std::unique(paths->begin(), paths->end()), paths->end());
    }
    return all;
  }

  /// What it cannot rewrite keeps its warning.
  Exit fix(Console& console) {
    using prefab::toolchain::counted;
    const prefab::toolchain::Projects projects = project_.load_all(console, true);
    if (const auto loaded = report_of(projects); !loaded) return console.report(loaded);
    const prefab::toolchain::Rewrite rewrite = plan_fixes(projects, project_.reloader(console));
    if (!rewrite.report || rewrite.files.empty()) return console.report(rewrite.report);
    rewrite.write().value();
    Console::print(fmt::format("Rewrote {} in {}.\n", counted(rewrite.use_count, "old name"),
                               counted(rewrite.files.size(), "file")));
    return Exit::success;
  }

  static Exit report(const prefab::toolchain::Baked& result, Console& console) {
    using prefab::toolchain::counted;
    console.summarize(fmt::format("Checked {} from {}", counted(result.prefab_count, "prefab"),
                                  counted(result.report.files.size(), "file")));
    return console.report(result.report);
  }

  ProjectOptions project_;
  bool keep_watching_ = false;
  bool fixes_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() { return std::make_unique<Check>(); }

}  // namespace prefabc
