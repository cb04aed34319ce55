#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "subcommand.hpp"

namespace prefabc {

/// Fills in the options of the subcommand that `arguments` name, and returns its index. If there is
/// nothing to run, after `--help` or a mistake, it returns the exit status instead.
std::variant<std::size_t, Exit> parse_command_line(std::vector<std::string> arguments,
                                                   std::span<const Usage> usages, Console& console);

}  // namespace prefabc
