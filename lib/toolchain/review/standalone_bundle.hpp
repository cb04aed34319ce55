#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/compiler/input.hpp>

namespace prefab::review {

/// A bundle loaded with no game at hand, into a library made from its own table of types.
struct StandaloneBundle {
  prefab::detail::BundleInfo info;
  Library library;
  Bundle bundle;
  std::size_t size = 0;  ///< As stored.

  static Result<StandaloneBundle> open(std::span<const std::byte> bytes,
                                       const compiler::Limits& limits = {});
  /// The errors of these two name the file.
  static Result<StandaloneBundle> open(const compiler::Source& file,
                                       const compiler::Limits& limits = {});
  /// The bases are loaded first; one that is sources is compiled for that. With none, a layer gives
  /// just the prefabs that it holds.
  static Result<StandaloneBundle> open(const std::filesystem::path& path,
                                       const compiler::Limits& limits = {},
                                       std::span<const compiler::Input> bases = {});

  /// Sorted by name. Of a save, only its world.
  std::vector<Prefab> prefabs() const;
  bool is_save() const {
    return static_cast<bool>(library.find(prefab::detail::save_details_name));
  }
  /// The prefabs with these names, each once, or with none all of them.
  Result<std::vector<Prefab>> select(std::span<const std::string> names) const;
};

}  // namespace prefab::review
