// Calls as a game makes them. Most join a run; the rest become commands in recording_calls.cpp.
#include <algorithm>
#include <bit>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// A buffer that is no prefab has no id, so it is looked for among this many of the last callees.
constexpr std::size_t callees_looked_at = 8;
/// A shorter run would not repay the making of a pattern.
constexpr std::size_t long_run = 8;
constexpr std::size_t rows_ahead = 256;

PREFAB_INLINE bool has_plain_options(const CallOptions& options) {
  return !options.entities && !options.seed && options.forwards.empty();
}

PREFAB_INLINE bool is_same(Entity left, Entity right) {
  return std::bit_cast<std::uint64_t>(left) == std::bit_cast<std::uint64_t>(right);
}

template <class T>
PREFAB_INLINE bool is_full(const std::vector<T>& items) {
  return items.size() == items.capacity();
}

/// There is room, which leaves out the code for growing, and all that its call would cost.
template <class T, class... Parts>
PREFAB_INLINE T& emplace_in_room(std::vector<T>& items, Parts... parts) {
  if (is_full(items)) PREFAB_UNREACHABLE();
  return items.emplace_back(parts...);
}

void push_call_commands(std::vector<PackedCommand>& commands, const BufferData& callee,
                        const CallRun& run, const std::byte* row, std::size_t call) {
  commands.emplace_back(Operation::reserve).number = callee.entity_count;
  callee.parameter_table.for_each_given(run.given, [&](const ParameterTable::Entry& parameter) {
    const std::byte* const value = row + parameter.row_offset;
    PackedCommand& argument = commands.emplace_back(Operation::argument);
    argument.number = parameter.index;
    argument.type = parameter.type;
    argument.data = value;
    for (const std::uint32_t offset : parameter.entity_offsets) {
      if (!is_relative(load<Entity>(value + offset))) continue;
      commands.emplace_back(Operation::patch_entity).offset = static_cast<std::uint16_t>(offset);
    }
  });
  PackedCommand& command = commands.emplace_back(Operation::call);
  command.number = static_cast<std::uint32_t>(call);
  command.entity = run.parent;
}

void push_calls(std::vector<PackedCommand>& commands, std::vector<Call>& calls,
                const Callee& callee, const CallRun& run) {
  const BufferData& theirs = data_of(callee.buffer);
  const ParameterTable& parameters = theirs.parameter_table;
  for (std::uint32_t call = 0; call < run.count; ++call) {
    const std::byte* const row = run.rows + call * parameters.row_size();
    push_call_commands(commands, theirs, run, row, calls.size());
    calls.push_back({callee.buffer, run.first + call * theirs.entity_count, std::nullopt,
                     callee.slot, callee.version});
    if ((run.given & ParameterTable::seed_bit) != 0) {
      calls.back().seed = load<std::uint64_t>(row + parameters.seed_offset());
    }
  }
}

}  // namespace

PREFAB_INLINE bool Recording::ends_with_run() const {
  return !data_.commands.empty() && data_.commands.back().operation == run_of_calls;
}

PREFAB_INLINE bool Recording::is_within_limits(const BufferData& callee) const {
  return data_.entity_count + callee.entity_count <= max_buffer_entities &&
         data_.expanded_size + callee.expanded_size <= max_expanded_size;
}

PREFAB_INLINE void Recording::count_row(const BufferData& callee, std::size_t arguments) {
  CallRuns& runs = data_.call_runs;
  ++runs.runs.back().count;
  runs.hidden_commands += 2 + arguments;
  runs.runs.back().last = data_.entity_count += callee.entity_count;
  data_.expanded_size += callee.expanded_size;
}

PREFAB_NOINLINE bool Recording::pack_with_care(const BufferData& callee, const Arguments& arguments,
                                               std::byte* row, std::uint64_t& given,
                                               std::size_t& relative_count) {
  const ParameterTable& parameters = callee.parameter_table;
  if (parameters.row_size() == 0 || !match_arguments(callee, arguments, 1, bound_arguments_)) {
    return false;
  }
  given = parameters.always_given();
  for (std::uint32_t index = 0; index < bound_arguments_.size(); ++index) {
    const ParameterTable::Entry& parameter = parameters[index];
    const std::byte* const value = bound_arguments_[index].first;
    if (value == nullptr) continue;
    if (check_argument(callee, index, {value, 1, 0})) return false;
    for (const std::uint32_t offset : parameter.entity_offsets) {
      const auto entity = load<Entity>(value + offset);
      if (entity && !needs_no_note(entity)) return false;
      relative_count += is_relative(entity) ? 1 : 0;
    }
    copy_bytes(row + parameter.row_offset, value, parameter.size);
    given |= parameter.bit;
  }
  return true;
}

