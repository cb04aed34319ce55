#pragma once

#include <string>
#include <vector>

#include <toolchain/language/projects.hpp>
#include <toolchain/review/model.hpp>

namespace prefab::review {

enum class ListFormat { text, json, csv, dot };

/// A prefab is listed if it passes every filter.
struct ListOptions {
  std::vector<std::string> extends;  ///< At any depth.
  std::vector<std::string> has;      ///< Components of the root.
  std::vector<std::string> where;    ///< Formulas over the root's `Component.field`.
  bool is_unused = false;            ///< The project must then have recorded its uses.
  std::vector<std::string> show;     ///< Each is `Component.field`, or several with commas between.
  ListFormat format = ListFormat::text;
};

/// The projects must have no errors. Fails if an option names what none of them has.
Result<std::string> list_prefabs(const Projects& projects, const ListOptions& options);

}  // namespace prefab::review
