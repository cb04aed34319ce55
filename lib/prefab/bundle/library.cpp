#include <prefab/bundle/library.hpp>

#include <algorithm>
#include <atomic>
#include <limits>

#include <mutex>
#include <new>
#include <set>

#include <prefab/bundle/detail/arrival.hpp>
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

struct LibraryState {
  /// The bundle that the prefab is loaded from now, or null.
  const BundleContents* holder_of(Prefab prefab) const {
    const std::uint32_t id = slot_of(prefab)->id;
    return id < holders.size() ? holders[id] : nullptr;
  }

  /// Without the hidden ones, and in no order.
  std::vector<Prefab> loaded_prefabs() const {
    std::vector<Prefab> all;
    for (const std::shared_ptr<const BundleContents>& bundle : bundles) {
      for (const Prefab prefab : bundle->prefabs) {
        if (holder_of(prefab) == bundle.get()) all.push_back(prefab);
      }
    }
    return all;
  }

  std::unique_ptr<Registry> registry;
  std::mutex mutex;
  std::set<std::shared_ptr<const BundleContents>> bundles;
  LayerStack layers;
  std::vector<const BundleContents*> holders;  ///< By the id of a prefab's slot.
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
  std::vector<Prefab> alike = state.loaded_prefabs();
  std::erase_if(alike, [&](Prefab known) {
    return !std::ranges::equal(known.name(), name, {}, lower, lower);
  });
  if (!alike.empty())
    return "did you mean " + quote(std::ranges::min(alike, {}, &Prefab::name).name()) + "?";
  return "an abstract one is never baked";
}

/// One bundle takes the place of another, and either may be null.
struct Replacement {
  std::shared_ptr<const BundleContents> leaving;
  std::shared_ptr<const BundleContents> arriving;
  CheckedBundle* checked;  ///< What arrives.
  std::string_view file{};
};

/// Makes some replacements in one step. Making it does all that can fail.
class Exchange {
 public:
  Exchange(LibraryState& state, std::span<const Replacement> replacements)
      : state_(state), replacements_(replacements) {
    std::vector<LayerReplacement> layers;
    layers.reserve(replacements.size());
    for (const auto& [leaving, arriving, checked, file] : replacements) {
      layers.push_back({leaving.get(), nullptr});
      if (checked->layer.empty()) continue;
      layers.back().arriving = std::make_shared<Layer>(
          Layer{arriving.get(), std::move(checked->layer), checked->prefabs, std::string(file)});
    }
    layers_ = restack(state.layers, layers, [this, &layers] { return plain_prefabs(layers); });
    for (std::size_t index = 0; index < replacements.size(); ++index) {
      take_in(replacements[index], layers[index].arriving.get());
      if (replacements[index].leaving != nullptr) let_go(*replacements[index].leaving);
    }
  }

  /// A prefab that is there before and after is never missing in between.
  void commit() noexcept {
    bool has_retired = false;
    for (const auto& [prefab, bundle, buffer] : choices_) {
      const BundleContents* const before =
          std::exchange(state_.holders[slot_of(prefab)->id], bundle);
      if (before == bundle) continue;
      has_retired = has_retired || before != nullptr;
      slot_of(prefab)->replace(buffer == nullptr ? StoredBuffer() : *buffer);
    }
    state_.layers.swap(layers_);
    for (const Replacement& each : replacements_) {
      if (each.leaving == nullptr) continue;
      has_retired = true;
      if (each.leaving->streamed != nullptr) each.leaving->streamed->is_unloaded = true;
      state_.bundles.erase(each.leaving);
    }
    if (has_retired) pool_of(*state_.registry).retirements.fetch_add(1, std::memory_order_release);
  }

 private:
  /// Where a prefab is loaded from afterwards. With null it goes.
  struct Choice {
    Prefab prefab;
    const BundleContents* bundle;
    const StoredBuffer* buffer;
  };

