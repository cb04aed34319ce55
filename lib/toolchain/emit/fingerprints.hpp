// Numbers that stand for a project's prefabs and constants in the bundles that layers build on.
// They are the same on every platform, and comments, layout and `doc` make no difference to them.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <prefab/bundle/detail/layers.hpp>
#include <toolchain/language/model/computation.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

using prefab::detail::Fingerprint;

class Fingerprints {
 public:
  using Key = std::pair<Fingerprint::Of, std::string_view>;

  explicit Fingerprints(const Project& project);

  /// A prefab's covers what it resolves to, its lines and patches, and the prefabs that those name.
  /// A constant's covers its lines. The users of either are those whose own lines name it.
  const std::map<Key, std::uint64_t>& all() const { return all_; }
  /// 0 if there is none.
  std::uint64_t of(Key key) const;
  /// Equal for prefabs that bake alike.
  std::uint64_t of_result(const ResolvedPrefab& prefab) const { return results_[prefab.rank]; }

  /// The prefabs and constants that the lines of one name, and those whose lines name it.
  const std::vector<Key>& used_by(Key key) const { return list_in(used_, key); }
  const std::vector<Key>& users_of(Key key) const { return list_in(users_, key); }
  /// The key of the fingerprint of a prefab's or a constant's users.
  static Key users_key(Key key);

 private:
  using Lists = std::map<Key, std::vector<Key>>;

  static const std::vector<Key>& list_in(const Lists& lists, Key key);
  void add_prefab(const ResolvedPrefab& prefab);
  void add_constant(const Constant& constant);
  void add_reads(Key user, const DefinitionSyntax* declaration);
  void add_use(Key user, Key used);

  std::uint64_t hash(const ResolvedEntity& entity);
  std::uint64_t hash(const Value& value);
  std::uint64_t hash_literal(const Value& value);
  std::uint64_t hash(const Expression& expression);
  std::uint64_t hash(const Node& node);
  std::uint64_t hash_lines(const EntitySyntax& entity);

  const Project& project_;
  std::map<Key, std::uint64_t> all_;
  std::vector<std::uint64_t> results_;  // By rank.
  Lists used_;
  Lists users_;
  std::unordered_map<const void*, std::uint64_t> hashed_;
};

}  // namespace prefab::toolchain
