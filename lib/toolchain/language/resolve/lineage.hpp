// Several bases mean: list the ancestors depth first, each once, and apply their edits in order.
// The first base's list is always the start of that list, so its resolved form is taken as it is,
// and only the ancestors that the other bases add are "reapplied" on top.
#pragma once

#include <limits>
#include <map>
#include <span>
#include <vector>

#include <toolchain/language/read/values.hpp>

namespace prefab::toolchain {

/// The entity that a list of ancestors gives.
struct Lineage {
  const ResolvedEntity* entity;
  SharedMap<bool> applied;  ///< Those ancestors, by name.
  /// What was set before this edition is as some prefab has it, and is checked along with that.
  Edition unchecked_since = std::numeric_limits<Edition>::max();
};

/// What an `extends` gives.
struct Inheritance {
  const Lineage* lineage;
  std::vector<const ResolvedPrefab*> bases;
  bool is_complete = true;  ///< No base is missing because of an error.

  ResolvedEntity entity() const;
};

class Lineages {
 public:
  Lineages(Context& context, ValueReader& values);

  /// The bases of an entity that the prefab `writer` declares.
  Inheritance inherit(const EntitySyntax& entity, const ResolvedPrefab& writer);
  /// Makes a prefab available as a base. Call it in order of rank.
  void add(const ResolvedPrefab& prefab, const Lineage& inherited);
  /// The same for a prefab that is too large to use. It passes on nothing.
  void abandon(ResolvedPrefab& prefab);

  /// Counts one entity to which edits are reapplied.
  void count_reapplied() { ++reapplied_; }

 private:
  const Lineage* extend(const Lineage* lineage, const ResolvedPrefab& base, Location where);
  const Lineage* reapply(const Lineage& lineage, const ResolvedPrefab& ancestor, Location where);
  Lineage* followed_by(const Lineage& lineage, const ResolvedPrefab& prefab,
                       const ResolvedEntity& entity);

  Context& context_;
  ValueReader& values_;
  const Lineage* nothing_;
  const ResolvedEntity* unknown_;
  std::vector<const Lineage*> own_;  // By rank.
  std::map<std::pair<const Lineage*, const ResolvedPrefab*>, const Lineage*> extended_;
  std::uint64_t reapplied_ = 0;
  bool exhausted_ = false;
};

}  // namespace prefab::toolchain
