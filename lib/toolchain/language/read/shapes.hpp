// Checks how types hold one another. A registry lays types out too, but it needs a schema with no
// errors, stops at the first problem, and knows no lines.
#pragma once

#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include <toolchain/language/model/schema_model.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

class ShapeChecker {
 public:
  /// `invalid` is the type that takes any value.
  ShapeChecker(Reporter& reporter, const TypeModel& invalid)
      : reporter_(reporter), invalid_(&invalid) {}

  /// Works out the shapes of these structs and unions. A field that breaks a rule is given the type
  /// that takes any value.
  void lay_out(std::span<TypeModel* const> types);
  /// The checks that need every type to be laid out.
  void check_field(FieldModel& field);

 private:
  bool measure(const TypeModel& type, const FieldModel& holder);
  void measure_fields(TypeModel& type);
  bool check_size(const TypeModel& type, Location where);
  bool check_shared_items(const FieldModel& field);

  Reporter& reporter_;
  const TypeModel* invalid_;
  std::vector<std::pair<const TypeModel*, const FieldModel*>> measuring_;
  std::unordered_map<const TypeModel*, TypeModel*> unmeasured_;
};

void report_deep_types(Reporter& reporter, Location where);

}  // namespace prefab::toolchain
