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

  Result<> spawn(Prefab prefab, std::span<Entity> roots, const SpawnOptions& options);
  Result<> spawn(const Buffer& buffer, std::span<Entity> roots, const SpawnOptions& options);
  Result<ReplayReport> replay(const Buffer& buffer, const SpawnOptions& options);
  Result<ReplayReport> replay_commands(const BufferData& data, const SpawnOptions& options);

  bool is_replaying() const { return replay_depth_ != 0; }
  /// Frees the working memory that no replay is using.
  void shrink_to_fit();

 private:
  Result<> spawn(const SpawnPlan& plan, std::span<Entity> roots, const SpawnOptions& options,
                 Prefab prefab = {});

  const Registry& registry_;
  Structure& structure_;
  BoundSources arguments_;
  /// An extension may replay another buffer, so there is one for each level of that.
  std::vector<std::unique_ptr<Replayer>> replayers_;
  std::size_t replay_depth_ = 0;
};

}  // namespace prefab::detail
