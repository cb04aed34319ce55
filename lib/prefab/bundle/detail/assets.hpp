#pragma once

#include <vector>

#include <prefab/command/buffer.hpp>

namespace prefab::detail {

/// The value of each `asset` field in a buffer and its sub-buffers, in any order.
std::vector<Asset> find_assets(const Buffer& buffer);

}  // namespace prefab::detail