  void take_in(const Replacement& replacement, const Layer* layer) {
    const auto earlier = replacements_.first(&replacement - replacements_.data());
    choices_.reserve(choices_.size() + replacement.checked->prefabs.size());
    for (const auto& [prefab, buffer] : replacement.checked->prefabs) {
      check_free(prefab, layer != nullptr);
      if (layer != nullptr) {
        choose_from_layers(prefab);
      } else {
        if (is_brought_by(earlier, prefab)) refuse_taken_name(prefab.name());
        choose({prefab, replacement.arriving.get(), &buffer});
      }
    }
    if (layer == nullptr) return;
    for (const std::string& name : layer->record.removed) {
      check_free(state_.registry->prefab(name), true);
      choose_from_layers(state_.registry->prefab(name));
    }
  }

  void let_go(const BundleContents& leaving) {
    const auto choose_again = [&](Prefab prefab) {
      if (!is_brought_by(replacements_, prefab)) choose_from_layers(prefab);
    };
    for (const Prefab prefab : leaving.prefabs) choose_again(prefab);
    for (const auto& old : state_.layers) {
      if (old->bundle != &leaving) continue;
      for (const std::string& name : old->record.removed)
        choose_again(state_.registry->prefab(name));
    }
  }

  static bool is_brought_by(std::span<const Replacement> replacements, Prefab prefab) {
    return std::any_of(replacements.begin(), replacements.end(), [&](const Replacement& each) {
      return find_stored(each.checked->prefabs, prefab.name()) != nullptr;
    });
  }

  bool is_leaving(const BundleContents* bundle) const {
    return std::any_of(replacements_.begin(), replacements_.end(),
                       [&](const Replacement& each) { return each.leaving.get() == bundle; });
  }

  /// Those that are loaded afterwards from bundles that have no record.
  std::vector<Prefab> plain_prefabs(std::span<const LayerReplacement> layers) const {
    std::vector<Prefab> plain = state_.loaded_prefabs();
    std::erase_if(plain, [&](Prefab prefab) {
      return is_leaving(state_.holder_of(prefab)) ||
             last_word_on(state_.layers, prefab.name()) != nullptr;
    });
    for (std::size_t index = 0; index < layers.size(); ++index) {
      const BundleContents* const arriving = replacements_[index].arriving.get();
      if (arriving != nullptr && layers[index].arriving == nullptr)
        plain.insert(plain.end(), arriving->prefabs.begin(), arriving->prefabs.end());
    }
    return plain;
  }

  /// Between layers, `restack` has decided.
  void check_free(Prefab prefab, bool is_of_layer) const {
    const std::string_view name = prefab.name();
    const BundleContents* const holder = state_.holder_of(prefab);
    const bool is_plain = holder != nullptr && last_word_on(state_.layers, name) == nullptr;
    if ((is_plain && !is_leaving(holder)) ||
        (!is_of_layer && last_word_on(layers_, name) != nullptr)) {
      refuse_taken_name(name);
    }
  }

  void choose(const Choice& choice) {
    const std::uint32_t id = slot_of(choice.prefab)->id;
    if (id >= state_.holders.size()) state_.holders.resize(id + 1);
    choices_.push_back(choice);
  }

  void choose_from_layers(Prefab prefab) {
    const Layer* const layer = last_word_on(layers_, prefab.name());
    const StoredBuffer* const buffer = layer == nullptr ? nullptr : layer->find(prefab.name());
    choose({prefab, buffer == nullptr ? nullptr : layer->bundle, buffer});
  }

  LibraryState& state_;
  std::span<const Replacement> replacements_;
  LayerStack layers_;
  std::vector<Choice> choices_;
};

std::shared_ptr<const BundleContents> take_contents(CheckedBundle& checked) {
  auto contents = std::make_shared<BundleContents>();
  contents->assets = sorted_and_unique(std::move(checked.assets));
  contents->notes = std::move(checked.notes);
  contents->streamed = std::move(checked.streamed);
  contents->prefabs.reserve(checked.prefabs.size());
  for (const StoredPrefab& each : checked.prefabs) contents->prefabs.push_back(each.prefab);
  return contents;
}

