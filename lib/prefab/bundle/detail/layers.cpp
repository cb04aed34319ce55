#include <prefab/bundle/detail/layers.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

using Below = std::span<const std::shared_ptr<const Layer>>;
using FingerprintKey = std::pair<Fingerprint::Of, std::string_view>;

FingerprintKey key_of(const Fingerprint& fingerprint) { return {fingerprint.of, fingerprint.name}; }

const Fingerprint* find_fingerprint(const std::vector<Fingerprint>& sorted, FingerprintKey key) {
  const auto found = std::ranges::lower_bound(sorted, key, {}, key_of);
  return found != sorted.end() && key_of(*found) == key ? &*found : nullptr;
}

std::uint64_t given_by(Below layers, FingerprintKey key) {
  std::uint64_t value = 0;
  for (const auto& layer : layers) {
    if (const Fingerprint* given = find_fingerprint(layer->record.gives, key))
      value = given->value + (adds_up(key.first) ? value : 0);
  }
  return value;
}

struct Misfit {
  const Fingerprint* needed;
  std::uint64_t found;
};

std::vector<Misfit> find_misfits(const Layer& layer, Below below) {
  std::vector<Misfit> misfits;
  for (const Fingerprint& needed : layer.record.needs) {
    const std::uint64_t found = given_by(below, key_of(needed));
    if (found != needed.value && (found != 0 || needed.of != Fingerprint::Of::default_value))
      misfits.push_back({&needed, found});
  }
  return misfits;
}

bool is_missing(const Misfit& misfit) {
  return misfit.found == 0 && misfit.needed->of <= Fingerprint::Of::constant;
}

std::string describe_misfit(const Misfit& misfit) {
  using Of = Fingerprint::Of;
  const Of of = misfit.needed->of;
  const std::string name = quote(misfit.needed->name);
  if (of == Of::default_value) return "the default or the type of " + name + " has changed";
  if (of == Of::oldest_name) return name + " is gone, or has lost an old name";
  const bool is_prefab = of == Of::prefab || of == Of::users_of_prefab;
  const std::string what = (is_prefab ? "the prefab " : "the constant ") + name;
  if (adds_up(of)) return "what builds on " + what + " has changed";
  if (is_missing(misfit)) return what + " is missing";
  return what + (misfit.needed->value == 0 ? " is new" : " has changed");
}

constexpr std::size_t most_misfits_named = 5;

std::span<const Misfit> first_few(std::span<const Misfit> misfits) {
  return misfits.first(std::min(misfits.size(), most_misfits_named));
}

std::string describe_misfits(std::span<const Misfit> misfits) {
  std::string text;
  for (const Misfit& misfit : first_few(misfits))
    text += (text.empty() ? "" : ", ") + describe_misfit(misfit);
  if (misfits.size() <= most_misfits_named) return text;
  return fmt::format("{}, and {} more", text, misfits.size() - most_misfits_named);
}

std::string describe_layer(const Layer& layer) {
  if (!layer.file.empty()) return "the layer " + quote(layer.file);
  if (layer.prefabs.empty()) return "a layer that has no prefabs";
  return "the layer that has the prefab " + quote(layer.prefabs.front().name());
}

/// Why a base that is loaded gives no fingerprints. Empty if that is not the trouble.
std::string explain_bare_base(std::span<const Misfit> misfits, Below below,
                              const PlainPrefabs& plain_prefabs) {
  if (std::ranges::none_of(misfits, is_missing)) return {};
  std::set<std::string_view> plain;
  for (const Prefab prefab : plain_prefabs()) plain.insert(prefab.name());
  for (const Misfit& misfit : misfits) {
    if (!is_missing(misfit) || misfit.needed->of != Fingerprint::Of::prefab) continue;
    const std::string& name = misfit.needed->name;
    const Layer* const holder = last_word_on(below, name);
    if (holder == nullptr ? plain.contains(name) : holder->find(name) != nullptr)
      return "its base, which has the prefab " + quote(name) +
             ", was baked without --keep-sources; bake the base again with that";
  }
  // It may need only constants and abstract prefabs, of which such a base has no trace.
  if (plain.empty() || !below.empty()) return {};
  return "each bundle below it was baked without --keep-sources, which its base needs";
}

