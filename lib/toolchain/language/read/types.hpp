#pragma once

#include <optional>
#include <string_view>

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads fields and parameters with their type expressions.
class TypeReader {
 public:
  /// Adds the built-in types to the schema.
  explicit TypeReader(Context& context);

  /// `what` is "a field" or "a parameter".
  FieldModel read_field(const Entry& entry, std::string_view what);

  const TypeModel& invalid() const { return *invalid_; }

 private:
  struct Counts {
    const Node* capacity;
    const Node* size;
  };

  TypeModel& add_type(std::string_view name, Kind kind);
  const TypeModel* named_type(std::string_view name, Location where);
  const TypeModel* read_expression(std::string_view text, Location where, Counts& counts,
                                   std::size_t depth);
  const TypeModel* container(Kind kind, const TypeModel& item, const Node* count, Location where);
  std::optional<Number> read_bound(const Node* node);

  Context& context_;
  const TypeModel* invalid_;
};

}  // namespace prefab::toolchain
