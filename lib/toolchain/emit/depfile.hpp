#pragma once

#include <filesystem>
#include <string>

#include <prefab/core/result.hpp>
#include <toolchain/syntax/source.hpp>

namespace prefab::toolchain {

/// Says, as Make and Ninja read it, that `target` depends on all that the report does. Fails
/// on a path that this syntax cannot hold.
Result<std::string> format_depfile(const std::filesystem::path& target, const Report& report);

}  // namespace prefab::toolchain
