#pragma once

#include <string_view>
#include <vector>

#include <toolchain/review/diff/digest.hpp>

namespace prefab::review {

/// One line that says what changed in the entity at `path`, and then any details.
std::vector<DigestLine> delta_lines(const Delta& delta, std::string_view path, bool all);

}  // namespace prefab::review
