#include <prefab/reload/bundle_file.hpp>

#include <utility>

namespace prefab {

BundleFile::BundleFile(Library& library, const std::filesystem::path& path, LoadOptions options)
    : library_(&library), watch_(path), options_(std::move(options)) {}

Result<BundleFile> BundleFile::open(Library& library, const std::filesystem::path& path,
                                    const LoadOptions& options) {
  BundleFile file(library, path, options);
  if (const Result<> loaded = file.load(); !loaded) return loaded.error();
  return file;
}

Result<bool> BundleFile::poll() {
  if (!watch_.changed()) return false;
  if (const Result<> loaded = load(); !loaded) return loaded.error();
  return true;
}

Result<> BundleFile::load() {
  Result<Bundle> loaded = library_->load(watch_.path(), options_);
  if (!loaded) return loaded.error();
  options_.replaces = std::move(*loaded);
  return {};
}

}  // namespace prefab
