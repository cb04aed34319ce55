#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/world/detail/fold.hpp>
#include <prefab/world/detail/spawn_plan.hpp>
#include <prefab/world/options.hpp>

namespace prefab::detail {

struct Extension {
  const Type* type;
  std::function<void(Entity, const std::byte*)> run;
};
using Extensions = std::map<std::string, Extension, std::less<>>;

/// Checks the parent and the room for entities that a spawn or a replay is given.
Result<> check_options(const Structure& structure, const BufferData& data,
                       const SpawnOptions& options);

/// Runs a buffer's commands one by one. It keeps its scratch memory from one replay to the next.
class Replayer {
 public:
  Replayer(Structure& structure, PlanCache& plans, const Extensions& extensions)
      : structure_(structure), plans_(plans), extensions_(extensions), fold_(structure) {}

  /// The buffer is not flat. If this throws, the world is valid, with some commands applied.
  Result<ReplayReport> replay(const BufferData& data, const SpawnOptions& options);

 private:
  /// One run of one buffer.
  struct Frame {
    const BufferData& data;
    const Entity* table;
    std::size_t first_argument;  ///< In `arguments_`.
    Entity bound;
    bool is_folding = false;  ///< `bound` is alive, and the fold has begun on it.

    Entity resolve(Entity entity) const {
      return is_relative(entity) ? table[entity.index] : entity;
    }
  };

  Result<> check_extensions(const BufferData& data) const;
  void reserve_entities(std::uint32_t count);
  void place_the_rest();
  void discard_the_rest() noexcept;

  void run(Frame frame);
  void run_commands(Frame& frame, std::size_t first, std::size_t last);
  bool start_folding(Frame& frame);
  void stop_folding(Frame& frame);
  void flush();
  /// The value of `*command` with the patches after it applied. Leaves `command` at the last one.
  const std::byte* value_of(const Frame& frame, const PackedCommand*& command, Arena& arena);
  const std::byte* patched_value(const Frame& frame, const PackedCommand*& command, Arena& arena);
  void run_rare(Frame& frame, const PackedCommand*& command);
  void set_parent(Entity child, Entity parent);
  void call(Frame& frame, const PackedCommand*& command);
  bool stamp_lone_call(const Frame& frame, const CallRun& run);
  void run_calls(const Frame& frame, const CallRun& run);
  /// A copy of a run's rows, with real handles in place of the relative ones.
  const std::byte* resolved_rows(const Frame& frame, const CallRun& run);
  void run_callee(const Buffer& callee, const Entity* table, std::size_t first_argument,
                  Entity parent);
  void adopt_roots(const Entity* table, std::uint32_t count, Entity parent);

  Structure& structure_;
  PlanCache& plans_;
  const Extensions& extensions_;
  Fold fold_;
  std::vector<Entity> table_;
  std::size_t placed_by_runs_ = 0;
  std::vector<const SpawnPlan*> callee_plans_;  ///< By a run's callee; null until it is needed.
  std::vector<BoundArgument> arguments_;        ///< Those of each frame on the stack in turn.
  Arena argument_values_;
  ReplayReport report_;
};

}  // namespace prefab::detail
