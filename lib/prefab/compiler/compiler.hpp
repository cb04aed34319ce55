// The compiler as a library, for editors, asset pipelines and games that recompile while they run:
//
//   const auto result = prefab::compiler::compile({.paths = {"schemas", "prefabs"}});
//   std::cerr << prefab::compiler::format_diagnostics(result.diagnostics);
//   if (result) library.load(result.bundle).value();
//
// These functions write no file and keep no state, so any number may run at once. A result owns all
// that it holds. Bad input gives diagnostics; only `std::bad_alloc` is ever thrown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/compiler/diagnostic.hpp>
#include <prefab/compiler/input.hpp>

namespace prefab::compiler {

struct CompileOptions {
  ReadOptions read{};
  BakeOptions bake{};
  /// Stores the sources in the bundle, so that it can be a base, or be compiled again.
  bool keep_sources = false;
};

struct Compilation : Report {
  std::vector<std::byte> bundle;  ///< Empty after a failure.
  std::size_t prefab_count = 0;   ///< Not counting abstract ones.
  std::uint64_t entity_count = 0;
};

/// Bakes every prefab that is not abstract; over bases, those that are new or come out differently.
/// Equal input gives equal bytes.
[[nodiscard]] Compilation compile(Input input, const CompileOptions& options = {});

struct GenerateOptions {
  ReadOptions read{};
  std::string cpp_namespace = "game";  ///< It may be nested, as in `studio::game`.
};

struct GeneratedHeader : Report {
  std::string text;  ///< Empty after a failure.
};

/// The C++ header for the schemas. Prefabs are ignored: they need not be given, or be valid.
[[nodiscard]] GeneratedHeader generate_header(Input input, const GenerateOptions& options = {});

}  // namespace prefab::compiler
