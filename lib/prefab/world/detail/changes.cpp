#include <prefab/world/detail/changes.hpp>

#include <algorithm>
#include <cstring>

#include <prefab/world/detail/query_core.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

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
