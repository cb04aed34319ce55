// All that differs between operating systems.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace prefab::detail {

/// `fopen` in binary mode that takes any Unicode path. With `create`, the file must not exist yet.
/// Returns null and sets `errno` on failure.
std::FILE* open_file(const std::filesystem::path& path, bool create);

/// Waits until what was written has reached the disk. Returns false and sets `errno` on failure.
bool sync_file(std::FILE* file);

/// Whether a person is watching `stream`, on a terminal that understands colour sequences.
bool is_terminal(std::FILE* stream);

/// For the start of a command-line program: the console takes UTF-8, and a file that passes a quota
/// gives an error, as on a full disk, rather than a signal.
void prepare_program();
/// Stops the system from changing line ends on standard input and output.
void make_streams_binary();

/// The arguments of `main` after the program's name, in UTF-8.
std::vector<std::string> program_arguments(int count, char** arguments);

}  // namespace prefab::detail
