#pragma once

#include <algorithm>
#include <deque>

#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// A project, and then each layer that its file lists, which has it as a base. One workspace loads
/// them all, so a `Location` means the same place in each that has its file.
using Projects = std::deque<Project>;

inline bool has_file(const Project& project, Location where) {
  return where && where.file <= project.sources.size() &&
         project.sources[where.file - 1] != nullptr;
}

/// The first that has the file of a place. One must.
inline const Project& holder_of(const Projects& projects, Location where) {
  return *std::ranges::find_if(projects, [&](const Project& one) { return has_file(one, where); });
}

/// The one that defines a prefab, or else the first that has it: a layer has its bases' too, and
/// may make one of their loops longer. One must have it.
const Project& home_of(const Projects& projects, std::string_view name, Location where);

/// Adds what `later` has to say after what is there. A mistake in a layer is told once, though each
/// that builds on it finds it again.
void append_report(Report& report, const Report& later);
Report report_of(const Projects& projects);

}  // namespace prefab::toolchain
