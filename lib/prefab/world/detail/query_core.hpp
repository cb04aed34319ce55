#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

enum class Need : std::uint8_t { required, optional, excluded };

struct Term {
  const Store* store;
  Need need;
};

/// Which archetypes a query matches. The typed loops are in `Query`.
class QueryCore {
 public:
  QueryCore(const Structure& structure, std::vector<Term> terms);

  const Structure& structure() const { return *structure_; }
  const Store& store(std::size_t term) const { return *terms_[term].store; }
  const std::vector<const Archetype*>& matches() const { return matches_; }
  bool has_gapped() const { return has_gapped_; }
  /// A gapped type that is required, if any. Its entities are then the ones to go through.
  const Store* driver() const { return driver_; }

  /// Takes in the archetypes that are new, and returns how many positions there are to go through:
  /// rows, or with a driver entity indices.
  std::size_t refresh();

  /// Whether the live entity at `index` has all that is required and nothing that is excluded.
  bool accepts(std::uint32_t index) const;

  void expect_unchanged(std::uint64_t version) const {
    expect(structure_->version == version,
           "the world's structure changed inside a query or a system; record the change with a "
           "Recorder, to be applied after");
  }
  [[noreturn]] void throw_gapped() const;

 private:
  const Structure* structure_;
  std::vector<Term> terms_;
  std::vector<const Archetype*> matches_;
  std::uint32_t next_archetype_ = empty_archetype;
  bool has_gapped_ = false;
  const Store* driver_ = nullptr;
};

}  // namespace prefab::detail
