#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "subcommand.hpp"

namespace prefabc {

/// An output file, and its depfile.
struct OutputOptions {
  std::string path;
  std::string depfile;

  void add_to(Usage& usage, const std::string& help);
  /// Writes both, each whole or not at all, and never over one of the report's files. With
  /// `keep_if_equal`, an output that already has these bytes keeps its time.
  Exit write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
             Console& console, bool keep_if_equal = false) const;
};

}  // namespace prefabc
