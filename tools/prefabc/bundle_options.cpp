#include "bundle_options.hpp"

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/file_system.hpp>

#include "project_options.hpp"

namespace prefabc {

void BundleOptions::add_to(Usage& usage) {
  usage.options.push_back({"BUNDLE", &path, "", "A file from 'prefabc compile', or a save", true});
  usage.options.push_back({"PREFAB", &prefabs, "", "Which prefabs to show (default: all)"});
  add_base_option(usage, bases);
  add_size_limits(usage, limits);
}

prefab::review::StandaloneBundle BundleOptions::open() const {
  const std::filesystem::path file = prefab::detail::from_utf8(path);
  if (std::error_code absent;
      is_directory(file, absent) || prefab::toolchain::is_source_file(file)) {
    throw prefab::Exception(
        {prefab::ErrorCode::io,
         "'" + path + "' is not a bundle; bake one first, with 'prefabc compile -o FILE'"});
  }
  prefab::toolchain::ProjectFile found;
  add_bases(found, bases);
  if (!found.report)
    throw prefab::Exception({prefab::ErrorCode::io, found.report.diagnostics.front().message});
  return prefab::review::StandaloneBundle::open(file, limits, found.bases).value();
}

}  // namespace prefabc
