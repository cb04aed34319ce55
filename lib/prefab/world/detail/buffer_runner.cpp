#include <prefab/world/detail/buffer_runner.hpp>

#include <algorithm>

#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/sizes.hpp>

namespace prefab::detail {

Result<> BufferRunner::spawn(const SpawnPlan& plan, std::span<Entity> roots,
                             const SpawnOptions& options, Prefab prefab) {
  if (Result<> fit = check_options(structure_, *plan.data, options); !fit) return fit;
  const BoundArgument* arguments = nullptr;
  const std::uint64_t seed = options.seed.value_or(structure_.next_seed);
  if (!options.args.empty() || !plan.data->formulas.empty()) {
    if (Result<> bound = arguments_.bind(*plan.data, options.args, roots.size(), seed); !bound)
      return bound;
    arguments = arguments_.data();
  }
  const std::size_t each = plan.entity_count;
  const Entity* table = structure_.entities.peek(size_of_many(roots.size(), each));
  const Instances instances{table, roots.size(), arguments, options.parent.index, roots.data()};
  if (Origins* const origins = structure_.origins.get(); origins != nullptr && prefab) {
    // First, since an argument may lie in a column that is about to move.
    origins->add(plans.version_of(prefab), table, roots.size(), arguments, options.parent,
                 {seed, plan.data->seed_count});
    const OnFailure undo([&] {
      for (const Entity entity : std::span(table, each * roots.size()))
        origins->release(entity.index);
    });
    instantiate(structure_, plan, instances);
  } else {
    instantiate(structure_, plan, instances);
  }
  structure_.entities.take(each * roots.size());
  if (!options.seed) structure_.next_seed += plan.data->seed_count * roots.size();

  if (!options.entities.empty()) std::copy_n(table, each, options.entities.begin());
  if (each == 0) std::fill(roots.begin(), roots.end(), Entity{});
  return {};
}

Result<> BufferRunner::spawn(Prefab prefab, std::span<Entity> roots, const SpawnOptions& options) {
  const SpawnPlan* plan = plans.find(prefab);
  if (plan == nullptr) {
    const Result<const SpawnPlan*> made = plans.make(prefab);
    if (!made) return made.error();
    plan = *made;
    // So that the next spawn finds all ready, and allocates nothing.
    if (plan->may_learn_shortcut(options.args)) plan->learn_shortcut(options.args);
  }
  const Result<> spawned = spawn(*plan, roots, options, prefab);
  if (!spawned) return about_prefab(prefab.name(), spawned.error());
  return {};
}

Result<> BufferRunner::spawn(const Buffer& buffer, std::span<Entity> roots,
                             const SpawnOptions& options) {
  if (&buffer.registry() != &registry_) return foreign_buffer_error();
  const Result<Buffer> flat = buffer.flatten();
  if (!flat) return flat.error();
  return spawn(plans.of(*flat), roots, options);
}

Result<ReplayReport> BufferRunner::replay(const Buffer& buffer, const SpawnOptions& options) {
  if (!buffer.is_flat()) return replay_commands(data_of(buffer), options);
  ReplayReport report;
  if (const Result<> spawned = spawn(buffer, {&report.root, 1}, options); !spawned)
    return spawned.error();
  return report;
}

Result<ReplayReport> BufferRunner::replay_commands(const BufferData& data,
                                                   const SpawnOptions& options) {
  if (data.registry != &registry_) return foreign_buffer_error();
  if (replay_depth_ == max_call_depth) {
    return Error{ErrorCode::limit, "extensions replay buffers past the limit of 128 levels"};
  }
  if (replay_depth_ == replayers_.size()) {
    replayers_.push_back(std::make_unique<Replayer>(structure_, plans, extensions));
  }
  Replayer& replayer = *replayers_[replay_depth_++];
  const OnFailure leave([this] { --replay_depth_; });
  Result<ReplayReport> report = replayer.replay(data, options);
  --replay_depth_;
  return report;
}

void BufferRunner::shrink_to_fit() {
  replayers_.resize(replay_depth_);
  arguments_ = {};
  plans.drop_stale();
}

}  // namespace prefab::detail
