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
#include <prefab/bundle/detail/layers.hpp>
#include <prefab/bundle/detail/migrate.hpp>
#include <prefab/bundle/detail/prefab_name.hpp>
#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/streamed_data.hpp>

namespace prefab {
namespace detail {

struct BundleContents {
  std::vector<Prefab> prefabs;
  std::vector<Asset> assets;
  std::vector<MigrationNote> notes;
  std::shared_ptr<const StreamedData> streamed;
};

struct LoadedPrefab {
  Prefab prefab;
  const BundleContents* bundle;
};

using PrefabsByName = std::map<std::string_view, LoadedPrefab>;

struct LibraryState {
  std::unique_ptr<Registry> registry;
  std::mutex mutex;
  std::set<std::shared_ptr<const BundleContents>> bundles;
  LayerStack layers;
  PrefabsByName prefabs;                         ///< Without the hidden ones.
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
  const std::size_t body = within_reach(max_bytes);
  return sizeof(Header) + body + body / 128 + 1024;
}

Result<FileBytes> read_without_sources(const std::filesystem::path& path, std::size_t max_size) {
  std::error_code no_size;  // Then it may be a pipe, which can be read only once.
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  const FileBytes first = no_size ? FileBytes() : read_file_part(path, 0, sizeof(Header));
  const auto end = start_of_second_envelope({first.bytes.get(), first.size});
  if (end && *end < size && *end <= max_size) {
    const FileBytes second = read_file_part(path, *end, sizeof(Header));
    if (starts_envelope({second.bytes.get(), second.size}, size - *end))
      return read_file_part(path, 0, to_size(*end));
  }
  return read_large_file(path, max_size);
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
    return read_bundle(registry, body, options, !options.migrate);
  } catch (const Exception& refusal) {
    if (!options.migrate || refusal.error().code != ErrorCode::stale_bundle) throw;
  }
  return migrate_bundle(registry, body, options);
}

/// One bundle takes the place of another, and either may be null. Making it does all that can fail.
class Exchange {
 public:
  Exchange(LibraryState& state, std::shared_ptr<const BundleContents> leaving,
           const BundleContents* arriving, CheckedBundle& checked)
      : state_(state), leaving_(std::move(leaving)) {
    std::shared_ptr<const Layer> layer;
    if (!checked.layer.empty())
      layer = std::make_shared<Layer>(Layer{arriving, std::move(checked.layer), checked.prefabs});
    layers_ = restack(state.layers, leaving_.get(), layer);
    for (std::size_t index = 0; index < checked.prefabs.size(); ++index) {
      const auto& [name, buffer] = checked.prefabs[index];
      check_free(name, layer != nullptr);
      layer == nullptr ? choose(arriving->prefabs[index], arriving, &buffer)
                       : choose_from_layers(name);
    }
    if (layer != nullptr) {
      for (const std::string& name : layer->record.removed) {
        check_free(name, true);
        choose_from_layers(name);
      }
    }
    if (leaving_ == nullptr) return;
    for (const Prefab prefab : leaving_->prefabs) choose_from_layers(prefab.name());
    for (const auto& old : state.layers) {
      if (old->bundle != leaving_.get()) continue;
      for (const std::string& name : old->record.removed) choose_from_layers(name);
    }
  }

  /// A prefab that is there before and after is never missing in between.
  void commit() noexcept {
    bool has_retired = leaving_ != nullptr;
    for (const auto& [chosen, buffer] : buffers_) {
      auto place = state_.prefabs.lower_bound(chosen->first);
      if (place != state_.prefabs.end() && place->first == chosen->first) {
        if (place->second.bundle == chosen->second.bundle) continue;
        has_retired = true;
        place = state_.prefabs.erase(place);
      }
      slot_of(chosen->second.prefab)->replace(buffer == nullptr ? nullptr : owner_of(*buffer));
      if (buffer != nullptr) state_.prefabs.insert(place, chosen_.extract(chosen));
    }
    state_.layers.swap(layers_);
    if (leaving_ != nullptr && leaving_->streamed != nullptr)
      leaving_->streamed->is_unloaded = true;
    state_.bundles.erase(leaving_);
    if (has_retired) pool_of(*state_.registry).retirements.fetch_add(1, std::memory_order_release);
  }

 private:
  /// Between layers, `restack` has decided.
  void check_free(std::string_view name, bool is_of_layer) const {
    const Layer* holder = last_word_on(state_.layers, name);
    const auto loaded = state_.prefabs.find(name);
    const bool is_plain = loaded != state_.prefabs.end() && holder == nullptr;
    if ((is_plain && loaded->second.bundle != leaving_.get()) ||
        (!is_of_layer && last_word_on(layers_, name) != nullptr)) {
      refuse_taken_name(name);
    }
  }

  /// The first choice for a name counts.
  void choose(Prefab prefab, const BundleContents* bundle, const Buffer* buffer) {
    const auto chosen = chosen_.try_emplace(
        chosen_.end(), prefab.name(), LoadedPrefab{prefab, buffer == nullptr ? nullptr : bundle});
    if (chosen_.size() > buffers_.size()) buffers_.emplace_back(chosen, buffer);
  }

  void choose_from_layers(std::string_view name) {
    const Layer* layer = last_word_on(layers_, name);
    const Prefab prefab = state_.registry->prefab(name);
    layer == nullptr ? choose(prefab, nullptr, nullptr)
                     : choose(prefab, layer->bundle, layer->find(name));
  }

  LibraryState& state_;
  std::shared_ptr<const BundleContents> leaving_;
  LayerStack layers_;
  PrefabsByName chosen_;
  std::vector<std::pair<PrefabsByName::iterator, const Buffer*>> buffers_;  // Null if it goes.
};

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
        detail::read_without_sources(path, detail::largest_file(options.max_bytes));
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
  contents->streamed = std::move(checked.streamed);
  for (const NamedBuffer& named : checked.prefabs)
    contents->prefabs.push_back(registry().prefab(named.name));

  const std::scoped_lock lock(state_->mutex);
  if (replaced.contents_ != nullptr && !state_->bundles.contains(replaced.contents_)) {
    detail::refuse(ErrorCode::not_found, "the bundle to replace is not loaded in this library");
  }
  detail::Exchange exchange(*state_, replaced.contents_, contents.get(), checked);
  for (const NamedBuffer& named : checked.prefabs) {
    for (const std::string& name : data_of(named.buffer).old_names.of_prefab) {
      const Prefab old = registry().prefab(name);
      state_->old_names.emplace(old.name(), old);
      slot_of(registry().prefab(named.name))->add_old_name(*slot_of(old));
    }
  }
  state_->bundles.insert(contents);
  exchange.commit();
  Bundle bundle;
  bundle.contents_ = std::move(contents);
  return bundle;
}

Result<> Library::unload(const Bundle& bundle) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->bundles.contains(bundle.contents_)) {
    return Error{ErrorCode::not_found, "the bundle is not loaded in this library"};
  }
  const Result<bool> done = detail::catch_refusal([&] {
    detail::CheckedBundle nothing;
    detail::Exchange(*state_, bundle.contents_, nullptr, nothing).commit();
    return true;
  });
  return done ? Result<>() : done.error();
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