void add_old_names(const Registry& registry, const CheckedBundle& checked) {
  for (const auto& [prefab, buffer] : checked.prefabs) {
    const BufferData* const data = data_if_built(buffer);
    if (data == nullptr) continue;
    for (const std::string& name : data->old_names.of_prefab)
      slot_of(prefab)->add_old_name(*slot_of(registry.prefab(name)));
  }
}

}  // namespace

Arrival read_arrival(const Registry& registry, std::span<const std::byte> bytes,
                     std::shared_ptr<const void> owner, const LoadOptions& options) {
  const Body body = unpack(bytes, std::move(owner), options.max_bytes);
  try {
    return {read_bundle(registry, body, options, !options.migrate), options.replaces};
  } catch (const Exception& refusal) {
    if (!options.migrate || refusal.error().code != ErrorCode::stale_bundle) throw;
  }
  return {migrate_bundle(registry, body, options), options.replaces};
}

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
    Result<Bundle> bundle = detail::catch_refusal([&] {
      detail::Arrival arrival =
          detail::read_arrival(registry(), {file->bytes.get(), file->size}, file->bytes, options);
      arrival.file = detail::to_utf8(path);
      return install(&arrival, 1).front();
    });
    if (bundle) return bundle;
    return detail::cannot_load(detail::quote(detail::to_utf8(path)), bundle.error());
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
    detail::Arrival arrival = detail::read_arrival(registry(), bytes, std::move(owner), options);
    return install(&arrival, 1).front();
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
    detail::Arrival arrival{
        {{{registry().prefab(name), detail::stored(buffer)}}, detail::find_assets(buffer)},
        options.replaces};
    return install(&arrival, 1).front();
  });
}

std::vector<Bundle> Library::install(detail::Arrival* arrivals, std::size_t count) {
  std::vector<Bundle> bundles(count);
  std::vector<detail::Replacement> replacements(count);
  std::set<std::shared_ptr<const detail::BundleContents>> arriving;
  for (std::size_t index = 0; index < count; ++index) {
    auto& [checked, replaces, file] = arrivals[index];
    bundles[index].contents_ = detail::take_contents(checked);
    replacements[index] = {replaces.contents_, bundles[index].contents_, &checked, file};
    arriving.insert(bundles[index].contents_);
  }

  const std::scoped_lock lock(state_->mutex);
  for (const detail::Replacement& each : replacements) {
    if (each.leaving != nullptr && !state_->bundles.contains(each.leaving))
      detail::refuse(ErrorCode::not_found, "the bundle to replace is not loaded in this library");
  }
  detail::Exchange exchange(*state_, replacements);
  for (const detail::Replacement& each : replacements)
    detail::add_old_names(registry(), *each.checked);
  state_->bundles.merge(arriving);
  exchange.commit();
  return bundles;
}

Result<> Library::unload(const Bundle& bundle) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->bundles.contains(bundle.contents_)) {
    return Error{ErrorCode::not_found, "the bundle is not loaded in this library"};
  }
  const Result<bool> done = detail::catch_refusal([&] {
    detail::CheckedBundle nothing;
    const detail::Replacement replacement{bundle.contents_, nullptr, &nothing};
    detail::Exchange(*state_, {&replacement, 1}).commit();
    return true;
  });
  return done ? Result<>() : done.error();
}

Result<Prefab> Library::find(std::string_view name) const {
  const std::scoped_lock lock(state_->mutex);
  if (const Prefab named = PrefabRef(pool_of(registry()).find_slot(name))) {
    const Prefab present = detail::present_prefab(named);
    if (state_->holder_of(present) != nullptr) return present;
  }
  return Error{ErrorCode::not_found, "no prefab called " + detail::quote(name) + " is loaded; " +
                                         detail::advice_on_missing(*state_, name)};
}

std::vector<Prefab> Library::prefabs() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Prefab> all = state_->loaded_prefabs();
  std::ranges::sort(all, {}, &Prefab::name);
  return all;
}

}  // namespace prefab
