// Rewrites names, and no other byte. Each plan has been proved: with its files the project
// compiles, each name stands for the same thing as before, and every value is the same.
#pragma once

#include <string_view>

#include <toolchain/edit/rewrite.hpp>
#include <toolchain/review/uses.hpp>

namespace prefab::toolchain {

// For both, the projects have no errors and have recorded their uses.

/// With `keeps_old_name`, the definition gets a `was` or its type a `renamed`.
Rewrite plan_rename(const Projects& projects, const review::Named& named, std::string_view new_name,
                    bool keeps_old_name, const Reload& reload);

/// Gives each use of an old name the present one, where that can be done.
Rewrite plan_fixes(const Projects& projects, const Reload& reload);

}  // namespace prefab::toolchain
