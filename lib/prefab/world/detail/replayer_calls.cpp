// A replay's calls: their arguments, their formulas and their seeds.
#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/instantiate.hpp>
#include <prefab/world/detail/replayer.hpp>

namespace prefab::detail {

Result<> Replayer::work_out_formulas(Frame& frame) {
  const BufferData& data = frame.data;
  if (data.formulas.empty()) return {};
  arguments_.resize(frame.first_argument + source_count(data));
  const std::uint64_t seed = frame.next_seed;
  frame.next_seed += seeds_taken(data.formulas);
  return data.formula_program.run(data, arguments_.data() + frame.first_argument, 1, {seed},
                                  argument_values_.allocate(data.formula_program.results_size()),
                                  0);
}

Result<> Replayer::try_formulas_of_calls(Frame& frame) {
  if (!frame.data.calls_formulas) return {};
  const std::vector<PackedCommand>& commands = frame.data.commands;
  for (const PackedCommand* command = commands.data(); command != commands.data() + commands.size();
       ++command) {
    if (command->operation == run_of_calls) {
      for (const CallRun& run : frame.data.call_runs.of(*command)) {
        if ((run.given & ParameterTable::results_bit) == 0) continue;
        if (Result<> worked_out = work_out_formulas(frame, run); !worked_out) return worked_out;
      }
    } else if (command->operation == Operation::argument || command->operation == Operation::call) {
      Frame own = enter_call(frame, command);
      Result<> tried = work_out_formulas(own);
      if (tried) tried = try_formulas_of_calls(own);
      if (!tried) {
        const std::uint32_t first = frame.data.calls[command->number].first;
        return Error{tried.error().code,
                     fmt::format("in the call that makes @{}: {}", first, tried.error().message)};
      }
      arguments_.resize(own.first_argument);
    }
  }
  return {};
}

Seeds Replayer::take_seeds(Frame& frame, const CallRun& run) {
  const BufferData& callee = data_of(frame.data.call_runs.callees[run.callee].buffer);
  if ((run.given & ParameterTable::seed_bit) != 0) {
    return {.step = callee.parameter_table.row_size(),
            .each = run.rows + callee.parameter_table.seed_offset()};
  }
  const Seeds seeds{frame.next_seed, callee.seed_count};
  frame.next_seed += run.count * callee.seed_count;
  return seeds;
}

Result<> Replayer::work_out_formulas(Frame& frame, const CallRun& run) {
  const Callee& called = frame.data.call_runs.callees[run.callee];
  const BufferData& callee = data_of(called.buffer);
  const Seeds seeds = take_seeds(frame, run);
  if (run.count == 1 && callee.formula_program.run_on_row(run.rows, run.given, seeds[0])) return {};

  const ParameterTable& parameters = callee.parameter_table;
  const std::size_t first_argument = arguments_.size();
  const auto work_out = [&](std::size_t first, std::size_t count, Seeds own_seeds) {
    std::byte* const rows = run.rows + first * parameters.row_size();
    bind_rows(callee, run.given, rows, parameters.row_size(), first_argument);
    Result<> outcome =
        callee.formula_program.run(callee, arguments_.data() + first_argument, count, own_seeds,
                                   rows + parameters.results_offset(), parameters.row_size());
    arguments_.resize(first_argument);
    return outcome;
  };
  if (work_out(0, run.count, seeds)) return {};
  // The error is that of the first call to fail, as if there were no run.
  for (std::size_t call = 0; call < run.count; ++call) {
    const Result<> outcome = work_out(call, 1, {seeds[call]});
    if (outcome) continue;
    const Error error{outcome.error().code,
                      fmt::format("in the call that makes @{}: {}",
                                  run.first + call * callee.entity_count, outcome.error().message)};
    return called.slot == nullptr ? error : about_prefab(called.slot->name.view(), error);
  }
  return {};
}

Replayer::Frame Replayer::enter_call(Frame& frame, const PackedCommand*& command) {
  const PackedCommand* last = command;
  while (last->operation != Operation::call) ++last;
  const Call& call = frame.data.calls[last->number];
  const BufferData& callee = data_of(call.callee);
  const Frame own{callee, frame.table + call.first, arguments_.size(),
                  call.seed.value_or(frame.next_seed)};
  if (!call.seed) frame.next_seed += callee.seed_count;
  arguments_.resize(own.first_argument + callee.parameters.size());
  for (; command != last; ++command) {
    const std::size_t index = own.first_argument + command->number;
    arguments_[index].first = value_of(frame, command, argument_values_);
  }
  return own;
}

void Replayer::call(Frame& frame, const PackedCommand*& command) {
  Frame own = enter_call(frame, command);
  const Call& called = frame.data.calls[command->number];
  const std::uint64_t seed = own.next_seed;
  work_out_formulas(own).value();
  const Entity parent = frame.resolve(command->entity);
  if (run_callee(called.callee, own, parent) && structure_.origins != nullptr &&
      called.slot != nullptr) {
    if (const Result<Buffer> flat = called.callee.flatten()) {
      // A prefab that it calls in turn is a part of it.
      for (const Entity entity : std::span(own.table, flat->entity_count()))
        structure_.origins->release(entity.index);
      structure_.origins->add({PrefabRef(called.slot), called.version, *flat}, own.table, 1,
                              arguments_.data() + own.first_argument, parent, {seed});
    }
  }
  arguments_.resize(own.first_argument);
}

void Replayer::bind_rows(const BufferData& callee, std::uint64_t given, const std::byte* rows,
                         std::size_t stride, std::size_t first_argument) {
  const ParameterTable& parameters = callee.parameter_table;
  arguments_.resize(first_argument + source_count(callee));
  BoundArgument* const sources = arguments_.data() + first_argument;
  parameters.for_each_given(given, [&](const ParameterTable::Entry& parameter) {
    sources[parameter.index] = {rows + parameter.row_offset, stride};
  });
  for (std::size_t formula = 0; formula < callee.formulas.size(); ++formula) {
    sources[callee.parameters.size() + formula] = {
        rows + parameters.results_offset() + callee.formula_program.result_offset(formula), stride};
  }
}

void Replayer::resolve_arguments(const Frame& frame, const CallRun& run) {
  const ParameterTable& parameters =
      data_of(frame.data.call_runs.callees[run.callee].buffer).parameter_table;
  parameters.for_each_given(run.given, [&](const ParameterTable::Entry& parameter) {
    for (const std::uint32_t offset : parameter.entity_offsets) {
      std::byte* handle = run.rows + parameter.row_offset + offset;
      for (std::size_t call = 0; call < run.count; ++call, handle += parameters.row_size()) {
        store(handle, frame.resolve(load<Entity>(handle)));
      }
    }
  });
}

bool Replayer::stamp_with_origin(const Frame& frame, const CallRun& run, const SpawnPlan& plan,
                                 std::uint64_t seed) {
  const Entity parent = frame.resolve(run.parent);
  if (!plan.can_stamp_with_origin(structure_) || structure_.is_disabled(parent.index)) return false;
  OriginGroup* const group = structure_.origins->ready_group(
      *frame.data.call_runs.callees[run.callee].slot, *plan.data,
      run.given & ~ParameterTable::seed_bit, static_cast<bool>(parent));
  const Entity* const table = frame.table + run.first;
  if (group == nullptr ||
      !Stamp<false>(*plan.stencil).make(structure_, table, run.rows, run.given, parent.index)) {
    return false;
  }
  first_unplaced_ = run.last;
  structure_.origins->add_packed(*group, table, parent, seed, run.rows);
  return true;
}

PREFAB_NOINLINE void Replayer::run_calls(const Frame& frame, const CallRun& run) {
  const Callee& called = frame.data.call_runs.callees[run.callee];
  const Buffer& buffer = called.buffer;
  const BufferData& callee = data_of(buffer);
  const Entity parent = frame.resolve(run.parent);
  if (run.has_relative_arguments) resolve_arguments(frame, run);

  // No call can be skipped, unless its parent is dead or an extension has reached its entities.
  const SpawnPlan* plan = nullptr;
  if (frame.data.extensions.empty() && (!parent || structure_.entities.is_alive(parent))) {
    if (callee_plans_[run.callee] == nullptr) callee_plans_[run.callee] = &plans_.of(buffer);
    plan = callee_plans_[run.callee];
  } else if (!unmarked_runs_.empty()) {
    mark_unplaced(run.first, first_unplaced_ = run.last);
  }
  Origins* const origins = called.slot == nullptr ? nullptr : structure_.origins.get();
  Seeds seeds;
  if (origins != nullptr) {
    Frame trial = frame;
    seeds = take_seeds(trial, run);
    if (run.count == 1 && plan != nullptr && stamp_with_origin(frame, run, *plan, seeds[0])) return;
  }
  // A batch goes block by block, which shows in the order of the rows if two share an archetype.
  const std::size_t row_size = callee.parameter_table.row_size();
  const std::size_t at_once = plan == nullptr || plan->shares_archetypes ? 1 : run.count;
  const std::size_t first_argument = arguments_.size();
  for (std::size_t call = 0; call < run.count; call += at_once) {
    const Entity* const table = frame.table + run.first + call * callee.entity_count;
    bind_rows(callee, run.given, run.rows + call * row_size, row_size, first_argument);
    if (plan != nullptr) {
      instantiate(structure_, *plan,
                  {table, at_once, arguments_.data() + first_argument, parent.index});
      first_unplaced_ = run.first + (call + at_once) * callee.entity_count;
    } else if (!run_callee(buffer, {callee, table, first_argument, 0}, parent)) {
      continue;
    }
    if (origins == nullptr) continue;
    origins->add({PrefabRef(called.slot), called.version, buffer}, table, at_once,
                 arguments_.data() + first_argument, parent,
                 call == 0 ? seeds : Seeds{seeds[call]});
  }
  arguments_.resize(first_argument);
}

bool Replayer::run_callee(const Buffer& callee, const Frame& own, Entity parent) {
  const EntityTable& entities = structure_.entities;
  const std::span<const Entity> table(own.table, callee.entity_count());
  // Only an extension can have reached them before now.
  const auto is_untouched = [&](Entity entity) {
    return entities.is_unplaced(entity) && entities.hierarchy[entity.index].parent == 0 &&
           entities.hierarchy[entity.index].first_child == 0;
  };
  if ((parent && !entities.is_alive(parent)) ||
      !std::all_of(table.begin(), table.end(), is_untouched)) {
    ++report_.skipped;
    for (const Entity entity : table) {
      if (is_untouched(entity)) structure_.destroy_silently(entity);
    }
    return false;
  }
  if (callee.is_flat()) {
    instantiate(structure_, plans_.of(callee),
                {own.table, 1, arguments_.data() + own.first_argument, parent.index});
  } else {
    run(own);
    adopt_roots(own.table, callee.entity_count(), parent);
  }
  return true;
}

}  // namespace prefab::detail
