#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/language/model/schema_model.hpp>
#include <toolchain/language/model/shared.hpp>

namespace prefab::toolchain {

struct Computation;

enum class Form : std::uint8_t {
  literal,
  parameter,  ///< `$name`: `parameter`, of the entity `up` levels above the one that has the value.
  part,       ///< An item of `whole`, which is a `$name` that a later line changed in part.
  computed,   ///< A formula that needs an argument or a draw, or a draw; see computation.hpp.
  removed,    ///< A map's entry that `key: null` deleted.
};

/// A typed value, complete with all its defaults. It never changes, and is shared by everything
/// that inherits it: equal pointers mean equal values. To see through `$name`, use `follow`.
struct Value {
  const TypeModel* type = nullptr;
  /// The last line that wrote it or any part of it. For a default, a place in the schema.
  Location where;
  /// What was there before. The chain ends at a default, or at a list's item.
  const Value* overrode = nullptr;
  union {
    /// A bool, an integer, an enum or flags as `Enumerator::value` holds them, or a double's bits.
    std::uint64_t bits = 0;
    const char* letters;                 ///< See `text`.
    const Value* const* fixed;           ///< See `items`.
    const SharedList<Value>* list;       ///< See `items`.
    const Value* payload;                ///< The fields of a union's case, or null if it has none.
    const SharedMap<const Value*>* map;  ///< Null if it never had entries. Has the removed ones.
    const FieldModel* parameter;
    const Value* whole;
    const Computation* computation;
  };
  const Working* working = nullptr;  ///< Null if its line used no templating.

 private:
  std::uint32_t extent_ = 0;  // Completes the union's member. Only the accessors below know how.

 public:
  std::uint32_t weight = 1;  ///< How many values it expands to, at most 2^32 - 1.
  std::uint16_t height = 0;
  std::uint8_t up = 0;
  Form form = Form::literal;
  bool is_default : 1 = false;  ///< It comes from a schema or from a parameter's declaration.
  bool is_dynamic : 1 = false;  ///< It may hold a `$name`, an entity path or a computation.
  bool is_path : 1 = false;     ///< An `entity` that is not null: `up` levels up, then down `text`.
  bool has_path : 1 = false;    ///< It may hold such a path.
  bool is_tainted : 1 = false;  ///< A line that wrote it had an error.
  bool is_angle : 1 = false;    ///< A number that was written with `deg` or `rad`.

  /// A string, an asset's path, a prefab's present name (empty for null), or see `is_path`.
  std::string_view text() const { return {letters, extent_}; }
  void set_text(std::string_view text) {
    letters = text.data();
    extent_ = static_cast<std::uint32_t>(text.size());
  }
  /// The value of an integer or a float.
  Number number() const;
  /// The fields of a struct, the lanes of a vector, or the items of an array or any list.
  std::span<const Value* const> items() const;
  /// For a struct, a vector or an array. It keeps the pointer, and includes each item.
  void set_items(std::span<const Value* const> items);
  /// A map's entries, sorted by key, without the removed ones.
  std::vector<std::pair<std::string_view, const Value*>> entries() const;
  /// A map's entry, or null if it has none or has removed it.
  const Value* find_entry(std::string_view key) const {
    const Value* const* found = map == nullptr ? nullptr : map->find(key);
    return found == nullptr || (*found)->form == Form::removed ? nullptr : *found;
  }
  /// 0 if the union is null, and 1 for its first case.
  std::uint32_t tag() const { return extent_; }
  void set_tag(std::uint32_t tag) { extent_ = tag; }
  /// Null if the union is null.
  const FieldModel* active_case() const { return tag() == 0 ? nullptr : &type->fields[tag() - 1]; }
  /// Which item of `whole` a `Form::part` is.
  std::uint32_t part_index() const { return extent_; }
  void set_part(const Value& of, std::size_t index) {
    form = Form::part;
    whole = &of;
    extent_ = static_cast<std::uint32_t>(index);
  }

  /// Accounts for `part` in `weight`, `height` and `is_dynamic`.
  void include(const Value& part);
  /// Accounts for all the parts of `earlier`, which this value edits.
  void continue_from(const Value& earlier);
};

/// Calls `visit(part, field)` for what lies directly in a literal value. `field` is null for the
/// items of containers.
template <class Visit>
void for_each_part(const Value& value, const Visit& visit) {
  const FieldModel* const no_field = nullptr;
  if (value.type->kind == Kind::variant) {
    if (value.payload != nullptr) visit(*value.payload, value.active_case());
  } else if (value.type->kind == Kind::map) {
    for (const auto& entry : value.entries()) visit(*entry.second, no_field);
  } else {
    const FieldModel* field = value.type->fields.empty() ? no_field : value.type->fields.data();
    for (const Value* item : value.items()) visit(*item, field == nullptr ? field : field++);
  }
}

/// Equality as a list's `remove` sees it, for values of one type that belong to one entity.
bool equal_values(const Value& left, const Value& right);
/// Equal for values that are `equal_values`.
std::size_t hash_value(const Value& value);

/// Why `number` does not fit `field`, as in "-5 is below the min 0 of 'hp'". Empty if it fits.
std::string range_violation(const Value& number, const FieldModel& field);

}  // namespace prefab::toolchain
