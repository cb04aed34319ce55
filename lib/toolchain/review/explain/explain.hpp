#pragma once

#include <string>

#include <prefab/core/result.hpp>
#include <toolchain/review/model.hpp>

namespace prefab::review {

/// Each filter that is not empty narrows the answer.
struct ExplainOptions {
  std::string prefab;
  std::string entity;     ///< A path from the root, with or without its first slash.
  std::string component;  ///< Or an event.
  /// Such as `shape.circle.radius` or `position.x`, and it may start with the component.
  std::string field;
  bool is_json = false;
};

/// Each resolved value of a prefab, with the line that set it and those that it overrode. The
/// project must have no errors. Fails if there is no such prefab, or a filter matches nothing.
Result<std::string> explain(const Project& project, const ExplainOptions& options);

}  // namespace prefab::review
