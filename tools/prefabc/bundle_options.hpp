#pragma once

#include <string>
#include <vector>

#include <toolchain/review/standalone_bundle.hpp>

#include "subcommand.hpp"

namespace prefabc {

/// A bundle, some of its prefabs, and the limits on loading it.
struct BundleOptions {
  std::string path;
  std::vector<std::string> prefabs;
  std::vector<std::string> bases;
  prefab::compiler::Limits limits;

  void add_to(Usage& usage);
  /// Throws `prefab::Exception`.
  prefab::review::StandaloneBundle open() const;
};

}  // namespace prefabc
