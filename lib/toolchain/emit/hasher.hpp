// Hashes a project's values and lines by what migration keeps of them. So it makes no difference if
// a schema renames something with `was`, reorders it, resizes an integer, or adds or drops a field
// that is left at its default.
#pragma once

#include <bit>
#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include <prefab/bundle/detail/layers.hpp>
#include <toolchain/language/model/computation.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

using prefab::detail::Fingerprint;

struct Mixer {
  std::uint64_t state = 0;

  template <class... Parts>
  Mixer& add(const Parts&... parts) {
    ((state = key_below(state, parts)), ...);
    return *this;
  }
  Mixer& add_number(double number) { return add(std::bit_cast<std::uint64_t>(number)); }
  /// Never 0, which stands for none.
  std::uint64_t finish() const { return key_below(state, std::uint64_t{0}) | 1U; }
};

/// The keys of the fingerprints of defaults and old names that a hash takes for granted.
using Premises = std::set<std::pair<Fingerprint::Of, std::string>>;

/// As in `Health.max`.
std::string member_key(std::string_view type, std::string_view member);

class Hasher {
 public:
  /// Adds to `premises`, if that is given.
  explicit Hasher(const SchemaModel& schema, Premises* premises = nullptr)
      : schema_(schema), premises_(premises) {}

  std::uint64_t hash(const ResolvedEntity& entity);
  std::uint64_t hash(const Value& value);
  /// `type` is what it is written for. With none, each name is taken as it stands.
  std::uint64_t hash(const Node& node, const TypeModel* type = nullptr);
  std::uint64_t hash_lines(const EntitySyntax& entity);
  /// What stands under an `if` or a `for` in an entity's body, whether or not they drop it. 0 if
  /// it has neither.
  std::uint64_t hash_choices(const Node& body);

 private:
  enum class Integers : std::uint8_t { alike, apart };

  std::uint64_t hash(const Expression& expression);
  std::uint64_t hash_body(const Node& body);
  std::uint64_t hash_by_types(const Node& map);
  /// A component or an event.
  std::uint64_t hash_typed(const Entry& entry);
  std::uint64_t hash_literal(const Value& value);
  std::uint64_t hash_fields(const Value& value);
  std::uint64_t hash_enumerators(const Value& value);
  std::uint64_t hash_type(const TypeModel& type, Integers integers);
  bool is_default(const Value& value, const FieldModel& field);
  std::string_view oldest_name(const TypeModel& type);
  /// Of a field, a case or an enumerator.
  std::string_view oldest_name(const TypeModel& type, std::size_t member);

  const SchemaModel& schema_;
  Premises* premises_;
  std::unordered_map<const void*, std::uint64_t> hashed_;
};

}  // namespace prefab::toolchain
