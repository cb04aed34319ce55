#pragma once

#include <prefab/bundle/detail/value_reader.hpp>
#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// Fills in `data.flat`, and checks all that flat.hpp promises of it. `data` has its parameters.
/// The result points into the stream's bytes.
void read_flat(ValueReader& values, BufferData& data);

}  // namespace prefab::detail
