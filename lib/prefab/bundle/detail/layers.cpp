#include <prefab/bundle/detail/layers.hpp>

#include <fmt/format.h>

#include <algorithm>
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
  const bool adds_up = key.first >= Fingerprint::Of::users_of_prefab;
  std::uint64_t value = 0;
  for (const auto& layer : layers) {
    if (const Fingerprint* given = find_fingerprint(layer->record.gives, key))
      value = given->value + (adds_up ? value : 0);
  }
  return value;
}

std::string describe_misfit(const Fingerprint& needed, std::uint64_t found) {
  using enum Fingerprint::Of;
  const bool is_prefab = needed.of == prefab || needed.of == users_of_prefab;
  const std::string what = (is_prefab ? "the prefab " : "the constant ") + quote(needed.name);
  if (needed.of >= users_of_prefab) return "what builds on " + what + " has changed";
  if (found == 0) return what + " is missing, or its bundle has no kept sources";
  return what + (needed.value == 0 ? " is new" : " has changed");
}

/// Why it does not fit, naming the first few things. Empty if it does.
std::string find_misfits(const Layer& layer, Below below) {
  constexpr std::size_t most_named = 5;
  std::string text;
  std::size_t count = 0;
  for (const Fingerprint& needed : layer.record.needs) {
    const std::uint64_t found = given_by(below, key_of(needed));
    if (found == needed.value || ++count > most_named) continue;
    text += (count == 1 ? "" : ", ") + describe_misfit(needed, found);
  }
  return count > most_named ? fmt::format("{}, and {} more", text, count - most_named) : text;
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

LayerStack restack(LayerStack layers, std::span<const LayerReplacement> replacements) {
  std::size_t first = layers.size();
  for (const auto& [leaving, arriving] : replacements) {
    auto place = std::ranges::find(layers, leaving, &Layer::bundle);
    first = std::min(first, static_cast<std::size_t>(place - layers.begin()));
    if (place != layers.end()) place = layers.erase(place);
    if (arriving != nullptr) layers.insert(place, arriving);
  }
  for (std::size_t index = first; index < layers.size(); ++index) {
    const Below below = Below(layers).first(index);
    if (const std::string misfits = find_misfits(*layers[index], below); !misfits.empty()) {
      const bool is_arriving =
          std::ranges::count(replacements, layers[index], &LayerReplacement::arriving) != 0;
      refuse(ErrorCode::stale_layer,
             is_arriving
                 ? "the layer does not fit the bundles that are loaded: " + misfits +
                       "; load its bases first, or compile it again with those as its bases"
                 : "a layer that is loaded would no longer fit: " + misfits +
                       "; compile it again, and unload it first unless a BundleFile follows it");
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
