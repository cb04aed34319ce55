#include "bundle_options.hpp"

#include <prefab/core/detail/files.hpp>

#include "project_options.hpp"

namespace prefabc {

void BundleOptions::add_to(Usage& usage) {
  usage.options.push_back({"BUNDLE", &path, "", "A file from 'prefabc compile'", true});
  usage.options.push_back({"PREFAB", &prefabs, "", "Which prefabs to show (default: all)"});
  add_size_limits(usage, limits);
}

prefab::review::detail::StandaloneBundle BundleOptions::open() const {
  return prefab::review::detail::StandaloneBundle::open(prefab::detail::from_utf8(path), limits)
      .value();
}

}  // namespace prefabc