PREFAB_INLINE bool Recording::add_row(const Callee& callee, const CallOptions& options) {
  const BufferData& theirs = data_of(callee.buffer);
  const ParameterTable& parameters = theirs.parameter_table;
  const Entity parent = options.parent;
  if (options.entities || !options.forwards.empty() || !is_within_limits(theirs) ||
      (parent && !needs_no_note(parent))) [[unlikely]] {
    return false;
  }
  std::byte* const row = data_.arena.allocate(parameters.row_size());
  std::uint64_t given = 0;
  std::size_t relative_count = 0;
  const bool is_plain = parameters.pack(options.args, row, given) &&
                        ((given & parameters.entity_bits()) == 0 || data_.first_real);
  if (!is_plain) [[unlikely]] {
    std::uint64_t bits = 0;
    std::size_t count = 0;
    if (!pack_with_care(theirs, options.args, row, bits, count)) return false;
    given = bits;
    relative_count = count;
  }
  if (options.seed && theirs.seed_count != 0) [[unlikely]] {
    store(row + parameters.seed_offset(), *options.seed);
    given |= ParameterTable::seed_bit;
  }

  CallRuns& runs = data_.call_runs;
  const bool follows_run = ends_with_run();
  const bool joins = follows_run && runs.runs.back().count < max_buffer_entities &&
                     run_end_ == row && open_run_.calls_left == 0 &&
                     runs.runs.back().callee == callee.index && runs.runs.back().given == given &&
                     runs.runs.back().parent == parent;
  open_run_.calls_left = 0;
  if (!joins) {
    close_loop();
    if (is_full(runs.runs)) runs.runs.reserve(2 * runs.runs.size() + 1);
    if (!follows_run && is_full(data_.commands))
      data_.commands.reserve(2 * data_.commands.size() + 1);
    start_run(callee, parent, given, row, follows_run);
    if (data_.call_depth == 0) data_.call_depth = 1;
    if ((given & ParameterTable::results_bit) != 0) data_.calls_formulas = true;
  }
  run_end_ = row + parameters.row_size();
  if (relative_count != 0) runs.runs.back().has_relative_arguments = true;
  count_row(theirs, options.args.size() + relative_count);
  if (!is_plain || options.seed) return true;
  Callee& own = runs.callees[callee.index];
  if (joins) {
    open_run(callee, options.args, row + parameters.row_size());
  } else if (own.calls_until_pattern != 0 && ArgumentPattern::can_be_learnt(options.args)) {
    if (--own.calls_until_pattern == 0) own.pattern = ArgumentPattern(parameters, options.args);
  }
  return true;
}

// A run that has grown to n rows may well grow by several times as many.
PREFAB_NOINLINE void Recording::open_run(const Callee& callee, const Arguments& arguments,
                                         std::byte* next_row) {
  const BufferData& theirs = data_of(callee.buffer);
  if (callee.slot == nullptr || callee_by_slot_[callee.slot->id] != &callee) return;
  const auto times = [](std::uint64_t room, std::uint64_t each) {
    return each == 0 ? max_buffer_entities : room / each;
  };
  const std::size_t row_size = theirs.parameter_table.row_size();
  const auto calls = static_cast<std::size_t>(
      std::min({std::uint64_t{data_.call_runs.runs.back().count} * 4,
                times(data_.arena.room_in_chunk(), row_size),
                times(max_buffer_entities - data_.entity_count, theirs.entity_count),
                times(max_expanded_size - data_.expanded_size, theirs.expanded_size)}));
  data_.arena.allocate(calls * row_size);
  run_end_ = next_row + calls * row_size;
  open_run_ = {callee.slot, callee.version, &theirs, calls, next_row};
  if (data_.call_runs.runs.back().count >= long_run && ArgumentPattern::can_be_learnt(arguments)) {
    run_pattern_ = ArgumentPattern(theirs.parameter_table, arguments);
    open_run_.has_pattern = true;
  }
}

