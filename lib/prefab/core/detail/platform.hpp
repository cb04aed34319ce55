// All that differs between operating systems.
#pragma once

#include <cstdio>
#include <filesystem>

namespace prefab::detail {

/// `fopen` in binary mode that takes any Unicode path. With `create`, the file must not exist yet.
/// Returns null and sets `errno` on failure.
std::FILE* open_file(const std::filesystem::path& path, bool create);

/// Waits until what was written has reached the disk. Returns false and sets `errno` on failure.
bool sync_file(std::FILE* file);

/// Whether a person is watching `stream`, on a terminal that understands colour sequences.
bool is_terminal(std::FILE* stream);

}  // namespace prefab::detail
