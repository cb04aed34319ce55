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
  for (; next_archetype_ < structure_->archetypes.count(); ++next_archetype_) {
    if (hidden_ != nullptr && hidden_->column(next_archetype_) != nullptr) continue;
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

Changes::Changes(const QueryCore& query) : entities_(&query.entities()) {
  for (const Term& term : query.terms()) {
    if (!term.must_have_changed || term.store->size == 0) continue;
    stores_.push_back(term.store);
    row_size_ += term.store->size;
  }
}

void Changes::begin(std::size_t extent) {
  rows_.resize(entities_->slot_count() * row_size_);
  // A system with no entities is not run, and yet has seen that there are none.
  if (std::exchange(has_run_, extent == 0)) ++run_;
}

bool Changes::differs(Entity entity) {
  std::byte* const row = &rows_[entity.index * row_size_];
  const auto head = load<Head>(row);
  if (head.generation != entity.generation || run_ - head.run > 1) return true;
  const Slot& slot = entities_->slots()[entity.index];
  const std::byte* seen = row + sizeof(Head);
  for (const StoreView* each : stores_) {
    if (std::memcmp(seen, each->find(entity.index, slot), each->size) != 0) return true;
    seen += each->size;
  }
  store(row, Head{entity.generation, run_});
  return false;
}

void Changes::remember(Entity entity) {
  if (is_counting) return;
  std::byte* seen = &rows_[entity.index * row_size_];
  store(seen, Head{entity.generation, run_});
  seen += sizeof(Head);
  const Slot& slot = entities_->slots()[entity.index];
  for (const StoreView* each : stores_) {
    copy_bytes(seen, each->find(entity.index, slot), each->size);
    seen += each->size;
  }
}

}  // namespace prefab::detail
