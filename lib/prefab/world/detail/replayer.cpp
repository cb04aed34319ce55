#include <prefab/world/detail/replayer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/loop_runner.hpp>

namespace prefab::detail {

Result<> check_options(const Structure& structure, const BufferData& data,
                       const SpawnOptions& options) {
  if (options.parent && !structure.entities.is_alive(options.parent)) {
    return Error{ErrorCode::dead_entity,
                 fmt::format("the parent {} is not alive", entity_to_string(options.parent))};
  }
  if (!options.entities.empty() && options.entities.size() < data.entity_count) {
    return Error{
        ErrorCode::invalid_argument,
        fmt::format("there is room for {} to be handed back, but it has {}",
                    counted(options.entities.size(), "entity", "entities"), data.entity_count)};
  }
  return {};
}

Result<> Replayer::check_extensions(const BufferData& data) const {
  for (const ExtensionUse& use : data.extensions) {
    const auto found = extensions_.find(use.name.view());
    if (found == extensions_.end()) {
      return Error{ErrorCode::not_found, "the world has no extension " + quote(use.name.view())};
    }
    if (found->second.type != use.type) {
      return Error{ErrorCode::invalid_command,
                   fmt::format("the extension {} takes {}, but is given {}", quote(use.name.view()),
                               found->second.type->name, use.type->name)};
    }
  }
  return {};
}

Result<ReplayReport> Replayer::replay(const BufferData& data, const SpawnOptions& options) {
  if (const Result<> fit = check_options(structure_, data, options); !fit) return fit.error();
  if (const Result<> known = check_extensions(data); !known) return known.error();
  if (const Result<> bound = bind_arguments(data, options.args, 1, arguments_); !bound)
    return bound.error();
  report_ = {};
  next_look_ = 0;
  argument_values_.clear();
  callee_plans_.assign(data.call_runs.callees.size(), nullptr);
  const Entity* const handles = structure_.entities.peek(data.entity_count);
  table_.assign(handles, handles + data.entity_count);

  Frame frame{data, table_.data(), 0, options.seed.value_or(structure_.next_seed)};
  if (const Result<> own = work_out_formulas(frame); !own) return own.error();
  Frame trial = frame;
  if (const Result<> called = try_formulas_of_calls(trial); !called) return called.error();
  if (!options.seed) structure_.next_seed = trial.next_seed;

  reserve_entities(data);
  const OnFailure tidy([this] { discard_the_rest(); });
  run(frame);
  place_the_rest();
  adopt_roots(table_.data(), data.entity_count, options.parent);
  if (!options.entities.empty()) std::copy(table_.begin(), table_.end(), options.entities.begin());
  if (!table_.empty()) report_.root = table_.front();
  return report_;
}

template <class Visit>
void Replayer::for_each_marked(const Visit& visit) const {
  if (!has_marked_) return;
  std::size_t next = 0;
  for (const CallRun& run : unmarked_runs_) {
    if (run.first != next) visit(next, run.first);
    next = run.last;
  }
  visit(next, table_.size());
}

void Replayer::mark_unplaced(std::size_t first, std::size_t last) noexcept {
  Slot* const slots = structure_.entities.slots();
  for (; first < last; ++first) slots[table_[first].index].archetype = unplaced_archetype;
}

// Reserving all at once cannot be told from doing it command by command, and it lets a value refer
// to the entities of a later call.
void Replayer::reserve_entities(const BufferData& data) {
  structure_.entities.take(table_.size());
  unmarked_runs_ = data.extensions.empty() ? data.call_runs.runs : std::span<const CallRun>();
  has_marked_ = unmarked_runs_.empty() || !data.call_runs.have_all_entities;
  first_unplaced_ = 0;
  for_each_marked([this](std::size_t first, std::size_t last) { mark_unplaced(first, last); });
}

void Replayer::place_the_rest() {
  for_each_marked([this](std::size_t first, std::size_t last) {
    for (const Entity entity : std::span(table_).subspan(first, last - first)) {
      if (structure_.entities.is_unplaced(entity)) structure_.move(entity, empty_archetype);
    }
  });
}

void Replayer::discard_the_rest() noexcept {
  fold_.discard();
  for (const CallRun& run : unmarked_runs_) {
    mark_unplaced(std::max<std::size_t>(run.first, first_unplaced_), run.last);
  }
  Forest& hierarchy = structure_.entities.hierarchy;
  for (const Entity entity : table_) {
    if (!structure_.entities.is_unplaced(entity)) continue;
    while (hierarchy[entity.index].first_child != 0)
      hierarchy.detach(hierarchy[entity.index].first_child);
    if (structure_.origins != nullptr) structure_.origins->release(entity.index);
    structure_.destroy_silently(entity);
  }
}

/// Returns false, and counts the command, if the bound entity is dead.
inline bool Replayer::start_folding(Frame& frame) {
  if (frame.is_folding) return true;
  if (!structure_.entities.is_alive(frame.bound)) {
    ++report_.skipped;
    return false;
  }
  fold_.begin(frame.bound);
  frame.is_folding = true;
  return true;
}

PREFAB_NOINLINE void Replayer::flush() { fold_.flush(); }

PREFAB_INLINE void Replayer::stop_folding(Frame& frame) {
  if (!frame.is_folding) return;
  frame.is_folding = false;
  flush();
}

const std::byte* Replayer::patched_value(const Frame& frame, const PackedCommand*& command,
                                         Arena& arena) {
  const std::byte* source = command->data;
  std::byte* value = arena.copy(source, value_size(*command));
  while (command != &frame.data.commands.back() && is_patch(command[1])) {
    const PackedCommand& patch = *++command;
    if (patch.operation == Operation::patch_parameter) {
      const std::byte* argument = arguments_[frame.first_argument + patch.number].first;
      if (argument == nullptr) argument = frame.data.parameters[patch.number].default_value.data();
      copy_bytes(value + patch.offset, argument + patch.from, patch.type->size);
    } else if (const auto entity = load<Entity>(source + patch.offset);
               is_own(frame.data, entity)) {  // A borrowed value may have changed.
      store(value + patch.offset, frame.resolve(entity));
    }
  }
  return value;
}

void Replayer::run(Frame frame) {
  if (!frame.data.streamed.empty()) plans_.streamed.keep(frame.data);
  const Loops& loops = frame.data.loops;
  std::size_t next = 0;
  for (const Loop& loop : loops.all()) {
    run_commands(frame, next, loop.place);
    report_.skipped += run_loop(structure_, fold_, loop, loops.rows(loop), frame.table);
    next = loop.place + loop.spelt_out;
  }
  run_commands(frame, next, frame.data.commands.size());
}

/// The short way for a call that stands between other commands, if its callee has run before.
PREFAB_NOINLINE bool Replayer::stamp_lone_call(const Frame& frame, const CallRun& run) {
  const SpawnPlan* const plan = callee_plans_[run.callee];
  if (run.count != 1 || run.has_relative_arguments || plan == nullptr ||
      !plan->can_stamp(structure_)) {
    return false;
  }
  std::uint32_t parent = 0;
  if (std::bit_cast<std::uint64_t>(run.parent) != 0) {
    if (!structure_.is_enabled(frame.resolve(run.parent))) return false;
    parent = frame.resolve(run.parent).index;
  }
  const Entity* const table = frame.table + run.first;
  const Stencil& stencil = *plan->stencil;
  const bool is_made =
      stencil.is_single()
          ? Stamp<true>(stencil).make(structure_, table, run.rows, run.given, parent)
          : Stamp<false>(stencil).make(structure_, table, run.rows, run.given, parent);
  if (is_made) first_unplaced_ = run.last;
  return is_made;
}

PREFAB_NOINLINE void Replayer::run_runs(Frame& frame, std::span<const CallRun> runs) {
  // A callee has a plan only where no extension runs, so nobody can start to listen meanwhile.
  Structure& structure = structure_;
  const bool is_heard = structure.is_listened_to();
  const SpawnPlan* const* const plans = callee_plans_.data();
  for (const CallRun& run : runs) {
    const SpawnPlan* const plan = plans[run.callee];
    const bool is_one_root = !is_heard && plan != nullptr && plan->is_single_stencil &&
                             run.count == 1 && !run.has_relative_arguments &&
                             std::bit_cast<std::uint64_t>(run.parent) == 0;
    if (is_one_root && Stamp<true>(*plan->stencil)
                           .make(structure, frame.table + run.first, run.rows, run.given, 0))
        [[likely]] {
      first_unplaced_ = run.last;
    } else if (!stamp_lone_call(frame, run)) {
      run_calls(frame, run);
    }
    if ((run.given & ParameterTable::results_bit) != 0) take_seeds(frame, run);
  }
}

void Replayer::run_commands(Frame& frame, std::size_t first, std::size_t last) {
  const PackedCommand* const all = frame.data.commands.data();
  for (const PackedCommand *command = all + first, *end = all + last; command != end; ++command) {
    if (command->operation == Operation::add) {
      if (!start_folding(frame)) continue;
      Store& store = structure_.archetypes.store(*command->type);
      fold_.add(store, value_of(frame, command, fold_.scratch));
    } else if (command->operation == Operation::bind) {
      stop_folding(frame);
      frame.bound = frame.resolve(command->entity);
    } else if (command->operation == Operation::remove) {
      if (start_folding(frame)) fold_.remove(structure_.archetypes.store(*command->type));
    } else if (command->operation == run_of_calls) {
      stop_folding(frame);
      const bool is_edited = end - command > 2 && command[1].operation == Operation::bind &&
                             is_relative(command[1].entity) &&
                             static_cast<std::size_t>(command - all) >= next_look_;
      if (const std::size_t done = is_edited ? run_edited_calls(frame, command, end) : 0) {
        command += done - 1;
      } else {
        run_runs(frame, frame.data.call_runs.of(*command));
      }
    } else if (command->operation != Operation::reserve) {
      run_rare(frame, command);
    }
  }
  stop_folding(frame);
}

void Replayer::run_rare(Frame& frame, const PackedCommand*& command) {
  const PackedCommand& own = *command;
  switch (own.operation) {
    case Operation::set:
      if (start_folding(frame) && !fold_.set(own, value_of(frame, command, fold_.scratch)))
        ++report_.skipped;
      return;
    case Operation::destroy:
      if (start_folding(frame)) fold_.destroy();
      frame.is_folding = false;
      return;
    case Operation::set_parent:
      set_parent(frame.bound, frame.resolve(own.entity));
      if (structure_.differs_from_parent(frame.bound)) [[unlikely]] {
        stop_folding(frame);
        structure_.follow_parent(frame.bound);
      }
      return;
    case Operation::argument:
    case Operation::call: stop_folding(frame); return call(frame, command);
    case Operation::raise:
    case Operation::extension: break;
    default: return;  // A name, or a patch of a command that was skipped.
  }
  // The entity gets its row first, so that its lifecycle events come ahead of this.
  if (frame.bound && !start_folding(frame)) return;
  stop_folding(frame);
  const std::byte* value = value_of(frame, command, fold_.scratch);
  if (own.operation == Operation::extension) {
    extensions_.find(own.extension_name().view())->second.run(frame.bound, value);
  } else {
    EventQueue& queue = structure_.events.this_frame;
    copy_bytes(queue.push_uninitialized(own.type->detail.key, frame.bound, own.type->size, true),
               value, own.type->size);
  }
  fold_.scratch.clear();
}

void Replayer::set_parent(Entity child, Entity parent) {
  EntityTable& entities = structure_.entities;
  if (!entities.is_alive(child) || (parent && !entities.is_alive(parent))) {
    ++report_.skipped;
  } else if (!entities.hierarchy.set_parent(child.index, parent.index)) {
    ++report_.cycles;
  }
}

void Replayer::adopt_roots(const Entity* table, std::uint32_t count, Entity parent) {
  const EntityTable& entities = structure_.entities;
  if (!parent) return;
  for (const Entity entity : std::span(table, count)) {
    if (!entities.is_alive(entity) || entities.hierarchy[entity.index].parent != 0) continue;
    set_parent(entity, parent);
    if (structure_.differs_from_parent(entity)) structure_.follow_parent(entity);
  }
}

}  // namespace prefab::detail
