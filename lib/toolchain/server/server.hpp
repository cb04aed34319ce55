#pragma once

#include <cstdio>
#include <string_view>

namespace prefab::server {

/// Speaks the Language Server Protocol until the client sends `exit`, or closes the input. Returns
/// whether it had asked for a shutdown by then.
bool serve(std::FILE* in, std::FILE* out, std::string_view version);

}  // namespace prefab::server
