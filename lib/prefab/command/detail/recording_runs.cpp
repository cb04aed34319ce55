// Calls as a game makes them. Most join a run; the rest become commands in recording_calls.cpp.
#include <algorithm>
#include <bit>

#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// A buffer that is no prefab has no id, so it is looked for among this many of the last callees.
constexpr std::uint32_t callees_looked_at = 8;

void push_call_commands(std::vector<PackedCommand>& commands, const BufferData& callee,
                        const CallRun& run, const std::byte* row, std::size_t call) {
  commands.emplace_back(Operation::reserve).number = callee.entity_count;
  for (std::uint64_t rest = run.given; rest != 0; rest &= rest - 1) {
    const ParameterTable::Entry& parameter = callee.parameter_table[std::countr_zero(rest)];
    const std::byte* const value = row + parameter.row_offset;
    PackedCommand& argument = commands.emplace_back(Operation::argument);
    argument.number = parameter.index;
    argument.type = parameter.type;
    argument.data = value;
    for (const std::uint32_t offset : parameter.entity_offsets) {
      if (!is_relative(load<Entity>(value + offset))) continue;
      commands.emplace_back(Operation::patch_entity).offset = static_cast<std::uint16_t>(offset);
    }
  }
  PackedCommand& command = commands.emplace_back(Operation::call);
  command.number = static_cast<std::uint32_t>(call);
  command.entity = run.parent;
}

}  // namespace

PREFAB_INLINE bool Recording::add_to_run(std::uint32_t callee, const CallOptions& options) {
  CallRuns& runs = data_.call_runs;
  const BufferData& theirs = data_of(runs.callees[callee].buffer);
  const Entity parent = options.parent;
  if (options.entities || !options.forwards.empty() || (parent && !needs_no_note(parent)) ||
      data_.entity_count + theirs.entity_count > max_buffer_entities ||
      data_.expanded_size + theirs.expanded_size > max_expanded_size) [[unlikely]] {
    return false;
  }

  const std::size_t row_size = theirs.parameter_table.row_size();
  std::byte* const row = data_.arena.allocate(row_size);
  std::size_t relative_count = 0;
  const auto accepts = [&](Entity entity) {
    relative_count += is_relative(entity) ? 1 : 0;
    return needs_no_note(entity) || !entity;
  };
  const auto keep = [row](const ParameterTable::Entry& parameter, const std::byte* value) {
    copy_fresh_bytes(row + parameter.row_offset, value, parameter.size);
  };
  const std::optional<std::uint64_t> given =
      theirs.parameter_table.match(theirs, options.args, accepts, keep);
  if (!given) [[unlikely]] {
    return false;
  }

  const auto fits = [&](const CallRun& run) {
    return run.callee == callee && run.given == *given && run.parent == parent;
  };
  if (run_end_.second != row || run_end_.first != data_.commands.size() || runs.runs.empty() ||
      !fits(runs.runs.back())) {
    start_run(callee, parent, *given, row);
  }
  CallRun& run = runs.runs.back();
  ++run.count;
  if (relative_count != 0) run.has_relative_arguments = true;
  run_end_.second = row + row_size;
  runs.hidden_commands += 2 + options.args.size() + relative_count;
  data_.entity_count += theirs.entity_count;
  data_.expanded_size += theirs.expanded_size;
  return true;
}

void Recording::start_run(std::uint32_t callee, Entity parent, std::uint64_t given,
                          const std::byte* row) try {
  close_loop();
  CallRuns& runs = data_.call_runs;
  const auto index = static_cast<std::uint32_t>(runs.runs.size());
  runs.runs.emplace_back() = {callee, data_.entity_count, 0, parent, given, row, false};
  push(run_of_calls).number = index;
  --runs.hidden_commands;  // Its first call adds them all, and this one is not hidden.
  run_end_.first = data_.commands.size();
  data_.call_depth = std::max(data_.call_depth, 1U);
} catch (...) {
  fail_and_rethrow();
}

PREFAB_INLINE EntityRange Recording::last_entities(std::uint32_t callee) const {
  const std::uint32_t count = data_of(data_.call_runs.callees[callee].buffer).entity_count;
  return {data_.entity_count - count, count, data_.stamp};
}

