#pragma once

#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// Runs the commands on a draft, and gathers what is left into columns.
Result<Buffer> flatten(const BufferData& source);

}  // namespace prefab::detail