PREFAB_INLINE void Recording::start_run(const Callee& callee, Entity parent, std::uint64_t given,
                                        std::byte* row, bool follows_run) {
  CallRuns& runs = data_.call_runs;
  if (!follows_run) {
    PackedCommand& command = emplace_in_room(data_.commands, run_of_calls);
    command.number = command.from = static_cast<std::uint32_t>(runs.runs.size());
    --runs.hidden_commands;  // Its first call adds them all, and this one is not hidden.
  }
  ++data_.commands.back().from;
  emplace_in_room(runs.runs, callee.index, data_.entity_count, parent, given, row);
}

PREFAB_INLINE EntityRange Recording::last_entities(const Callee& callee) const {
  const std::uint32_t count = data_of(callee.buffer).entity_count;
  return {data_.entity_count - count, count, data_.stamp};
}

const Callee& Recording::admit(const Callee& callee) {
  std::vector<Callee>& callees = data_.call_runs.callees;
  if (callee.slot == nullptr) {
    for (const Callee& known :
         std::span(callees).last(std::min(callees.size(), callees_looked_at))) {
      if (known.slot == nullptr && &data_of(known.buffer) == &data_of(callee.buffer)) return known;
    }
  } else {
    if (callee.slot->id >= callee_by_slot_.size()) callee_by_slot_.resize(callee.slot->id + 1);
    const Callee* const known = callee_by_slot_[callee.slot->id];
    if (known != nullptr && known->version == callee.version) return *known;
  }
  const bool all_move = callees.size() == callees.capacity();
  callees.push_back(callee);
  callees.back().index = static_cast<std::uint32_t>(callees.size() - 1);
  for (const Callee& known : std::span(callees).last(all_move ? callees.size() : 1)) {
    if (known.slot != nullptr && !tries_each_call_of(data_of(known.buffer)))
      callee_by_slot_[known.slot->id] = &known;
  }
  return callees.back();
}

void Recording::forget_runs() {
  CallRuns& runs = data_.call_runs;
  for (const Callee& callee : runs.callees) {
    if (callee.slot != nullptr) callee_by_slot_[callee.slot->id] = nullptr;
  }
  runs.callees.clear();
  runs.runs.clear();
  runs.hidden_commands = 0;
  runs.have_all_entities = data_.entity_count == 0;
  open_run_ = {};
}

PREFAB_INLINE const Callee* Recording::find_callee(Prefab prefab) const {
  const PrefabSlot* const slot = slot_of(prefab);
  if (slot == nullptr || slot->id >= callee_by_slot_.size()) return nullptr;
  const Callee* const callee = callee_by_slot_[slot->id];
  const bool is_current = callee != nullptr && callee->slot == slot &&
                          callee->version == slot->version.load(std::memory_order_acquire);
  return is_current ? callee : nullptr;
}

// For a call that is like the one before it in all but the values.
template <bool ByPattern>
PREFAB_NOINLINE EntityRange Recording::call_in_run(Prefab callee, const CallOptions& options) {
  if (slot_of(callee) != open_run_.slot || !ends_with_run() ||
      open_run_.slot->version.load(std::memory_order_acquire) != open_run_.version ||
      !has_plain_options(options) || !is_same(options.parent, data_.call_runs.runs.back().parent))
      [[unlikely]] {
    return call_apart(callee, options);
  }
  const BufferData& theirs = *open_run_.callee;
  if constexpr (ByPattern) {
    if (!run_pattern_.pack(options.args, open_run_.next_row)) [[unlikely]] {
      return call_in_run<false>(callee, options);
    }
  } else {
    std::uint64_t given = 0;
    if (!theirs.parameter_table.pack(options.args, open_run_.next_row, given) ||
        given != data_.call_runs.runs.back().given) [[unlikely]] {
      return call_apart(callee, options);
    }
  }
  const EntityRange entities{data_.entity_count, theirs.entity_count, data_.stamp};
  prefetch(open_run_.next_row, rows_ahead);
  --open_run_.calls_left;
  open_run_.next_row += theirs.parameter_table.row_size();
  count_row(theirs, options.args.size());
  return entities;
}

