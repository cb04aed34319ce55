#pragma once

#include <span>
#include <string>

#include <prefab/review/detail/sink.hpp>
#include <prefab/review/detail/standalone_bundle.hpp>

namespace prefab::review::detail {

/// Describes a bundle for a person: its version, sizes, types and assets, and the commands of the
/// named prefabs, or with none of all.
Result<> inspect(const StandaloneBundle& file, std::span<const std::string> prefabs,
                 const Sink& sink);

}  // namespace prefab::review::detail
