// What a command-line program needs of the operating system: its arguments and its terminal.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace prefab::detail {

/// Whether a person is watching `stream`, on a terminal that understands colour sequences.
bool is_terminal(std::FILE* stream);

/// For the start of a command-line program: the console takes UTF-8, no line ends are changed on
/// the standard streams, and a file that passes a quota gives an error rather than a signal.
void prepare_program();

/// The arguments of `main` after the program's name, in UTF-8.
std::vector<std::string> program_arguments(int count, char** arguments);

}  // namespace prefab::detail
