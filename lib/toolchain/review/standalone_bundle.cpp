#include <toolchain/review/standalone_bundle.hpp>

#include <algorithm>
#include <array>
#include <set>

#include <prefab/bundle/detail/arrival.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/files.hpp>
#include <toolchain/emit/record.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {

namespace {

/// One with no name is not named in errors.
struct BundleFile {
  std::string name;
  std::span<const std::byte> bytes;

  template <class T>
  T unwrap(Result<T> result) const {
    if (result) return std::move(*result);
    const Error& error = result.error();
    throw Exception(
        name.empty() ? error : Error{error.code, "cannot load '" + name + "': " + error.message});
  }
};

BundleFile view_of(const compiler::Source& file) {
  return {file.name, std::as_bytes(std::span(file.text))};
}

/// Each over those before it, in a library that has the types of all.
StandaloneBundle open_stack(std::span<const BundleFile> files, const compiler::Limits& limits) {
  const LoadOptions options{.max_bytes = limits.bytes,
                            .max_entities = static_cast<std::uint32_t>(limits.entities),
                            .detail = {.ignore_bases = files.size() == 1}};
  prefab::detail::BundleInfo info;
  prefab::detail::SchemaSpec types;
  std::set<std::string> type_names;
  for (const BundleFile& file : files) {
    info = file.unwrap(prefab::detail::read_bundle_info(file.bytes, options));
    for (const auto& type : spec_of(info.schema).types) {
      if (type_names.insert(type.name).second) types.types.push_back(type);
    }
  }
  Result<Library> created = Library::create(Schema(std::move(types)));
  if (!created)
    created = Error{ErrorCode::damaged_bundle,
                    "the bundle's types are damaged: " + created.error().message};
  Library library = files.back().unwrap(std::move(created));
  Bundle bundle;
  for (const BundleFile& file : files) {
    bundle = file.unwrap(prefab::detail::catch_refusal([&] {
      prefab::detail::Arrival arrival =
          prefab::detail::read_arrival(library.registry(), file.bytes, nullptr, options);
      arrival.file = file.name;
      return install_together(library, &arrival, 1).front();
    }));
  }
  return {std::move(info), std::move(library), std::move(bundle), files.back().bytes.size()};
}

compiler::Source read_bundle_file(const std::filesystem::path& path,
                                  const compiler::Limits& limits) {
  constexpr std::size_t room_for_header = 4096;
  return {prefab::detail::to_utf8(path),
          prefab::detail::read_file(path, limits.bytes + room_for_header).value()};
}

/// The last of `bases` as a bundle.
compiler::Source bundle_of_base(std::span<const compiler::Input> bases,
                                const compiler::Limits& limits) {
  const std::vector<std::filesystem::path>& paths = bases.back().paths;
  if (std::error_code absent; paths.size() == 1 && !is_directory(paths.front(), absent) &&
                              !toolchain::is_source_file(paths.front()))
    return read_bundle_file(paths.front(), limits);
  const std::string name = paths.empty() ? "" : prefab::detail::to_utf8(paths.front());
  const toolchain::Baked baked = toolchain::bake_project(
      toolchain::load_project(
          bases.back(), {.read = {.limits = limits, .bases = {bases.begin(), bases.end() - 1}}}),
      {.bake = {.level = 0}, .keep_sources = true});
  if (!baked.report) {
    throw Exception({ErrorCode::invalid_source,
                     "the base '" + name + "' does not compile; 'prefabc check' says why"});
  }
  return {name, {prefab::detail::objects_at<char>(baked.bundle.data()), baked.bundle.size()}};
}

template <class Open>
Result<StandaloneBundle> try_to(const Open& open) {
  try {
    return open();
  } catch (const Exception& exception) {
    return exception.error();
  }
}

}  // namespace

Result<StandaloneBundle> StandaloneBundle::open(std::span<const std::byte> bytes,
                                                const compiler::Limits& limits) {
  return try_to([&] { return open_stack(std::array{BundleFile{{}, bytes}}, limits); });
}

Result<StandaloneBundle> StandaloneBundle::open(const compiler::Source& file,
                                                const compiler::Limits& limits) {
  return try_to([&] { return open_stack(std::array{view_of(file)}, limits); });
}

Result<StandaloneBundle> StandaloneBundle::open(const std::filesystem::path& path,
                                                const compiler::Limits& limits,
                                                std::span<const compiler::Input> bases) {
  return try_to([&] {
    std::vector<compiler::Source> sources;
    while (sources.size() < bases.size())
      sources.push_back(bundle_of_base(bases.first(sources.size() + 1), limits));
    sources.push_back(read_bundle_file(path, limits));
    std::vector<BundleFile> files;
    std::ranges::transform(sources, std::back_inserter(files), view_of);
    return open_stack(files, limits);
  });
}

std::vector<Prefab> StandaloneBundle::prefabs() const {
  std::vector<Prefab> all = library.prefabs();
  std::erase_if(all, [](Prefab each) { return each.name() == prefab::detail::save_details_name; });
  return all;
}

Result<std::vector<Prefab>> StandaloneBundle::select(std::span<const std::string> names) const {
  if (names.empty()) return prefabs();
  std::vector<Prefab> chosen;
  for (const std::string& name : names) {
    const Result<Prefab> found = library.find(name);
    if (!found) {
      toolchain::Suggestion suggestion(name);
      for (const Prefab other : prefabs()) suggestion.offer(other.name());
      return suggestion.not_found("the bundle has no prefab " + toolchain::quote(name));
    }
    if (std::find(chosen.begin(), chosen.end(), *found) == chosen.end()) chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace prefab::review
