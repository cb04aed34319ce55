#pragma once

#include <span>
#include <string>

#include <toolchain/review/sink.hpp>
#include <toolchain/review/standalone_bundle.hpp>

namespace prefab::review {

/// Describes a bundle for a person: its version, sizes, types and assets, and the commands of the
/// named prefabs, or with none of all.
Result<> inspect(const StandaloneBundle& file, std::span<const std::string> prefabs,
                 const Sink& sink);

}  // namespace prefab::review
