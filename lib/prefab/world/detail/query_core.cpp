#include <prefab/world/detail/query_core.hpp>

#include <algorithm>

#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {
namespace {

bool allows(const Term& term, bool is_present) {
  return term.need == Need::optional || is_present == (term.need == Need::required);
}

const GappedBytes& gapped_of(const StoreView& store) {
  return static_cast<const Store&>(store).gapped;
}

}  // namespace

QueryCore::QueryCore(const Structure& structure, std::vector<Term> terms)
    : structure_(&structure),
      entities_(&structure.entities),
      version_(&structure.version),
      terms_(std::move(terms)) {
  for (const Term& term : terms_) {
    if (!term.store->is_gapped) continue;
    has_gapped_ = true;
    if (driver_ == nullptr && term.need == Need::required) driver_ = term.store;
  }
}

std::size_t QueryCore::refresh() {
  if (driver_ != nullptr) return gapped_of(*driver_).extent();
  for (; next_archetype_ < structure_->archetypes.count(); ++next_archetype_) {
    const auto fits = [&](const Term& term) {
      return term.store->is_gapped || allows(term, term.store->column(next_archetype_) != nullptr);
    };
    if (std::all_of(terms_.begin(), terms_.end(), fits)) {
      matches_.push_back(&structure_->archetypes[next_archetype_]);
    }
  }
  std::size_t rows = 0;
  for (const ArchetypeView* archetype : matches_) rows += archetype->size;
  return rows;
}

bool QueryCore::accepts(std::uint32_t index) const {
  const Slot& slot = structure_->entities.slots()[index];
  return std::all_of(terms_.begin(), terms_.end(), [&](const Term& term) {
    return term.store == driver_ ? allows(term, true)
                                 : allows(term, term.store->find(index, slot) != nullptr);
  });
}

std::size_t QueryCore::next_accepted(std::size_t first, std::size_t last) const {
  const GappedBytes& present = gapped_of(*driver_);
  while ((first = present.next_present(first, last)) != last) {
    if (accepts(static_cast<std::uint32_t>(first))) break;
    ++first;
  }
  return first;
}

void QueryCore::panic_over_change() {
  panic(
      "the world's structure changed inside a query or a system; record the change with a "
      "Recorder, to be applied after");
}

void QueryCore::throw_gapped() const {
  const auto gapped = std::find_if(terms_.begin(), terms_.end(),
                                   [](const Term& term) { return term.store->is_gapped; });
  throw_error({ErrorCode::invalid_argument,
               gapped->store->type->name + " has gapped storage, so it has no spans; use each()"});
}

}  // namespace prefab::detail
