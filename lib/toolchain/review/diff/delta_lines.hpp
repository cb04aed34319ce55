#pragma once

#include <string_view>
#include <vector>

#include <toolchain/review/diff/digest.hpp>

namespace prefab::review {

/// One line that says what changed in the entity at `path`, and then any details.
std::vector<DigestLine> delta_lines(const Delta& delta, std::string_view path, bool all);
/// What is in a new prefab or child, or how it differs from the child that it resembles.
std::vector<DigestLine> addition_lines(const Addition& addition, bool all);
DigestLine type_line(const TypeChange& change, bool all);

}  // namespace prefab::review
