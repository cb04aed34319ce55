#pragma once

#include <vector>

#include <prefab/compiler/detail/read/context.hpp>

namespace prefab::compiler::detail {

/// Reads fields and parameters with their type expressions, and checks how types hold one another.
class TypeReader {
 public:
  /// Adds the built-in types to the schema.
  explicit TypeReader(Context& context);

  /// `what` is "a field" or "a parameter".
  FieldModel read_field(const Entry& entry, std::string_view what);
  /// Works out the shapes of these structs and unions. A field that breaks a rule is given the type
  /// that takes any value.
  void lay_out(std::span<TypeModel* const> types);
  /// The checks that need every type to be laid out.
  void check_field(FieldModel& field);

  const TypeModel& invalid() const { return *invalid_; }

 private:
  struct Counts {
    const Node* capacity;
    const Node* size;
  };

  TypeModel& add_type(std::string_view name, Kind kind);
  const TypeModel* read_expression(std::string_view text, Location where, Counts& counts,
                                   std::size_t depth);
  const TypeModel* container(Kind kind, const TypeModel& item, const Node* count, Location where);
  std::optional<Number> read_bound(const Node* node);
  bool measure(const TypeModel& type, const FieldModel& holder);
  void measure_fields(TypeModel& type);
  bool check_size(const TypeModel& type, Location where);
  bool check_shared_items(const FieldModel& field);

  Context& context_;
  const TypeModel* invalid_;
  std::vector<std::pair<const TypeModel*, const FieldModel*>> measuring_;
  std::unordered_map<const TypeModel*, TypeModel*> unmeasured_;
};

}  // namespace prefab::compiler::detail
