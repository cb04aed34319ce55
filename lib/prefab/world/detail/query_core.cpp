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

/// After a rollback a world has archetypes that it did not have then, so their age must not show.
void put_in_order(std::vector<const ArchetypeView*>& matches, std::size_t sorted) {
  const auto comes_before = [](const ArchetypeView* left, const ArchetypeView* right) {
    return static_cast<const Archetype*>(left)->comes_before(*static_cast<const Archetype*>(right));
  };
  if (matches.size() - sorted > 16) return std::sort(matches.begin(), matches.end(), comes_before);
  for (auto next = matches.begin() + static_cast<std::ptrdiff_t>(sorted); next != matches.end();
       ++next)
    std::rotate(std::upper_bound(matches.begin(), next, *next, comes_before), next, next + 1);
}

}  // namespace

QueryCore::QueryCore(const Structure& structure, std::vector<Term> terms)
    : structure_(&structure),
      entities_(&structure.entities),
      version_(&structure.version),
      terms_(std::move(terms)),
      hidden_(&structure.archetypes.disabled()) {
  for (const Term& term : terms_) {
    if (term.store == hidden_) hidden_ = nullptr;
    if (!term.store->is_gapped) continue;
    has_gapped_ = true;
    if (driver_ == nullptr && term.need == Need::required) driver_ = term.store;
  }
}

std::size_t QueryCore::refresh() {
  if (driver_ != nullptr) return gapped_of(*driver_).extent();
  const std::size_t known = matches_.size();
  for (; next_archetype_ < structure_->archetypes.count(); ++next_archetype_) {
    if (hidden_ != nullptr && hidden_->column(next_archetype_) != nullptr) continue;
    const auto fits = [&](const Term& term) {
      return term.store->is_gapped || allows(term, term.store->column(next_archetype_) != nullptr);
    };
    if (std::all_of(terms_.begin(), terms_.end(), fits)) {
      matches_.push_back(&structure_->archetypes[next_archetype_]);
    }
  }
  if (matches_.size() != known) put_in_order(matches_, known);
  std::size_t rows = 0;
  for (const ArchetypeView* archetype : matches_) rows += archetype->size;
  return rows;
}

Entity QueryCore::entity_at(std::size_t position) const {
  if (driver_ != nullptr) return entities_->at(static_cast<std::uint32_t>(position));
  auto archetype = matches_.begin();
  while (position >= (*archetype)->size) position -= (*archetype++)->size;
  return (*archetype)->entities[position];
}

bool QueryCore::accepts(std::uint32_t index) const {
  const Slot& slot = structure_->entities.slots()[index];
  if (hidden_ != nullptr && hidden_->column(slot.archetype) != nullptr) return false;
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
