// Users' names and text, made fit for C++ source.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prefab::toolchain {

/// Distinct C++ names for the names of one scope. A keyword, a well-known macro and a name that is
/// `taken` get a trailing underscore; the rest stay as they are.
std::vector<std::string> cpp_names(std::span<const std::string_view> names,
                                   std::initializer_list<std::string_view> taken = {});

/// Whether some header could have defined `name` as a macro, going by its capitals.
bool looks_like_macro(std::string_view name);

bool is_namespace_name(std::string_view text);
/// A string literal, in ASCII.
std::string cpp_string(std::string_view text);
/// `///` lines that no text can break out of.
std::string cpp_comment(std::string_view text, std::string_view indent);

}  // namespace prefab::toolchain
