#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <toolchain/language/read/grammar.hpp>
#include <toolchain/language/read/templates.hpp>

namespace prefab::toolchain {

/// Where a value is written, which gives its `$name`s and entity paths their meaning.
struct Site {
  Scope scope{};
  /// The prefab that has the line. Null where there are no entities, so an `entity` is only null.
  const ResolvedPrefab* writer = nullptr;
  /// The names that lead from that prefab's root to the entity that has the value.
  std::span<const std::string_view> path{};
  /// If it is not empty, there can be no parameter in this, such as "a default".
  std::string_view closed{};
  /// What `base` stands for. If that is null, `no_base` says why.
  const Value* base = nullptr;
  std::string_view no_base = "nothing is inherited here";
  std::uint64_t key = 0;  ///< As `Draw::key`.
  bool allows_draws = false;
  bool is_in_parameter = false;
  bool is_shared = false;  ///< Inside a shared list or a map.
  bool is_default = false;
  /// The line is being applied over what a sibling base wrote, so its targets may be gone.
  bool is_reapplied = false;

  /// For a value that is known when baking, and overrides nothing.
  static Site settled(std::string_view what, const Scope& scope = {}) {
    return {.scope = scope, .closed = what, .is_default = true};
  }
  /// For the value of a parameter, which is the same draw wherever it is written.
  Site for_parameter(const FieldModel& parameter) const {
    Site site = *this;
    site.key = key_below(key_below(0, "params"), parameter);
    site.allows_draws = site.is_in_parameter = true;
    return site;
  }
  Site without_base(std::string_view why) const {
    Site site = *this;
    site.base = nullptr;
    site.no_base = why;
    return site;
  }
};

/// Turns nodes into values, led by their types. After an error it gives a tainted value of the
/// right type, so that reading goes on.
class ValueReader {
 public:
  explicit ValueReader(Context& context)
      : context_(context), templates_(*context.templates), grammar_(context) {}

  /// What writing `node` over `previous` gives.
  Value* merge(const Value& previous, const Node& node, const Site& site);
  /// The same, checked against the field's range.
  Value* merge_field(const FieldModel& field, const Value& previous, const Node& node,
                     const Site& site);
  /// The same for a component, an event or a union's case, which may be left empty.
  const Value* merge_fields(const Value& previous, const Node& node, const Site& site);

  /// A type's value where no default is written. A struct's is made once.
  const Value* implied(const TypeModel& type, Location where);
  /// Only a parameter's default has a scope.
  const Value* default_of(const FieldModel& field, const Scope& scope = {});
  /// Whether it is an empty cell, or names one, and so leaves its place as it was.
  bool is_unwritten(const Node& node, const Scope& scope);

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
  /// Warns if a patch replaces what the patch of an earlier layer wrote.
  void check_rivals(const Write& write, const Value& value);
  const Value* implied_struct(const TypeModel& type);

  // In formulas.cpp:
  Outcome read_reference(const Write& write);
  Outcome read_known(const Write& write);
  const Value* parameter_value(const Name& reference, const Site& site, bool may_be_text);
  /// A name or a key, with any `$(...)` filled in.
  std::optional<Node> filled(const Node& node, const Scope& scope);
  /// Nothing if the scalar is neither a formula nor an attempt at one.
  std::optional<Outcome> try_formula(const Write& write);
  Outcome read_vector_formula(const Write& write, const Formula& formula);
  Outcome compute_lane(const Write& write, const Formula& formula, const Value& previous,
                       Lane& lane);
  std::optional<Quantity> open_operand(const Write& write, const Name& written, Lane& lane);
  Value computed(Value value, Computation computation);

  // In draws.cpp:
  Outcome read_draw(const Write& write);
  Outcome read_random(const Write& write, const Known& bounds);
  Outcome read_pick(const Write& write, const Known& choices);
  const Value* read_outcome(const Write& write, const Value& previous, const Node& node,
                            const Scope& scope);
  Value drawn(const Write& write, std::span<const Value* const> outcomes,
              std::span<const double> weights, bool has_one_draw);

  // In leaves.cpp:
  Outcome read_number(const Write& write);
  Outcome read_text(const Write& write);
  std::string name_hint(const Write& write) const;
  void warn_of_text(const Write& write);
  void warn_of_names_in(const Write& write);
  Outcome read_asset(const Write& write, std::string_view text);
  Outcome read_prefab(const Write& write, std::string_view text);
  Outcome read_path(const Write& write, std::string_view text);
  Outcome read_enum(const Write& write);
  Outcome read_flags(const Write& write);
  const EnumeratorModel* find_enumerator(const TypeModel& type, const Node& written,
                                         const Scope& scope);
  std::optional<std::uint64_t> read_flag_names(const Write& write, const Node* names,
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
  Site site_of_part(const Write& write, std::size_t index);
  const FieldModel* find_member(const TypeModel& type, const Node& key,
                                const FieldModel* above = nullptr);
  Outcome read_struct(const Write& write);
  Outcome read_union(const Write& write);
  Outcome read_map(const Write& write);
  Value* read_entry(const Write& write, const Value* old, const Node& node);
  void warn_of_absent_key(const Write& write, const Node& key);

  // In lists.cpp:
  /// The items under a key of an edit, and the site in which they are written.
  struct Listed {
    std::span<const Node> nodes;
    Site site;
  };
  Outcome read_array(const Write& write);
  Outcome read_list(const Write& write);
  Value* read_item(const TypeModel& container, const Node& node, const Site& site);
  Listed listed(const Write& write, const Node* node, std::string_view verb, Value& result);
  bool edit_items(const Write& write, const Node* edits, std::span<const Value*> items);
  std::optional<std::size_t> position_of(const Node& key, std::size_t count, const Write& write);
  void remove_items(const Write& write, const Listed& unwanted, std::vector<const Value*>& items);

  Context& context_;
  Templates& templates_;
  Grammar grammar_;
  std::size_t depth_ = 0;
  Operands* operands_ = nullptr;  // Those of the line at hand, for its `Working`.
  bool has_formula_ = false;      // The line at hand is one.
  bool has_lost_base_ = false;    // A reapplied line wanted a `base` that a sibling has removed.
  std::vector<const TypeModel*> defaulting_;
};

}  // namespace prefab::toolchain
