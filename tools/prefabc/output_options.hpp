#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "subcommand.hpp"

namespace prefabc {

/// An output file, and the lists of what it was made from.
struct OutputOptions {
  std::string path;
  std::string depfile;
  std::string input_list;

  void add_to(Usage& usage, const std::string& help);
  /// Writes them, each whole or not at all, and never over one of the report's files. With
  /// `keep_if_equal`, an output that already has these bytes keeps its time.
  Exit write(std::span<const std::byte> bytes, const prefab::compiler::Report& report,
             Console& console, bool keep_if_equal = false) const;
};

void add_level_option(Usage& usage, std::uint64_t& level);

}  // namespace prefabc
