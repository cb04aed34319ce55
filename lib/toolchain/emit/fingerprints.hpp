// Numbers that stand for a project's prefabs and constants in the bundles that layers build on.
// They are the same on every platform, and comments, layout and `doc` make no difference to them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/emit/hasher.hpp>

namespace prefab::toolchain {

class Fingerprints {
 public:
  using Key = std::pair<Fingerprint::Of, std::string_view>;

  explicit Fingerprints(const Project& project);

  /// A prefab's covers what it resolves to, its lines and patches, and the prefabs that those name.
  /// A constant's covers its lines. The users of either are those whose own lines name it.
  const std::map<Key, std::uint64_t>& all() const { return all_; }
  /// 0 if there is none.
  std::uint64_t of(Key key) const;
  /// What must also be the same, for the fingerprints of these to mean the same in another schema.
  Premises premises_of(std::vector<const ResolvedPrefab*> prefabs) const;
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
  void add_type(const TypeModel& type, Hasher& hasher);
  void add_prefab(const ResolvedPrefab& prefab, Hasher& hasher);
  void add_constant(const Constant& constant, Hasher& hasher);
  void add_choices(Hasher& hasher);
  void add_reads(Key user, const DefinitionSyntax* declaration);
  void add_use(Key user, Key used);

  const Project& project_;
  std::map<Key, std::uint64_t> all_;
  std::vector<std::uint64_t> results_;  // By rank.
  Lists used_;
  Lists users_;
  std::deque<std::string> member_keys_;
};

}  // namespace prefab::toolchain
