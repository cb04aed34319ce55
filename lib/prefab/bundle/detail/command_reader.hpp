#pragma once

#include <span>

#include <prefab/bundle/detail/value_reader.hpp>
#include <prefab/command/detail/recording.hpp>

namespace prefab::detail {

/// Records a stream of commands afresh, so that a file is held to the same rules as a game.
/// `recording` has its parameters, and keeps the first mistake. Calls may name only `earlier`.
void read_commands(ValueReader& values, std::span<const Buffer> earlier, std::uint32_t version,
                   Recording& recording);

}  // namespace prefab::detail
