#include <toolchain/review/standalone_bundle.hpp>

#include <algorithm>

#include <prefab/core/detail/files.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {

Result<StandaloneBundle> StandaloneBundle::open(std::span<const std::byte> bytes,
                                                const compiler::Limits& limits) {
  const LoadOptions options{.max_bytes = limits.bytes,
                            .max_entities = static_cast<std::uint32_t>(limits.entities)};
  Result<prefab::detail::BundleInfo> info = prefab::detail::read_bundle_info(bytes, options);
  if (!info) return info.error();
  Result<Library> library = Library::create(info->schema);
  if (!library)
    return Error{ErrorCode::damaged_bundle,
                 "the bundle's types are damaged: " + library.error().message};
  Result<Bundle> bundle = library->load(bytes, options);
  if (!bundle) return bundle.error();
  return StandaloneBundle{std::move(*info), std::move(*library), std::move(*bundle), bytes.size()};
}

Result<StandaloneBundle> StandaloneBundle::open(const compiler::Source& file,
                                                const compiler::Limits& limits) {
  Result<StandaloneBundle> opened = open(std::as_bytes(std::span(file.text)), limits);
  if (opened) return opened;
  return Error{opened.error().code, "cannot load '" + file.name + "': " + opened.error().message};
}

Result<StandaloneBundle> StandaloneBundle::open(const std::filesystem::path& path,
                                                const compiler::Limits& limits) {
  constexpr std::size_t room_for_header = 4096;
  Result<std::string> bytes = prefab::detail::read_file(path, limits.bytes + room_for_header);
  if (!bytes) return bytes.error();
  return open(compiler::Source{prefab::detail::to_utf8(path), std::move(*bytes)}, limits);
}

Result<std::vector<Prefab>> StandaloneBundle::select(std::span<const std::string> names) const {
  if (names.empty()) return library.prefabs();
  std::vector<Prefab> chosen;
  for (const std::string& name : names) {
    const Result<Prefab> found = library.find(name);
    if (!found) {
      toolchain::Suggestion suggestion(name);
      for (const Prefab other : bundle.prefabs()) suggestion.offer(other.name());
      return suggestion.not_found("the bundle has no prefab " + toolchain::quote(name));
    }
    if (std::find(chosen.begin(), chosen.end(), *found) == chosen.end()) chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace prefab::review
