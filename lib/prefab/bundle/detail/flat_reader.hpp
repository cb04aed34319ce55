#pragma once

#include <prefab/bundle/detail/value_reader.hpp>
#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// Fills in `data.flat`, and checks all that flat.hpp promises of it. `data` has its parameters.
/// The result points into the stream's bytes, and takes over the memory of `spare`.
void read_flat(ValueReader& values, BufferData& data, Flat spare);

}  // namespace prefab::detail
