#pragma once

#include <optional>
#include <string_view>

#include <toolchain/language/read/context.hpp>

namespace prefab::toolchain {

/// Reads what types are made of: fields with their type expressions, cases and enumerators.
class TypeReader {
 public:
  /// Adds the built-in types to the schema.
  explicit TypeReader(Context& context);

  FieldModel read_field(const FieldSyntax& syntax);
  /// Reads an enum, flags or a union, with the old names of its members.
  void read_members(TypeModel& type, const TypeSyntax& syntax);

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
  const TypeModel* read_case_type(const Node& node);
  const TypeModel* read_integer_type(const Node* node, bool is_flags);
  void read_enumerators(TypeModel& type, const TypeSyntax& syntax);
  void check_room(const TypeModel& type, std::span<const MemberSyntax> members);
  void add_old_name(TypeModel& type, const Renaming& renaming);

  Context& context_;
  const TypeModel* invalid_;
};

}  // namespace prefab::toolchain
