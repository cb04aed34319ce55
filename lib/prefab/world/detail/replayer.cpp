#include <prefab/world/detail/replayer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/on_failure.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/instantiate.hpp>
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
  argument_values_.clear();
  placed_by_runs_ = 0;
  callee_plans_.assign(data.call_runs.callees.size(), nullptr);
  reserve_entities(data.entity_count);

  const OnFailure tidy([this] { discard_the_rest(); });
  run({data, table_.data(), 0, {}});
  if (placed_by_runs_ != table_.size()) place_the_rest();
  adopt_roots(table_.data(), data.entity_count, options.parent);
  if (!options.entities.empty()) std::copy(table_.begin(), table_.end(), options.entities.begin());
  if (!table_.empty()) report_.root = table_.front();
  return report_;
}

// Reserving all at once cannot be told from doing it command by command, and it lets a value refer
// to the entities of a later call.
void Replayer::reserve_entities(std::uint32_t count) {
  const Entity* handles = structure_.entities.peek(count);
  table_.assign(handles, handles + count);
  structure_.entities.take(count);
  Slot* slots = structure_.entities.slots();
  for (const Entity entity : table_) slots[entity.index].archetype = unplaced_archetype;
}

void Replayer::place_the_rest() {
  for (const Entity entity : table_) {
    if (structure_.entities.is_unplaced(entity)) structure_.move(entity, empty_archetype);
  }
}

void Replayer::discard_the_rest() noexcept {
  fold_.discard();
  Forest& hierarchy = structure_.entities.hierarchy;
  for (const Entity entity : table_) {
    if (!structure_.entities.is_unplaced(entity)) continue;
    while (hierarchy[entity.index].first_child != 0)
      hierarchy.detach(hierarchy[entity.index].first_child);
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

inline const std::byte* Replayer::value_of(const Frame& frame, const PackedCommand*& command,
                                           Arena& arena) {
  const bool is_patched = command != &frame.data.commands.back() && is_patch(command[1]);
  return is_patched ? patched_value(frame, command, arena) : command->data;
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
PREFAB_INLINE bool Replayer::stamp_lone_call(const Frame& frame, const CallRun& run) {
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
  if (is_made) placed_by_runs_ += plan->entity_count;
  return is_made;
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
      const CallRun& run = frame.data.call_runs.runs[command->number];
      if (!stamp_lone_call(frame, run)) run_calls(frame, run);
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
    case Operation::call: call(frame, command); return;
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

/// `command` is the first of the call's arguments, or the call itself.
void Replayer::call(Frame& frame, const PackedCommand*& command) {
  stop_folding(frame);
  const PackedCommand* last = command;
  while (last->operation != Operation::call) ++last;
  const Call& call = frame.data.calls[last->number];
  const std::size_t first_argument = arguments_.size();
  arguments_.resize(first_argument + call.callee.parameters().size());
  for (; command != last; ++command) {
    const std::size_t index = first_argument + command->number;
    arguments_[index].first = value_of(frame, command, argument_values_);
  }
  run_callee(call.callee, frame.table + call.first, first_argument, frame.resolve(last->entity));
  arguments_.resize(first_argument);
}

const std::byte* Replayer::resolved_rows(const Frame& frame, const CallRun& run) {
  const Buffer& callee = frame.data.call_runs.callees[run.callee].buffer;
  const ParameterTable& parameters = data_of(callee).parameter_table;
  std::byte* const rows = argument_values_.copy(run.rows, run.count * parameters.row_size());
  for (std::uint64_t rest = run.given; rest != 0; rest &= rest - 1) {
    const ParameterTable::Entry& parameter = parameters[std::countr_zero(rest)];
    for (const std::uint32_t offset : parameter.entity_offsets) {
      for (std::size_t row = 0; row < run.count; ++row) {
        std::byte* const handle =
            rows + row * parameters.row_size() + parameter.row_offset + offset;
        store(handle, frame.resolve(load<Entity>(handle)));
      }
    }
  }
  return rows;
}

PREFAB_NOINLINE void Replayer::run_calls(const Frame& frame, const CallRun& run) {
  const Buffer& callee = frame.data.call_runs.callees[run.callee].buffer;
  const ParameterTable& parameters = data_of(callee).parameter_table;
  const std::size_t each = data_of(callee).entity_count;
  const std::byte* const rows = run.has_relative_arguments ? resolved_rows(frame, run) : run.rows;
  const Entity* const table = frame.table + run.first;
  const Entity parent = frame.resolve(run.parent);
  const auto each_argument = [&](std::size_t row, const auto& take) PREFAB_INLINE_LAMBDA {
    for (std::uint64_t rest = run.given; rest != 0; rest &= rest - 1) {
      const ParameterTable::Entry& parameter = parameters[std::countr_zero(rest)];
      take(parameter.index, rows + row * parameters.row_size() + parameter.row_offset);
    }
  };

  // No call can be skipped, unless its parent is dead or an extension has meddled with its
  // entities.
  const SpawnPlan* plan = nullptr;
  if (frame.data.extensions.empty() && (!parent || structure_.entities.is_alive(parent))) {
    if (callee_plans_[run.callee] == nullptr) callee_plans_[run.callee] = &plans_.of(callee);
    plan = callee_plans_[run.callee];
    placed_by_runs_ += run.count * each;
  }
  // A batch goes block by block, which shows in the order of the rows if two share an archetype.
  const std::size_t at_once = plan == nullptr || plan->shares_archetypes ? 1 : run.count;
  const std::size_t first_argument = arguments_.size();
  arguments_.resize(first_argument + callee.parameters().size());
  for (std::size_t row = 0; row < run.count; row += at_once) {
    each_argument(row, [&](std::size_t parameter, const std::byte* value) {
      arguments_[first_argument + parameter] = {value, parameters.row_size()};
    });
    if (plan == nullptr) {
      run_callee(callee, table + row * each, first_argument, parent);
    } else {
      instantiate(structure_, *plan,
                  {table + row * each, at_once, arguments_.data() + first_argument, parent.index});
    }
  }
  arguments_.resize(first_argument);
}

void Replayer::run_callee(const Buffer& callee, const Entity* table, std::size_t first_argument,
                          Entity parent) {
  const EntityTable& entities = structure_.entities;
  const std::span<const Entity> own(table, callee.entity_count());
  // Only an extension can have reached them before now.
  const auto is_untouched = [&](Entity entity) {
    return entities.is_unplaced(entity) && entities.hierarchy[entity.index].parent == 0 &&
           entities.hierarchy[entity.index].first_child == 0;
  };
  if ((parent && !entities.is_alive(parent)) ||
      !std::all_of(own.begin(), own.end(), is_untouched)) {
    ++report_.skipped;
    for (const Entity entity : own) {
      if (is_untouched(entity)) structure_.destroy_silently(entity);
    }
  } else if (callee.is_flat()) {
    instantiate(structure_, plans_.of(callee),
                {table, 1, arguments_.data() + first_argument, parent.index});
  } else {
    run({data_of(callee), table, first_argument, {}});
    adopt_roots(table, callee.entity_count(), parent);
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
