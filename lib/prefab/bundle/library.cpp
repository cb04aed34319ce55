#include <prefab/bundle/library.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <mutex>
#include <new>
#include <set>

#include <prefab/bundle/detail/assets.hpp>
#include <prefab/bundle/detail/bundle_reader.hpp>
#include <prefab/bundle/detail/migrate.hpp>
#include <prefab/bundle/detail/prefab_name.hpp>
#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/schema/detail/pool.hpp>

namespace prefab {
namespace detail {

struct BundleContents {
  std::vector<Prefab> prefabs;
  std::vector<Asset> assets;
  std::vector<MigrationNote> notes;
};

struct LoadedPrefab {
  Prefab prefab;
  const BundleContents* bundle;
};

struct LibraryState {
  std::unique_ptr<Registry> registry;
  std::mutex mutex;
  std::set<std::shared_ptr<const BundleContents>> bundles;
  std::map<std::string_view, LoadedPrefab> prefabs;
  std::map<std::string_view, Prefab> old_names;  ///< All that any bundle has had.
};

namespace {

std::vector<Asset> sorted_and_unique(std::vector<Asset> assets) {
  std::erase_if(assets, [](Asset asset) { return !asset; });
  std::sort(assets.begin(), assets.end(),
            [](Asset left, Asset right) { return left.view() < right.view(); });
  assets.erase(std::unique(assets.begin(), assets.end()), assets.end());
  return assets;
}

/// No bundle whose body is within `max_bytes` is larger, even one that compressing has enlarged.
std::size_t largest_file(std::uint64_t max_bytes) {
  const std::uint64_t body = std::min(max_bytes, std::numeric_limits<std::uint64_t>::max() / 4);
  return sizeof(Header) + body + body / 128 + 1024;
}

std::string advice_on_missing(const LibraryState& state, std::string_view name) {
  if (state.bundles.empty()) return "the library has no bundle";
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter;
  };
  for (const auto& [known, loaded] : state.prefabs) {
    if (std::ranges::equal(known, name, {}, lower, lower))
      return "did you mean " + quote(known) + "?";
  }
  return "an abstract one is never baked";
}

CheckedBundle read_or_migrate(const Registry& registry, const Body& body,
                              const LoadOptions& options) {
  try {
    return read_bundle(registry, body, options);
  } catch (const Exception& refusal) {
    if (!options.migrate || refusal.error().code != ErrorCode::stale_bundle) throw;
  }
  return migrate_bundle(registry, body, options);
}

/// Takes a bundle out of the library, and empties the slots that no other bundle has taken over.
void retire(LibraryState& state, const std::shared_ptr<const BundleContents>& bundle) noexcept {
  for (const Prefab prefab : bundle->prefabs) {
    const auto loaded = state.prefabs.find(prefab.name());
    if (loaded->second.bundle != bundle.get()) continue;
    state.prefabs.erase(loaded);
    slot_of(prefab)->replace(nullptr);
  }
  state.bundles.erase(bundle);
  pool_of(*state.registry).retirements.fetch_add(1, std::memory_order_release);
}

}  // namespace
}  // namespace detail

std::span<const Prefab> Bundle::prefabs() const {
  return contents_ == nullptr ? std::span<const Prefab>() : contents_->prefabs;
}

std::span<const Asset> Bundle::assets() const {
  return contents_ == nullptr ? std::span<const Asset>() : contents_->assets;
}

std::span<const MigrationNote> Bundle::migration_notes() const {
  return contents_ == nullptr ? std::span<const MigrationNote>() : contents_->notes;
}

Library::Library(std::unique_ptr<Registry> registry)
    : state_(std::make_unique<detail::LibraryState>()) {
  state_->registry = std::move(registry);
  pool_of(*state_->registry).share_buffer = detail::share_buffer;
}

Result<Library> Library::create(const Schema& schema) {
  return detail::catch_refusal([&] { return Library(schema); });
}

Library::Library(const Schema& schema) : Library(detail::make_registry(schema).value()) {}
Library::Library(Library&&) noexcept = default;
Library& Library::operator=(Library&&) noexcept = default;
Library::~Library() = default;

const Registry& Library::registry() const { return *state_->registry; }

Result<Bundle> Library::load(const std::filesystem::path& path, const LoadOptions& options) {
  try {
    const Result<detail::FileBytes> file =
        detail::read_large_file(path, detail::largest_file(options.max_bytes));
    if (!file) return file.error();
    Result<Bundle> bundle = load({file->bytes.get(), file->size}, file->bytes, options);
    if (bundle) return bundle;
    return Error{bundle.error().code, "cannot load " + detail::quote(detail::to_utf8(path)) + ": " +
                                          bundle.error().message};
  } catch (const std::bad_alloc&) {
    return detail::out_of_memory();
  }
}

