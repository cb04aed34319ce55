// Tells a build tool what an output was made from.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <prefab/compiler/diagnostic.hpp>
#include <prefab/compiler/input.hpp>

namespace prefab::toolchain {

struct Depfile {
  std::string text;
  /// One for each kind of name that Make or Ninja cannot fully read there. None of them makes a
  /// build miss an edit.
  std::vector<compiler::Diagnostic> warnings;
};

/// Says, as Make and Ninja both read it, that `target` depends on all that the report does.
Depfile format_depfile(const std::filesystem::path& target, const compiler::Report& report);

/// The same inputs with no escapes: one absolute path to a line.
std::string format_input_list(const compiler::Report& report);

}  // namespace prefab::toolchain
