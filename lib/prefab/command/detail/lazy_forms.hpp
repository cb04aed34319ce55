#pragma once

#include <mutex>
#include <optional>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/name_index.hpp>

namespace prefab::detail {

/// What is worked out from a sealed buffer the first time that it is needed, on whichever thread.
struct LazyForms {
  std::mutex mutex;
  std::optional<Result<Buffer>> flattened;  ///< Only in a buffer that is not flat.
  std::optional<NameIndex> names;           ///< Only in one that is.
};

}  // namespace prefab::detail
