#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <toolchain/language/read/grammar.hpp>

namespace prefab::toolchain {

/// Where a value is written, which gives its `$name`s and entity paths their meaning.
struct Site {
  /// The root of the prefab that has the line, for its parameters. Null where there are no
  /// entities, so that an `entity` can only be null.
  const ResolvedEntity* root = nullptr;
  /// The names that lead from that root to the entity that has the value.
  std::span<const std::string_view> path;
  /// If it is not empty, there can be no `$name` in this, such as "a default".
  std::string_view closed;
  bool is_shared = false;  ///< Inside a shared list or a map.
  bool is_default = false;
  /// The line is being applied over what a sibling base wrote, so its targets may be gone.
  bool is_reapplied = false;
  const ResolvedPrefab* writer = nullptr;  ///< The prefab that has the line, if `root` is set.

  static Site constant(std::string_view what) { return {.closed = what, .is_default = true}; }
};

/// Turns nodes into values, led by their types. After an error it gives a tainted value of the
/// right type, so that reading goes on.
class ValueReader {
 public:
  explicit ValueReader(Context& context) : context_(context), grammar_(context) {}

  /// What writing `node` over `previous` gives.
  Value* merge(const Value& previous, const Node& node, const Site& site);
  /// The same, checked against the field's range.
  Value* merge_field(const FieldModel& field, const Value& previous, const Node& node,
                     const Site& site);
  /// The same for a component, an event or a union's case, which may be left empty.
  const Value* merge_fields(const Value& previous, const Node& node, const Site& site);

  /// A type's value where no default is written. A struct's is made once.
  const Value* implied(const TypeModel& type, Location where);
  const Value* default_of(const FieldModel& field);

 private:
  /// One line being written over one value.
  struct Write {
    const Value& previous;
    const Node& node;
    const Site& site;
    const TypeModel& type() const { return *previous.type; }
  };
  using Outcome = std::optional<Value>;  ///< Nothing after an error.

  static Value blank(const Write& write);
  Outcome mismatch(const Write& write, std::string_view wanted, std::string help = {});
  Outcome fail(Location where, std::string message, std::string help = {});
  Value* finish(const Write& write, const Outcome& outcome);
  Outcome read(const Write& write);
  void check_range(const Value& value, const FieldModel& field);
  const Value* implied_struct(const TypeModel& type);

  // In leaves.cpp:
  Outcome read_parameter(const Write& write);
  Outcome read_number(const Write& write);
  Outcome read_text(const Write& write);
  void warn_of_text(const Write& write);
  Outcome read_asset(const Write& write, std::string_view text);
  Outcome read_prefab(const Write& write, std::string_view text);
  Outcome read_path(const Write& write, std::string_view text);
  Outcome read_enum(const Write& write);
  Outcome read_flags(const Write& write);
  const EnumeratorModel* find_enumerator(const TypeModel& type, const Node& node);
  std::optional<std::uint64_t> read_flag_names(const TypeModel& type, const Node* names,
                                               std::uint64_t allowed);

  // In vectors.cpp:
  Outcome read_vector(const Write& write);
  Outcome read_any_vector(const Write& write);
  void warn_of_lanes(const Value& vector);
  Outcome read_lanes(const Write& write, std::span<const Node> lanes);
  Outcome read_hex_color(const Write& write);
  Outcome read_rotation(const Write& write);
  Value from_numbers(const Write& write, std::span<const double> numbers);

  // In containers.cpp:
  const Value* item_of(const Value& whole, std::size_t index);
  const FieldModel* find_member(const TypeModel& type, const Node& key,
                                const FieldModel* above = nullptr);
  Outcome read_struct(const Write& write);
  Outcome read_union(const Write& write);
  Outcome read_array(const Write& write);
  Outcome read_list(const Write& write);
  Outcome read_map(const Write& write);
  Value* read_item(const Write& write, const Node& node);
  std::span<const Node> listed(const Node* node, std::string_view verb, Value& result);
  void remove_items(const Write& write, std::span<const Node> nodes, SharedList<Value>& items,
                    Value& result);
  void warn_of_absent_key(const Write& write, const Node& key);

  Context& context_;
  Grammar grammar_;
  std::size_t depth_ = 0;
  std::vector<const TypeModel*> defaulting_;
};

/// Whether `node` is exactly `$name`.
bool is_parameter(const Node& node);

}  // namespace prefab::toolchain
