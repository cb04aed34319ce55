#include <prefab/reload/bundle_file.hpp>

#include <algorithm>
#include <span>
#include <utility>

#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {
namespace {

/// Keeps a file that is far too large from being read. The library applies the exact limit.
std::size_t most_to_read(const LoadOptions& options) {
  return detail::within_reach(options.max_bytes) * 2 + 4096;
}

std::uint64_t retirements_of(const Library& library) {
  return pool_of(library.registry()).retirements.load(std::memory_order_acquire);
}

}  // namespace

BundleFile::BundleFile(Library& library, const std::filesystem::path& path, LoadOptions options)
    : library_(&library), watch_(path, most_to_read(options)), options_(std::move(options)) {}

Result<BundleFile> BundleFile::open(Library& library, const std::filesystem::path& path,
                                    const LoadOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<BundleFile> {
    BundleFile file(library, path, options);
    if (const Result<> loaded = file.load(file.watch_.read()); !loaded) return loaded.error();
    return file;
  });
}

Result<bool> BundleFile::poll() {
  return detail::catching_bad_alloc([&]() -> Result<bool> {
    if (std::optional<Result<std::string>> bytes = watch_.read_if_changed()) {
      refused_.reset();
      if (const Result<> loaded = load(std::move(*bytes)); !loaded) return loaded.error();
      return true;
    }
    if (!refused_ || (refused_->reason == ErrorCode::already_exists &&
                      refused_->retirements == retirements_of(*library_))) {
      return false;
    }
    const Refused earlier = *std::exchange(refused_, std::nullopt);
    const Result<> loaded = load(earlier.bytes);
    if (loaded || loaded.error().code == earlier.reason) return static_cast<bool>(loaded);
    return loaded.error();
  });
}

Result<> BundleFile::load(Result<std::string> bytes) {
  if (!bytes) return bytes.error();
  return load(std::make_shared<const std::string>(std::move(*bytes)));
}

Result<> BundleFile::load(const std::shared_ptr<const std::string>& bytes) {
  const std::uint64_t retirements = retirements_of(*library_);
  Result<Bundle> loaded = library_->load(std::as_bytes(std::span(*bytes)), bytes, options_);
  if (loaded) {
    options_.replaces = std::move(*loaded);
    return {};
  }
  const ErrorCode reason = loaded.error().code;
  if (reason == ErrorCode::already_exists || reason == ErrorCode::out_of_memory)
    refused_ = {bytes, reason, retirements};
  return Error{reason, "cannot load " + detail::quote(detail::to_utf8(watch_.path())) + ": " +
                           loaded.error().message};
}

}  // namespace prefab
