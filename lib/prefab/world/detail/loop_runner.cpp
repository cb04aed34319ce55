#include <prefab/world/detail/loop_runner.hpp>

#include <algorithm>
#include <cstring>

namespace prefab::detail {
namespace {

/// New entities are placed this many at a time, so that their rows are still in the cache when
/// each step's values are copied out of them.
constexpr std::size_t placed_at_once = 256;

class LoopRunner {
 public:
  LoopRunner(Structure& structure, const Loop& loop, const std::byte* rows, const Entity* table)
      : structure_(structure), loop_(loop), rows_(rows), table_(table) {}

  std::size_t run(Fold& fold) {
    const bool needs_fold =
        structure_.is_listened_to() ||
        std::any_of(loop_.steps.begin(), loop_.steps.end(),
                    [](const LoopStep& step) { return step.type->storage == Storage::gapped; });
    std::size_t skipped = 0;
    for (std::size_t row = 0; row < loop_.count;) {
      if (!structure_.entities.is_alive(entity_at(row))) {
        skipped += loop_.steps.size();
        ++row;
      } else if (needs_fold) {
        fold_row(fold, row++);
      } else {
        row += run_block(row);
      }
    }
    return skipped;
  }

 private:
  const std::byte* row_at(std::size_t row) const { return rows_ + row * loop_.stride; }

  static Entity resolve(const std::byte* row, const Entity* table) {
    const auto entity = load<Entity>(row);
    return is_relative(entity) ? table[entity.index] : entity;
  }
  Entity entity_at(std::size_t row) const { return resolve(row_at(row), table_); }

  void fold_row(Fold& fold, std::size_t row) {
    fold.begin(entity_at(row));
    for (const LoopStep& step : loop_.steps) {
      Store& store = structure_.archetypes.store(*step.type);
      step.operation == Operation::add ? fold.add(store, row_at(row) + step.offset)
                                       : fold.remove(store);
    }
    fold.flush();
  }

  /// Runs the row of a live entity, and as many after it as can go along. Returns how many.
  std::size_t run_block(std::size_t row) {
    const Slot slot = structure_.entities.slots()[entity_at(row).index];
    Archetype& from = structure_.archetypes[slot.archetype];
    Archetype& to = target_of(from.id);
    const std::size_t first = &from == &to ? slot.row : to.size;
    std::size_t count = 0;
    if (from.id == unplaced_archetype) {
      count = place_new(row, to);
    } else {
      count = count_neighbours(row, {from.entities + slot.row, from.entities + from.size});
      if (&from != &to) structure_.move_rows(from, slot.row, static_cast<std::uint32_t>(count), to);
    }
    for (const LoopStep& step : loop_.steps) {
      if (step.operation != Operation::add) continue;
      const Store& store = structure_.archetypes.store(*step.type);
      if (std::byte* const values = store.column(to.id)) {
        copy_strided(values + first * store.size, store.size, row_at(row) + step.offset,
                     loop_.stride, store.size, count);
      }
    }
    return count;
  }

  Archetype& target_of(std::uint32_t from) {
    if (from == last_from_) return *last_target_;
    std::uint32_t target = from == unplaced_archetype ? empty_archetype : from;
    for (const LoopStep& step : loop_.steps) {
      Store& store = structure_.archetypes.store(*step.type);
      if ((step.operation == Operation::add) == (store.column(target) == nullptr)) {
        target = structure_.archetypes.toggle(target, store);
      }
    }
    last_from_ = from;
    return *(last_target_ = &structure_.archetypes[target]);
  }

  std::size_t place_new(std::size_t first, Archetype& to) {
    structure_.reserve_rows(to, 1);
    const std::size_t most =
        std::min({placed_at_once, loop_.count - first, std::size_t{to.spare_rows()}});
    const std::byte* row = row_at(first);
    std::size_t count = 0;
    for (; count < most; ++count, row += loop_.stride) {
      const Entity entity = resolve(row, table_);
      if (!structure_.entities.is_unplaced(entity)) break;
      to.entities[to.size] = entity;
      structure_.entities.slots()[entity.index].place(to.id, to.size++);
    }
    ++structure_.version;
    return count;
  }

  std::size_t count_neighbours(std::size_t first, std::span<const Entity> neighbours) const {
    const std::size_t most = std::min(loop_.count - first, neighbours.size());
    const std::size_t stride = loop_.stride;
    const std::byte* row = row_at(first);
    std::size_t count = 1;
    // Relative handles that were placed earlier simply go one at a time.
    while (count < most && std::memcmp(row += stride, &neighbours[count], sizeof(Entity)) == 0) {
      ++count;
    }
    return count;
  }

  Structure& structure_;
  const Loop& loop_;
  const std::byte* rows_;
  const Entity* table_;
  std::uint32_t last_from_ = dead_archetype;
  Archetype* last_target_ = nullptr;
};

}  // namespace

std::size_t run_loop(Structure& structure, Fold& fold, const Loop& loop, const std::byte* rows,
                     const Entity* table) {
  return LoopRunner(structure, loop, rows, table).run(fold);
}

}  // namespace prefab::detail
