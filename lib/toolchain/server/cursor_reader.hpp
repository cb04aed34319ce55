// Follows the keys from a document's root down to the marker, and offers what belongs there.
#pragma once

#include <functional>
#include <set>

#include <toolchain/language/model/keys.hpp>
#include <toolchain/server/cursor.hpp>

namespace prefab::server {

using namespace toolchain;

inline constexpr std::string_view cursor_marker = "q0cursor0q";

/// An entity as far as its text and its bases tell.
struct EntityView {
  const Node* body = nullptr;
  std::vector<const ResolvedEntity*> inherited;
};

class CursorReader {
 public:
  CursorReader(const Project& project, const std::filesystem::path& asset_root,
               const Document& document, std::uint32_t offset)
      : project_(project), asset_root_(asset_root), document_(document), offset_(offset) {}

  /// Nothing if the marker is in no scalar of the tree.
  std::optional<Cursor> read();

 private:
  bool holds_cursor(const Node& node) const;
  const Entry* entry_at(const Node& map) const;
  const Node* item_at(const Node& node) const;
  const Node* find_scalar(const Node& node) const;
  static std::string text_of(const Node& node);
  void offer(std::string_view text, Offer::Sort sort, std::string_view detail = {},
             std::string_view doc = {});
  void offer_words(Keys words);
  /// Leaves the text that is typed as it is, up to `count` bytes.
  void keep_typed(std::size_t count);

  /// For where a map belongs. If the cursor is in a key, or in a scalar that stands for the map so
  /// far, this has `offer_keys` offer those that it lacks. It gives the entry that has the cursor.
  template <class OfferKeys>
  const Entry* enter(const Node& map, const OfferKeys& offer_keys) {
    const Entry* entry = entry_at(map);
    if (&map != scalar_ && (entry == nullptr || &entry->key != scalar_)) return entry;
    for (const Entry& other : map.entries()) offered_.emplace(other.key.text());
    cursor_.is_key = true;
    offer_keys();
    return entry;
  }
  /// The same, but it gives only an entry whose value has the cursor.
  const Entry* enter_value(const Node& map, Keys keys = {});

  // In cursor_definitions.cpp:
  void in_file(const Node& root);
  void in_patches(const Node& patches);
  void in_type(const Entry& definition, Section section);
  void in_fields(const Node& fields);
  void offer_types(const std::function<bool(const TypeModel&)>& wanted);
  void offer_prefabs(bool takes_abstract);
  EntityView view_of(const Node& body) const;
  EntityView child_of(const EntityView& parent, std::string_view name) const;
  void in_prefab(const Entry& definition);
  void in_entity(Keys keys);
  void in_arguments(const Node& with);
  void in_removals(const Node& remove);
  void in_overrides(const Node& overrides);
  void in_typed_entries(const Node& map, Role role);

  // In cursor_values.cpp:
  /// The ways on from the steps that are typed. A reference can also go up, and to a new child.
  void offer_paths(bool is_reference);
  /// Returns false unless the cursor is in a `$name` or a `$(`. `type` is what a lone one must
  /// have.
  bool offer_variables(const TypeModel* type);
  void offer_field(const FieldModel& field);
  void in_field(const Entry& entry, const FieldModel& field, const Value* inherited);
  void in_value(const Node& node, const TypeModel& type, const Value* inherited);
  bool is_first_on_its_line() const;
  void in_map(const Node& node, const TypeModel& type, const Value* inherited);
  void in_list(const Node& node, const TypeModel& type);
  void offer_scalars(const TypeModel& type);

  const Project& project_;
  const std::filesystem::path& asset_root_;
  const Document& document_;
  std::uint32_t offset_;
  const Node* scalar_ = nullptr;  // The one with the marker,
  std::string_view typed_;        // and its text before that.
  std::string_view prefab_name_;
  std::vector<EntityView> entities_;  // From the prefab's root down to the cursor.
  std::set<std::string, std::less<>> offered_;
  Cursor cursor_;
};

}  // namespace prefab::server
