#include <prefab/review/detail/bundle_file.hpp>

#include <algorithm>

#include <prefab/compiler/detail/suggest.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/core/detail/files.hpp>

namespace prefab::review::detail {

Result<BundleFile> BundleFile::open(std::span<const std::byte> bytes, const LoadOptions& options) {
  Result<prefab::detail::BundleInfo> info = prefab::detail::read_bundle_info(bytes, options);
  if (!info) return info.error();
  Result<Library> library = Library::create(info->schema);
  if (!library)
    return Error{ErrorCode::damaged_bundle,
                 "the bundle's types are damaged: " + library.error().message};
  Result<Bundle> bundle = library->load(bytes, options);
  if (!bundle) return bundle.error();
  return BundleFile{std::move(*info), std::move(*library), std::move(*bundle), bytes.size()};
}

Result<BundleFile> BundleFile::open(const std::filesystem::path& path, const LoadOptions& options) {
  constexpr std::size_t room_for_header = 4096;
  const Result<std::string> bytes =
      prefab::detail::read_file(path, options.max_bytes + room_for_header);
  if (!bytes) return bytes.error();
  Result<BundleFile> file = open(std::as_bytes(std::span(*bytes)), options);
  if (file) return file;
  return Error{file.error().code,
               "cannot load '" + prefab::detail::to_utf8(path) + "': " + file.error().message};
}

Result<std::vector<Prefab>> BundleFile::select(std::span<const std::string> names) const {
  if (names.empty()) return library.prefabs();
  std::vector<Prefab> chosen;
  for (const std::string& name : names) {
    const Result<Prefab> found = library.find(name);
    if (!found) {
      compiler::detail::Suggestion suggestion(name);
      for (const Prefab other : bundle.prefabs()) suggestion.offer(other.name());
      const std::string help = suggestion.help();
      return Error{ErrorCode::not_found, "the bundle has no prefab " +
                                             compiler::detail::quote(name) +
                                             (help.empty() ? "" : "; " + help)};
    }
    if (std::find(chosen.begin(), chosen.end(), *found) == chosen.end()) chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace prefab::review::detail
