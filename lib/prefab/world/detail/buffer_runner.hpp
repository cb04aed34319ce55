#pragma once

#include <memory>
#include <span>
#include <vector>

#include <prefab/world/detail/instantiate.hpp>
#include <prefab/world/detail/replayer.hpp>
#include <prefab/world/detail/spawn_plan.hpp>

namespace prefab::detail {

/// Runs buffers in one world: checks what it is given, and picks the flat path or the general one.
/// Its members throw `std::bad_alloc`, which `World` turns into an error.
class BufferRunner {
 public:
  BufferRunner(const Registry& registry, Structure& structure)
      : plans(registry, structure.archetypes), registry_(registry), structure_(structure) {}

  PlanCache plans;
  Extensions extensions;

  /// Spawns by stencil, where that is all there is to do. Otherwise, and if anything is wrong, it
  /// changes nothing and gives null. `options` is null if there are none.
  PREFAB_INLINE Entity try_spawn(Prefab prefab, const SpawnOptions* options) {
    Structure& structure = structure_;
    const SpawnPlan* const plan = plans.find(prefab);
    if (plan == nullptr || !plan->can_stamp(structure)) [[unlikely]] {
      return {};
    }
    const Stencil& stencil = *plan->stencil;
    stencil.write_values();
    if (options != nullptr) {
      const auto write = [&](const ParameterTable::Entry& parameter, const std::byte* value) {
        stencil.write_argument(parameter.index, value);
      };
      if (!plan->data->parameter_table.match(*plan->data, options->args, is_not_relative, write) ||
          (options->parent && !structure.entities.is_alive(options->parent)) ||
          (!options->entities.empty() && options->entities.size() < plan->entity_count))
          [[unlikely]] {
        return {};
      }
    }
    const Entity* const table = structure.entities.peek(plan->entity_count);
    structure.entities.take(plan->entity_count);
    ++structure.version;
    stencil.place(structure.entities, table, options == nullptr ? 0 : options->parent.index);
    if (options != nullptr && !options->entities.empty()) [[unlikely]] {
      std::memcpy(options->entities.data(), table, plan->entity_count * sizeof(Entity));
    }
    return *table;
  }

  Result<> spawn(Prefab prefab, std::span<Entity> roots, const SpawnOptions& options);
  Result<> spawn(const Buffer& buffer, std::span<Entity> roots, const SpawnOptions& options);
  Result<ReplayReport> replay(const Buffer& buffer, const SpawnOptions& options);
  Result<ReplayReport> replay_commands(const BufferData& data, const SpawnOptions& options);

  /// Frees the working memory that no replay is using.
  void shrink_to_fit();

 private:
  Result<> spawn(const SpawnPlan& plan, std::span<Entity> roots, const SpawnOptions& options);

  const Registry& registry_;
  Structure& structure_;
  std::vector<BoundArgument> arguments_;
  /// An extension may replay another buffer, so there is one for each level of that.
  std::vector<std::unique_ptr<Replayer>> replayers_;
  std::size_t replay_depth_ = 0;
};

}  // namespace prefab::detail