// For a call that is like an earlier one of its prefab, but starts a run, for which there is room.
PREFAB_NOINLINE PREFAB_FLATTEN EntityRange Recording::call_alone(Prefab callee,
                                                                 const CallOptions& options) {
  const Callee* const known = find_callee(callee);
  if (known == nullptr || !has_plain_options(options) ||
      (!is_same(options.parent, {}) && !needs_no_note(options.parent))) [[unlikely]] {
    return call_apart(callee, options);
  }
  const BufferData& theirs = data_of(known->buffer);
  const std::size_t row_size = theirs.parameter_table.row_size();
  if (!is_within_limits(theirs) || row_size > data_.arena.room_in_chunk()) [[unlikely]] {
    return call_apart(callee, options);
  }
  std::byte* const row = data_.arena.next();
  prefetch(row, rows_ahead);
  if (!known->pattern.pack(options.args, row)) [[unlikely]] {
    return call_apart(callee, options);
  }
  const std::vector<CallRun>& runs = data_.call_runs.runs;
  prefetch(&runs.back(), rows_ahead);
  const bool follows_run = data_.commands.back().operation == run_of_calls;
  if ((follows_run
           ? runs.back().callee == known->index && is_same(runs.back().parent, options.parent)
           : data_.loops.is_open() || is_full(data_.commands)) ||
      is_full(runs)) [[unlikely]] {
    return call_apart(callee, options);
  }
  const EntityRange entities{data_.entity_count, theirs.entity_count, data_.stamp};
  start_run(*known, options.parent, known->pattern.given(), row, follows_run);
  count_row(theirs, options.args.size());
  data_.arena.take(row_size);
  run_end_ = row + row_size;
  return entities;
}

EntityRange Recording::call(Prefab callee, const CallOptions& options) {
  if (open_run_.calls_left == 0) return call_alone(callee, options);
  return open_run_.has_pattern ? call_in_run<true>(callee, options)
                               : call_in_run<false>(callee, options);
}

PREFAB_NOINLINE EntityRange Recording::call_apart(Prefab callee, const CallOptions& options) {
  const Callee* const known = find_callee(callee);
  if (known != nullptr && add_row(*known, options)) [[likely]] {
    return last_entities(*known);
  }
  return look_up_and_call(callee, options);
}

PREFAB_NOINLINE EntityRange Recording::look_up_and_call(Prefab callee, const CallOptions& options) {
  // The version is read first: if a reload comes between, the prefab is only looked up once more.
  PrefabSlot* const slot = slot_of(callee);
  const std::uint64_t version = slot == nullptr ? 0 : slot->version.load(std::memory_order_acquire);
  const Result<Buffer> buffer = callee.buffer();
  if (!buffer) {
    if (skips_refused_calls) return skip_call(buffer.error(), 1, options);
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
  if (skips_refused_calls && theirs.registry == data_.registry) {
    if (const Result<> tried = try_call(callee.buffer, options); !tried) {
      return skip_call(callee.slot == nullptr
                           ? tried.error()
                           : about_prefab(callee.slot->name.view(), tried.error()),
                       theirs.entity_count, options);
    }
  }
  const bool fits_a_row = theirs.formulas.empty() || theirs.parameter_table.row_size() != 0;
  if (theirs.flat && fits_a_row && theirs.registry == data_.registry) {
    const Callee& known = admit(callee);
    if (add_row(known, options)) return last_entities(known);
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
  call(callee.buffer, entities.first, options.parent, options.args, options.forwards, options.seed);
  if (!error_) {
    data_.calls.back().slot = callee.slot;
    data_.calls.back().version = callee.version;
  }
  return entities;
}

void Recording::spell_out_runs() {
  CallRuns& runs = data_.call_runs;
  std::vector<PackedCommand>& commands = data_.commands;
  if (runs.runs.empty()) return forget_runs();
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
    for (const CallRun& run : runs.of(commands[index])) {
      push_calls(spare_commands_, data_.calls, runs.callees[run.callee], run);
    }
  }
  move_loops_at(commands.size());
  commands.swap(spare_commands_);
  forget_runs();
}

}  // namespace prefab::detail