std::uint32_t Recording::admit(const Callee& callee) {
  std::vector<Callee>& callees = data_.call_runs.callees;
  const auto last = static_cast<std::uint32_t>(callees.size());
  const auto is_it = [&](std::uint32_t index) {
    return index < last && callees[index].slot == callee.slot &&
           callees[index].version == callee.version &&
           &data_of(callees[index].buffer) == &data_of(callee.buffer);
  };
  if (callee.slot == nullptr) {
    for (std::uint32_t index = last - std::min(last, callees_looked_at); index < last; ++index) {
      if (is_it(index)) return index;
    }
  } else {
    if (callee.slot->id >= callee_by_slot_.size()) callee_by_slot_.resize(callee.slot->id + 1);
    std::uint32_t& index = callee_by_slot_[callee.slot->id];
    if (is_it(index)) return index;
    index = last;
  }
  callees.push_back(callee);
  return last;
}

EntityRange Recording::call(Prefab callee, const CallOptions& options) {
  const PrefabSlot* const slot = slot_of(callee);
  if (slot != nullptr && slot->id < callee_by_slot_.size()) [[likely]] {
    const std::vector<Callee>& callees = data_.call_runs.callees;
    const std::uint32_t index = callee_by_slot_[slot->id];
    if (index < callees.size() && callees[index].slot == slot &&
        callees[index].version == slot->version.load(std::memory_order_acquire) &&
        add_to_run(index, options)) [[likely]] {
      return last_entities(index);
    }
  }
  return look_up_and_call(callee, options);
}

PREFAB_NOINLINE EntityRange Recording::look_up_and_call(Prefab callee, const CallOptions& options) {
  // The version is read first: if a reload comes between, the prefab is only looked up once more.
  const PrefabSlot* const slot = slot_of(callee);
  const std::uint64_t version = slot == nullptr ? 0 : slot->version.load(std::memory_order_acquire);
  const Result<Buffer> buffer = callee.buffer();
  if (!buffer) {
    fail(buffer.error().message, buffer.error().code);
    // Sealing will report that. Until then the caller can go on to use the root.
    return options.entities ? *options.entities : EntityRange{reserve(1), 1, data_.stamp};
  }
  const bool was_sound = !error_;
  const EntityRange entities = call(Callee{*buffer, slot, version}, options);
  if (was_sound && error_) error_->message += ", in a call of the prefab " + quote(callee.name());
  return entities;
}

EntityRange Recording::call(const Buffer& callee, const CallOptions& options) {
  return call(Callee{callee}, options);
}

EntityRange Recording::call(const Callee& callee, const CallOptions& options) {
  const BufferData& theirs = data_of(callee.buffer);
  if (theirs.flat && theirs.registry == data_.registry) {
    const std::uint32_t index = admit(callee);
    if (add_to_run(index, options)) return last_entities(index);
  }
  const std::uint32_t count = theirs.entity_count;
  const EntityRange entities =
      options.entities ? *options.entities : EntityRange{reserve(count), count, data_.stamp};
  if (entities.count != count) {
    fail("a call is given " + std::to_string(entities.count) + " entities to fill, not " +
         std::to_string(count));
    return entities;
  }
  if (count != 0 && entities.detail != relative_generation) note_entity(entities[0], next_index());
  call(callee.buffer, entities.first, options.parent, options.args, options.forwards);
  return entities;
}

void Recording::spell_out_runs() {
  CallRuns& runs = data_.call_runs;
  std::vector<PackedCommand>& commands = data_.commands;
  if (runs.runs.empty()) return runs.clear();
  std::size_t call_count = data_.calls.size();
  for (const CallRun& run : runs.runs) call_count += run.count;
  data_.calls.reserve(call_count);
  spare_commands_.clear();
  spare_commands_.reserve(commands.size() + runs.hidden_commands);

  // Nothing can throw from here on.
  std::span<Loop> loops = data_.loops.all();
  const auto move_loops_at = [&](std::size_t place) {
    for (; !loops.empty() && loops.front().place == place; loops = loops.subspan(1)) {
      loops.front().place = spare_commands_.size();
    }
  };
  for (std::size_t index = 0; index < commands.size(); ++index) {
    move_loops_at(index);
    if (commands[index].operation != run_of_calls) {
      spare_commands_.push_back(commands[index]);
      continue;
    }
    const CallRun& run = runs.runs[commands[index].number];
    const Buffer& callee = runs.callees[run.callee].buffer;
    const BufferData& theirs = data_of(callee);
    for (std::size_t row = 0; row < run.count; ++row) {
      push_call_commands(spare_commands_, theirs, run,
                         run.rows + row * theirs.parameter_table.row_size(), data_.calls.size());
      data_.calls.push_back(
          {callee, run.first + static_cast<std::uint32_t>(row) * theirs.entity_count});
    }
  }
  move_loops_at(commands.size());
  commands.swap(spare_commands_);
  runs.clear();
}

}  // namespace prefab::detail