Result<Bundle> Library::load(std::span<const std::byte> bytes, const LoadOptions& options) {
  return load(bytes, nullptr, options);
}

Result<Bundle> Library::load(std::span<const std::byte> bytes, std::shared_ptr<const void> owner,
                             const LoadOptions& options) {
  return detail::catch_refusal([&] {
    const detail::Body body = detail::unpack(bytes, std::move(owner), options.max_bytes);
    return install(detail::read_or_migrate(registry(), body, options), options.replaces);
  });
}

Result<Bundle> Library::add(std::string_view name, const Buffer& buffer,
                            const LoadOptions& options) {
  return detail::catch_refusal([&] {
    detail::check_prefab_name(name);
    detail::within([&] { return "cannot add the prefab " + detail::quote(name); },
                   [&] {
                     if (&buffer.registry() != &registry()) {
                       detail::refuse(ErrorCode::invalid_argument, "it is of another registry");
                     }
                     require_relative(data_of(buffer)).value();
                     check_limits(data_of(buffer), options);
                   });
    return install({{{std::string(name), buffer}}, detail::find_assets(buffer)}, options.replaces);
  });
}

Bundle Library::install(detail::CheckedBundle checked, const Bundle& replaced) {
  auto contents = std::make_shared<detail::BundleContents>();
  contents->assets = detail::sorted_and_unique(std::move(checked.assets));
  contents->notes = std::move(checked.notes);
  std::map<std::string_view, detail::LoadedPrefab> arriving;
  for (const NamedBuffer& named : checked.prefabs) {
    const Prefab prefab = contents->prefabs.emplace_back(registry().prefab(named.name));
    arriving.emplace_hint(arriving.end(), prefab.name(),
                          detail::LoadedPrefab{prefab, contents.get()});
  }

  const std::scoped_lock lock(state_->mutex);
  if (replaced.contents_ != nullptr && !state_->bundles.contains(replaced.contents_)) {
    detail::refuse(ErrorCode::not_found, "the bundle to replace is not loaded in this library");
  }
  for (const Prefab prefab : contents->prefabs) {
    const auto loaded = state_->prefabs.find(prefab.name());
    if (loaded != state_->prefabs.end() && loaded->second.bundle != replaced.contents_.get()) {
      detail::refuse(ErrorCode::already_exists,
                     "another bundle has a prefab " + detail::quote(prefab.name()) +
                         " already; to reload a bundle, name the old one in LoadOptions::replaces");
    }
  }
  for (const NamedBuffer& named : checked.prefabs) {
    for (const std::string& name : data_of(named.buffer).old_names.of_prefab) {
      const Prefab old = registry().prefab(name);
      state_->old_names.emplace(old.name(), old);
      slot_of(registry().prefab(named.name))->add_old_name(*slot_of(old));
    }
  }
  state_->bundles.insert(contents);

  // Nothing from here on can fail. A prefab that both bundles have is never missing in between.
  state_->prefabs.merge(arriving);
  for (const auto& [name, taken_over] : arriving) state_->prefabs.find(name)->second = taken_over;
  for (std::size_t index = 0; index < checked.prefabs.size(); ++index) {
    slot_of(contents->prefabs[index])->replace(owner_of(checked.prefabs[index].buffer));
  }
  if (replaced.contents_ != nullptr) detail::retire(*state_, replaced.contents_);
  Bundle bundle;
  bundle.contents_ = std::move(contents);
  return bundle;
}

Result<> Library::unload(const Bundle& bundle) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->bundles.contains(bundle.contents_)) {
    return Error{ErrorCode::not_found, "the bundle is not loaded in this library"};
  }
  detail::retire(*state_, bundle.contents_);
  return {};
}

Result<Prefab> Library::find(std::string_view name) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->prefabs.find(name);
  if (found != state_->prefabs.end()) return found->second.prefab;
  if (const auto old = state_->old_names.find(name); old != state_->old_names.end()) {
    if (const Prefab present = detail::present_prefab(old->second); present != old->second)
      return present;
  }
  return Error{ErrorCode::not_found, "no prefab called " + detail::quote(name) + " is loaded; " +
                                         detail::advice_on_missing(*state_, name)};
}

std::vector<Prefab> Library::prefabs() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Prefab> all;
  all.reserve(state_->prefabs.size());
  for (const auto& [name, loaded] : state_->prefabs) all.push_back(loaded.prefab);
  return all;
}

}  // namespace prefab