/// The layers without which some of these would fit.
std::string name_rivals(std::span<const Misfit> misfits, Below below) {
  std::set<std::size_t> rivals;
  for (const Misfit& misfit : first_few(misfits)) {
    const FingerprintKey key = key_of(*misfit.needed);
    std::uint64_t so_far = 0;
    bool has_fitted = false;
    for (std::size_t index = 0; index < below.size(); ++index) {
      const Fingerprint* const given = find_fingerprint(below[index]->record.gives, key);
      if (given == nullptr) continue;
      const bool is_layer = !below[index]->record.needs.empty();
      has_fitted = has_fitted || (is_layer && so_far == misfit.needed->value);
      const bool is_surplus =
          adds_up(key.first) && misfit.found - given->value == misfit.needed->value;
      if (is_layer && (has_fitted || is_surplus)) rivals.insert(index);
      so_far = given->value + (adds_up(key.first) ? so_far : 0);
    }
  }
  if (rivals.empty()) return {};
  const std::string first = describe_layer(*below[*rivals.begin()]);
  return rivals.size() == 1 ? first : fmt::format("{} and {} more", first, rivals.size() - 1);
}

std::string explain_misfits(std::span<const Misfit> misfits, Below below, bool is_arriving,
                            const PlainPrefabs& plain_prefabs) {
  if (std::string why = explain_bare_base(misfits, below, plain_prefabs); !why.empty()) return why;
  const std::string what = describe_misfits(misfits);
  if (!is_arriving)
    return what + "; compile it again, and unload it first unless a BundleFile follows it";
  if (const std::string rivals = name_rivals(misfits, below); !rivals.empty()) {
    return "it clashes with " + rivals + ", by which " + what +
           "; unload that, or compile this one again with that among its bases";
  }
  return what + (std::ranges::any_of(misfits, is_missing) ? "; load its bases first, or " : "; ") +
         "compile it again with the bundles that are loaded as its bases";
}

/// A layer may hide only what it was baked over.
void check_hiding(const Layer& layer, Below below) {
  const auto check = [&](std::string_view name) {
    const Layer* holder = last_word_on(below, name);
    if (holder == nullptr || holder->find(name) == nullptr) return;
    const Fingerprint* needed =
        find_fingerprint(layer.record.needs, {Fingerprint::Of::prefab, name});
    if (needed == nullptr || needed->value == 0) refuse_taken_name(name);
  };
  for (const StoredPrefab& prefab : layer.prefabs) check(prefab.name());
  for (const std::string& name : layer.record.removed) check(name);
}

}  // namespace

void check_order(const LayerRecord& record) {
  const auto rises = [](const auto& items, auto key) {
    return std::ranges::adjacent_find(items, std::ranges::greater_equal{}, key) == items.end();
  };
  require_sound(rises(record.needs, key_of) && rises(record.gives, key_of) &&
                    rises(record.removed, std::identity{}),
                "its fingerprints or removed prefabs are not sorted, or not unique");
  require_sound(record.removed.empty() || !record.removed.front().empty(),
                "it removes a prefab that has no name");
}

const StoredBuffer* find_stored(std::span<const StoredPrefab> prefabs, std::string_view name) {
  const auto found = std::ranges::lower_bound(prefabs, name, std::less{}, &StoredPrefab::name);
  return found != prefabs.end() && found->name() == name ? &found->buffer : nullptr;
}

const Layer* last_word_on(Below layers, std::string_view name) {
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    const std::vector<std::string>& removed = (*layer)->record.removed;
    if ((*layer)->find(name) != nullptr || std::binary_search(removed.begin(), removed.end(), name))
      return layer->get();
  }
  return nullptr;
}

LayerStack restack(LayerStack layers, std::span<const LayerReplacement> replacements,
                   const PlainPrefabs& plain_prefabs) {
  std::size_t first = layers.size();
  for (const auto& [leaving, arriving] : replacements) {
    auto place = std::ranges::find(layers, leaving, &Layer::bundle);
    first = std::min(first, static_cast<std::size_t>(place - layers.begin()));
    if (place != layers.end()) place = layers.erase(place);
    if (arriving != nullptr) layers.insert(place, arriving);
  }
  for (std::size_t index = first; index < layers.size(); ++index) {
    const Below below = Below(layers).first(index);
    if (const std::vector<Misfit> misfits = find_misfits(*layers[index], below); !misfits.empty()) {
      const bool is_arriving =
          std::ranges::count(replacements, layers[index], &LayerReplacement::arriving) != 0;
      refuse(
          ErrorCode::stale_layer,
          (is_arriving ? "the layer does not fit the bundles that are loaded: "
                       : describe_layer(*layers[index]) + " is loaded, and would no longer fit: ") +
              explain_misfits(misfits, below, is_arriving, plain_prefabs));
    }
    check_hiding(*layers[index], below);
  }
  return layers;
}

void refuse_taken_name(std::string_view name) {
  refuse(ErrorCode::already_exists,
         "another bundle has a prefab " + quote(name) +
             " already; to reload a bundle, name the old one in LoadOptions::replaces");
}

}  // namespace prefab::detail
