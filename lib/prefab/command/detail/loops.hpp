// A system records the same adds and removes for one entity after another. Such a loop is kept as
// its steps, once, and a row for each entity: the handle, then the values. That takes a third of
// the memory of its commands, and a world can apply it to many entities at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <prefab/command/detail/packed_command.hpp>
#include <prefab/core/detail/aligned_bytes.hpp>
#include <prefab/core/detail/arena.hpp>
#include <prefab/schema/detail/traits.hpp>

namespace prefab::detail {

struct LoopStep {
  Operation operation = Operation::add;  ///< Or `remove`.
  const Type* type = nullptr;
  std::size_t offset = 0;  ///< Of an add's value, in the row.
  /// The `step_key` of the C++ call that last made this step, which spares it a lookup of the type.
  std::uint64_t key = 0;
};

constexpr std::uint64_t step_key(Operation operation, TypeKey type) {
  return type | static_cast<std::uint64_t>(operation);
}

/// Whether a loop can hold its values, which it never patches.
inline bool is_plain_component(const Type& type) {
  return type.role == Role::component && !has(type, has_entity);
}

struct Loop {
  /// How many commands it stands for: a bind and the steps, for each row.
  std::size_t command_count() const { return count * (1 + steps.size()); }

  std::size_t place = 0;  ///< It runs ahead of the command with this index.
  /// How many commands from there on spell it out, and so are passed over.
  std::size_t spelt_out = 0;
  std::span<LoopStep> steps;
  std::size_t first_byte = 0;
  std::size_t stride = 0;
  std::size_t count = 0;
};

/// The loops of one buffer. The last may be open: it then takes all that is recorded, until a
/// command does not fit.
class Loops {
 public:
  Loops() = default;
  Loops(Loops&& other) noexcept { swap(other); }
  Loops& operator=(Loops&& other) noexcept {
    swap(other);
    return *this;
  }

  std::span<const Loop> all() const { return loops_; }
  std::span<Loop> all() { return loops_; }
  const std::byte* rows(const Loop& loop) const { return rows_.data() + loop.first_byte; }
  /// How many commands the closed loops stand for that are not spelt out.
  std::size_t hidden_commands() const { return hidden_commands_; }
  bool is_open() const { return open_.step != nullptr; }
  void clear();

  // While a loop is open, these give the place for a step's value, or null if it does not fit.

  std::byte* continue_row(std::uint64_t key, std::size_t size) {
    if (open_.step->key != key) return nullptr;
    ++open_.step;
    return std::exchange(open_.next, open_.next + size);
  }
  std::byte* start_row(Entity entity, std::uint64_t key, std::size_t size) {
    std::byte* const row = open_.next;
    if (open_.step != open_.last || open_.first->key != key || row > open_.last_room)
      return nullptr;
    open_.step = open_.first + 1;
    open_.next = row + sizeof(Entity) + size;
    store(row, entity);
    return row + sizeof(Entity);
  }

  /// If that step is the one that the open loop expects, makes room for it and learns its key.
  void prepare_step(bool starts_row, Operation operation, const Type* type, std::uint64_t key);

  /// Opens a loop if the last two entities in `commands` got the same adds and removes.
  void open_if_repeated(std::vector<PackedCommand>& commands, Arena& arena,
                        std::uint32_t entity_count);
  /// Records the entities that were reserved meanwhile. The last row, which may be unfinished or
  /// gain patches, becomes commands again.
  void close(std::vector<PackedCommand>& commands, std::uint32_t entity_count) noexcept;

  /// Puts each loop's commands in their place, for all that reads a sealed buffer. They point at
  /// the rows, so nothing may be recorded afterwards.
  void spell_out(std::vector<PackedCommand>& commands);

 private:
  struct Open {
    LoopStep* step = nullptr;  ///< The one that comes next.
    LoopStep* first = nullptr;
    LoopStep* last = nullptr;  ///< A blank one after the others, which nothing fits.
    std::byte* next = nullptr;
    std::byte* last_room = nullptr;  ///< The last place at which a whole row fits.
    std::byte* spare_row = nullptr;  ///< In the arena, so that closing needs no memory.
    std::uint32_t entity_count = 0;  ///< When it was opened.
  };

  void make_room(std::size_t used, std::size_t stride);
  void swap(Loops& other) noexcept;

  Open open_;
  std::vector<Loop> loops_;
  AlignedBytes rows_;
  std::size_t capacity_ = 0;
  std::size_t hidden_commands_ = 0;
};

}  // namespace prefab::detail
