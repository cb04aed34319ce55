#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// How a schema's types and values are written in the generated header. Types are always named in
/// full, so that a field may have the name of a type.
class CppSpelling {
 public:
  struct Names {
    std::string own;
    std::vector<std::string> members;  ///< Its fields, cases or enumerators.
    std::vector<std::string> makers;   ///< For a union, the function that makes each case.
  };

  CppSpelling(const SchemaModel& schema, std::string_view cpp_namespace);

  const Names& names(const TypeModel& definition) const { return names_.at(&definition); }
  std::string type(const TypeModel& type) const;
  /// An initializer. With `registry` it uses a variable `its_registry`; without, it leaves empty
  /// whatever `needs_registry`.
  std::string value(const Value& value, bool registry) const;

  static bool needs_registry(const Value& value);
  static std::string number(const Number& number, Kind kind);

 private:
  std::string parts(const Value& whole, bool registry) const;
  std::string enumerators(const Value& value) const;

  std::string prefix_;
  std::unordered_map<const TypeModel*, Names> names_;
};

}  // namespace prefab::toolchain
