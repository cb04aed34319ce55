// A system often edits what it has just called for, and does so again and again:
//
//   call Shot, on @0 add Burning,  call Shot, on @1 add Burning,  call Shot, on @2 add Burning
//
// Each entity would get the last row of one archetype, and leave it at once for the last row of
// another. Making them all and then moving them all comes to the same.
#include <algorithm>
#include <bit>
#include <cstring>

#include <prefab/world/detail/instantiate.hpp>
#include <prefab/world/detail/replayer.hpp>

namespace prefab::detail {
namespace {

constexpr std::ptrdiff_t most_edits = 16;
constexpr std::size_t fewest_repeats = 4;
/// How many commands go by after a look that found no repeats.
constexpr std::size_t look_interval = 32;
/// So that the rows are still in the cache when they move.
constexpr std::size_t most_repeats = 256;

/// The commands after a call and its `bind`, up to the next call. Empty unless that comes soon.
std::span<const PackedCommand> edits_after(const PackedCommand* call, const PackedCommand* end) {
  const PackedCommand* const first = call + 2;
  const PackedCommand* const last = first + std::min(most_edits, end - first);
  const PackedCommand* const next = std::find_if(first, last, [](const PackedCommand& command) {
    return command.operation != Operation::add && command.operation != Operation::remove &&
           command.operation != Operation::set;
  });
  return {first, next != last && next->operation == run_of_calls ? next : first};
}

bool is_same_edit(const PackedCommand& left, const PackedCommand& right) {
  return std::memcmp(&left, &right, offsetof(PackedCommand, type)) == 0 && left.type == right.type;
}

struct Repeats {
  std::size_t count = 0;
  std::size_t row_stride = 0;
};

/// Counts the calls that are like the first in all but their values, and that another call follows.
Repeats count_repeats(const CallRuns& runs, const PackedCommand* call, const PackedCommand* end,
                      std::span<const PackedCommand> edits) {
  const CallRun* run = &runs.runs[call->number];
  const CallRun first = *run;
  const std::size_t period = edits.size() + 2;
  const std::size_t most =
      std::min(most_repeats, static_cast<std::size_t>(end - call - 1) / period);
  const std::uint32_t entity_count = first.last - first.first;
  const auto address = [](const CallRun& one) {
    return reinterpret_cast<std::uintptr_t>(one.rows);
  };
  Repeats repeats{0, address(run[1]) - address(first)};
  auto edited = std::bit_cast<std::uint64_t>(call[1].entity);  // Its index is the low half.
  std::uint32_t number = first.first;
  std::uintptr_t row = address(first);
  for (; repeats.count < most; ++repeats.count, call += period, ++run) {
    if (call->from != call->number + 1 || call[1].operation != Operation::bind ||
        std::bit_cast<std::uint64_t>(call[1].entity) != edited ||
        call[period].operation != run_of_calls ||
        !std::equal(edits.begin(), edits.end(), call + 2, is_same_edit) ||
        run->callee != first.callee || run->count != 1 || run->first != number ||
        std::bit_cast<std::uint64_t>(run->parent) != std::bit_cast<std::uint64_t>(first.parent) ||
        run->given != first.given || run->has_relative_arguments || address(*run) != row) {
      break;
    }
    edited += entity_count;
    number += entity_count;
    row += repeats.row_stride;
  }
  return repeats;
}

/// Where the edits take an entity. Null if one of them needs more than a move and a copy.
Archetype* target_of(Archetypes& archetypes, std::uint32_t archetype,
                     std::span<const PackedCommand> edits) {
  for (const PackedCommand& edit : edits) {
    Store& store = archetypes.store(*edit.type);
    const bool is_there = store.column(archetype) != nullptr;
    if (store.is_gapped) return nullptr;
    if (edit.operation == Operation::set) {
      if (!is_there || has(*edit.type, has_tag)) return nullptr;
    } else if (is_there != (edit.operation == Operation::add)) {
      archetype = archetypes.toggle(archetype, store);
    }
  }
  return &archetypes[archetype];
}

/// Writes the values of `count` repeats into the last rows of an archetype.
void write_edits(const Archetypes& archetypes, const Archetype& archetype,
                 std::span<const PackedCommand> edits, std::size_t count) {
  for (const PackedCommand& edit : edits) {
    const Store& store = archetypes.store(*edit.type);
    std::byte* const values = store.column(archetype.id);
    if (edit.operation == Operation::remove || values == nullptr || store.size == 0) continue;
    std::byte* const first = values + (archetype.size - count) * store.size + edit.offset;
    const std::size_t size = value_size(edit);
    for (std::size_t repeat = 0; repeat < count; ++repeat)
      copy_bytes(first + repeat * store.size, (&edit)[repeat * (edits.size() + 2)].data, size);
  }
}

}  // namespace

PREFAB_NOINLINE std::size_t Replayer::run_edited_calls(Frame& frame, const PackedCommand* call,
                                                       const PackedCommand* end) {
  const CallRun& run = frame.data.call_runs.runs[call->number];
  const SpawnPlan* const plan = callee_plans_[run.callee];
  if (plan == nullptr) return 0;
  const std::span<const PackedCommand> edits = edits_after(call, end);
  const auto [count, row_stride] =
      edits.empty() ? Repeats() : count_repeats(frame.data.call_runs, call, end, edits);
  const std::size_t length = count * (edits.size() + 2);
  const Entity parent = frame.resolve(run.parent);
  const auto place = static_cast<std::size_t>(call - frame.data.commands.data());
  next_look_ = place + (count < fewest_repeats ? look_interval : length);
  if (count < fewest_repeats || !plan->can_stamp(structure_) ||
      (parent && !structure_.is_enabled(parent))) {
    return 0;
  }
  // The edited entity must be alone in its block, or its leaving would disorder the others.
  const std::uint32_t edited = call[1].entity.index - run.first;
  const auto block = std::ranges::find_if(plan->blocks, [&](const BlockPlan& one) {
    return one.entities.size() == 1 && one.entities.front() == edited;
  });
  if (block == plan->blocks.end()) return 0;
  Archetype& from = *block->archetype;
  Archetype* const to = target_of(structure_.archetypes, from.id, edits);
  if (to == nullptr ||
      (to != &from && std::ranges::count(plan->blocks, to, &BlockPlan::archetype) != 0)) {
    return 0;
  }

  const std::size_t first_argument = arguments_.size();
  bind_rows(*plan->data, run.given, run.rows, row_stride, first_argument);
  if (to != &from) structure_.reserve_rows(*to, count);
  instantiate(structure_, *plan,
              {frame.table + run.first, count, arguments_.data() + first_argument, parent.index});
  arguments_.resize(first_argument);
  first_unplaced_ = (&run)[count - 1].last;
  const auto moved = static_cast<std::uint32_t>(count);
  if (to != &from) structure_.move_rows(from, from.size - moved, moved, *to);
  write_edits(structure_.archetypes, *to, edits, count);

  if ((run.given & ParameterTable::seed_bit) == 0)
    frame.next_seed += count * plan->data->seed_count;
  frame.bound = frame.table[run.first + (count - 1) * plan->entity_count + edited];
  return length;
}

}  // namespace prefab::detail
