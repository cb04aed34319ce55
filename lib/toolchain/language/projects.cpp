#include <toolchain/language/projects.hpp>

#include <set>
#include <tuple>

namespace prefab::toolchain {

const Project& home_of(const Projects& projects, std::string_view name, Location where) {
  const auto has_it = [&](const Project& project) {
    const ResolvedPrefab* own = project.find_prefab(name);
    return own != nullptr && own->where == where;
  };
  const auto home = std::ranges::find_if(projects, [&](const Project& project) {
    return !project.is_in_base(where) && has_it(project);
  });
  return home != projects.end() ? *home : *std::ranges::find_if(projects, has_it);
}

void append_report(Report& report, const Report& later) {
  const auto append = [](auto& items, const auto& more) {
    items.insert(items.end(), more.begin(), more.end());
  };
  const auto key_of = [](const Diagnostic& one) {
    return std::tuple(one.span.file, one.span.line, one.span.column, one.message);
  };
  std::set<decltype(key_of(Diagnostic()))> told;
  for (const Diagnostic& one : report.diagnostics) told.insert(key_of(one));
  for (const Diagnostic& one : later.diagnostics) {
    if (!told.contains(key_of(one))) report.diagnostics.push_back(one);
  }
  append(report.files, later.files);
  append(report.folders, later.folders);
  append(report.assets, later.assets);
  report.status = std::max(report.status, later.status);
}

Report report_of(const Projects& projects) {
  Report report;
  for (const Project& project : projects) append_report(report, project.report);
  return report;
}

}  // namespace prefab::toolchain
