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

Changes::Changes(const QueryCore& query) : entities_(&query.entities()) {
  for (const Term& term : query.terms()) {
    if (!term.must_have_changed || term.store->size == 0) continue;
    stores_.push_back(term.store);
    row_size_ += term.store->size;
  }
  join(&query.structure().queries_for_changes);
}

Changes::Changes(const Changes& other)
    : memory(other.memory),
      entities_(other.entities_),
      stores_(other.stores_),
      row_size_(other.row_size_) {
  join(other.list_);
}

Changes::Changes(Changes&& other) noexcept
    : memory(std::move(other.memory)),
      entities_(other.entities_),
      stores_(std::move(other.stores_)),
      row_size_(other.row_size_) {
  take_place_of(other);
}

Changes& Changes::operator=(Changes other) noexcept {
  leave_snapshots();
  memory = std::move(other.memory);
  entities_ = other.entities_;
  stores_ = std::move(other.stores_);
  row_size_ = other.row_size_;
  take_place_of(other);
  return *this;
}

Changes::List::~List() {
  for (const auto& [number, changes] : members) changes->list_ = nullptr;
}

void Changes::join(List* list) {
  if (list != nullptr) list->members.emplace_back(++list->last_number, this);
  list_ = list;
}

void Changes::take_place_of(Changes& other) noexcept {
  list_ = std::exchange(other.list_, nullptr);
  if (list_ == nullptr) return;
  for (auto& [number, changes] : list_->members) {
    if (changes == &other) changes = this;
  }
}

void Changes::leave_snapshots() noexcept {
  if (list_ == nullptr) return;
  std::erase_if(std::exchange(list_, nullptr)->members,
                [this](const auto& member) { return member.second == this; });
}

void Changes::begin(std::size_t extent) {
  memory.rows.resize(entities_->slot_count() * row_size_);
  // A system with no entities is not run, and yet has seen that there are none.
  if (std::exchange(memory.has_run, extent == 0)) ++memory.run;
}

inline bool Changes::is_as_seen(Entity entity, std::uint32_t met) const {
  const std::byte* seen = &memory.rows[entity.index * row_size_];
  const auto head = load<Head>(seen);
  if (head.generation != entity.generation || head.run - met > memory.run - met) return false;
  const Slot& slot = entities_->slots()[entity.index];
  seen += sizeof(Head);
  for (const StoreView* each : stores_) {
    if (std::memcmp(seen, each->find(entity.index, slot), each->size) != 0) return false;
    seen += each->size;
  }
  return true;
}

bool Changes::differs(Entity entity) {
  if (!is_as_seen(entity, memory.run - 1)) return true;
  store(&memory.rows[entity.index * row_size_], Head{entity.generation, memory.run});
  return false;
}

bool Changes::has_components(Entity entity) const {
  return std::all_of(stores_.begin(), stores_.end(), [&](const StoreView* each) {
    return each->find(entity.index, entities_->slots()[entity.index]) != nullptr;
  });
}

std::string Changes::watched_names() const {
  std::string names;
  for (const StoreView* each : stores_)
    names.append(names.empty() ? "" : ",").append(each->type->name);
  return names;
}

bool Changes::has_seen(Entity entity) const {
  return entity.index * row_size_ < memory.rows.size() && has_components(entity) &&
         is_as_seen(entity, memory.run - (memory.has_run ? 0 : 1));
}

void Changes::start_afresh() {
  memory.rows.resize(entities_->slot_count() * row_size_);
  forget();
  memory.has_run = true;
}

void Changes::take_as_seen(Entity entity) {
  if (has_components(entity)) remember(entity);
}

void Changes::remember(Entity entity) {
  if (is_counting) return;
  std::byte* seen = &memory.rows[entity.index * row_size_];
  store(seen, Head{entity.generation, memory.run});
  seen += sizeof(Head);
  const Slot& slot = entities_->slots()[entity.index];
  for (const StoreView* each : stores_) {
    copy_bytes(seen, each->find(entity.index, slot), each->size);
    seen += each->size;
  }
}

}  // namespace prefab::detail
