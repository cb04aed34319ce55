// Turns values of one registry into those of another, by the names of their parts:
//
//   old   Health {hp: i32, unused: f32}                   {hp: 200, unused: 1}
//   new   Life   {armour: u8 = 3, now: i64, was hp}       {armour: 3, now: 200}
//
// The new value starts as its type's default, and each field that has an old counterpart is then
// written over. Nothing is rounded or clamped. Entities are copied as they are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <prefab/schema/detail/validation.hpp>
#include <prefab/schema/migration.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab::detail {

/// What cannot be converted throws `Exception`, with a message that names the type and the field.
/// The old values must be valid.
class Converter {
 public:
  /// The new values may take `max_bytes` together.
  Converter(const Registry& from, const Registry& to, std::span<const MigrationHook> hooks,
            std::uint64_t max_bytes);

  /// The type that has the same name, or else has it as an old one. Null if there is none.
  const Type* counterpart(const Type& old) const;
  /// For a component or an event. Null, with a note, if it has been dropped.
  const Type* successor(const Type& old);
  /// For each number of an enum, the one that its value had. A new value gets one that none had.
  const std::map<double, double>& old_numbers(const Type& from, const Type& to);

  /// A whole value, checked against its ranges. The result is valid until the next call.
  const std::byte* convert(const Type& from, const std::byte* value, const Type& to);

  struct Part {
    std::uint32_t offset;
    const Type* type;
    bool operator==(const Part&) const = default;
  };
  /// The same for a `part` of a new `whole`. What it gains takes the defaults that it has there.
  const std::byte* convert_part(const Type& from, const std::byte* value, const Type& whole,
                                Part part);
  /// Where a part of an old value lies in the new one; nothing if it has been dropped. `value` says
  /// which cases its unions have. If it is null, all the cases that may be meant must agree.
  std::optional<Part> locate(const Type& from, const std::byte* value, Part part, const Type& to);

  /// Counts other memory against `max_bytes`.
  void spend(std::uint64_t bytes);

  void note(std::string text, bool is_loss = false) { notes_.emplace(!is_loss, std::move(text)); }
  /// The losses come first.
  std::vector<MigrationNote> notes() const;

 private:
  /// How the fields, cases or enumerators of an old type pair with those of its counterpart.
  struct Plan {
    std::vector<std::optional<std::size_t>> partners;  ///< By old index.
    std::vector<bool> taken;  ///< A hook has had that field, in some value.
    const MigrationHook* hook = nullptr;
    std::map<double, double> old_numbers;  ///< Of an enum, once they have been asked for.
    bool is_noted = false;                 ///< The old data has the type, so the notes tell of it.
  };

  Plan& plan_for(const Type& from, const Type& to);
  Plan& noted_plan_for(const Type& from, const Type& to);
  bool is_convertible(const Type& from, const Type& to) const;
  /// `is_guess`: `from` is a case that the data may never have, so nothing is noted.
  std::optional<Part> follow(const Type& from, const std::byte* value, Part part, const Type& to,
                             bool is_guess);
  std::optional<Part> locate_in_cases(const Type& from, Part part, const Type& to);
  /// `result_` holds a default.
  const std::byte* write_result(const Type& from, const std::byte* value, const Type& to);
  void write(const Type& from, const std::byte* value, const Type& to, std::byte* out);
  void write_fields(const Type& from, const std::byte* value, const Type& to, std::byte* out);
  void write_case(const Type& from, const std::byte* value, const Type& to, std::byte* out);
  void write_enumerators(const Type& from, const std::byte* value, const Type& to, std::byte* out);
  void write_items(const Type& from, const std::byte* value, const Type& to, std::byte* out);
  const Blob* share(const Type& from, const std::byte* value, const Type& to);
  void check(const Type& type, const Items& values);

  const Registry& to_;
  std::unordered_map<const Type*, const Type*> counterparts_;
  std::unordered_map<const Type*, const MigrationHook*> hooks_;
  std::unordered_map<const Type*, Plan> plans_;  // By old type.
  std::map<std::tuple<const std::byte*, const Type*, const Type*>, const Blob*> shared_;
  // By old union and part. Nested unions can reach one place by exponentially many ways.
  std::map<std::tuple<const Type*, std::uint32_t, const Type*>, std::optional<Part>> in_cases_;
  CheckedLists checked_;
  std::set<std::pair<bool, std::string>> notes_;
  std::vector<std::byte> result_;
  std::uint64_t max_bytes_;
  std::uint64_t spent_ = 0;
  std::uint32_t depth_ = 0;
};

}  // namespace prefab::detail
