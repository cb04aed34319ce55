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
    std::uint64_t next_seed;     ///< For the next call that draws, and gives no seed.
    Entity bound{};
    bool is_folding = false;  ///< `bound` is alive, and the fold has begun on it.

    Entity resolve(Entity entity) const {
      return is_relative(entity) ? table[entity.index] : entity;
    }
  };

  Result<> check_extensions(const BufferData& data) const;
  /// Works out the formulas of the frame's own buffer, whose arguments are the last in
  /// `arguments_`.
  Result<> work_out_formulas(Frame& frame);
  /// Tries those of all its calls, so that none can fail once the world has begun to change.
  Result<> try_formulas_of_calls(Frame& frame);
  Result<> work_out_formulas(Frame& frame, const CallRun& run);
  /// Binds the arguments of the call that `command` starts, which it leaves at the call itself.
  Frame enter_call(Frame& frame, const PackedCommand*& command);
  /// Binds the sources of a run's rows from the `first_argument` on.
  void bind_rows(const BufferData& callee, std::uint64_t given, const std::byte* rows,
                 std::size_t stride, std::size_t first_argument);
  void reserve_entities(const BufferData& data);
  void mark_unplaced(std::size_t first, std::size_t last) noexcept;
  /// Calls `visit(first, last)` for each stretch of entities that lies between `unmarked_runs_`.
  template <class Visit>
  void for_each_marked(const Visit& visit) const;
  void place_the_rest();
  void discard_the_rest() noexcept;

  void run(Frame frame);
  void run_commands(Frame& frame, std::size_t first, std::size_t last);
  bool start_folding(Frame& frame);
  void stop_folding(Frame& frame);
  void flush();
  /// The value of `*command` with the patches after it applied. Leaves `command` at the last one.
  const std::byte* value_of(const Frame& frame, const PackedCommand*& command, Arena& arena) {
    const bool is_patched = command != &frame.data.commands.back() && is_patch(command[1]);
    return is_patched ? patched_value(frame, command, arena) : command->data;
  }
  const std::byte* patched_value(const Frame& frame, const PackedCommand*& command, Arena& arena);
  void run_rare(Frame& frame, const PackedCommand*& command);
  void set_parent(Entity child, Entity parent);
  /// `command` is the first of the call's arguments, or the call itself.
  void call(Frame& frame, const PackedCommand*& command);
  static Seeds take_seeds(Frame& frame, const CallRun& run);
  void run_runs(Frame& frame, std::span<const CallRun> runs);
  bool stamp_lone_call(const Frame& frame, const CallRun& run);
  bool stamp_with_origin(const Frame& frame, const CallRun& run, const SpawnPlan& plan,
                         std::uint64_t seed);
  void run_calls(const Frame& frame, const CallRun& run);
  /// Runs many repeats of a lone call and the edits of one of its entities, if that is what starts
  /// at `call`. Returns how many commands those are.
  std::size_t run_edited_calls(Frame& frame, const PackedCommand* call, const PackedCommand* end);
  /// Puts real handles in place of the relative ones in its rows. A run is replayed only once.
  void resolve_arguments(const Frame& frame, const CallRun& run);
  /// Returns false if the call was skipped.
  bool run_callee(const Buffer& callee, const Frame& own, Entity parent);
  void adopt_roots(const Entity* table, std::uint32_t count, Entity parent);

  Structure& structure_;
  PlanCache& plans_;
  const Extensions& extensions_;
  Fold fold_;
  std::vector<Entity> table_;
  /// The runs whose entities go from free to placed in one step, as nothing can reach them before
  /// their calls; and the number of the first such entity that is still to be placed.
  std::span<const CallRun> unmarked_runs_;
  std::size_t first_unplaced_ = 0;
  bool has_marked_ = false;                     ///< There may be entities beside those.
  std::vector<const SpawnPlan*> callee_plans_;  ///< By a run's callee; null until it is needed.
  std::vector<BoundArgument> arguments_;        ///< Those of each frame on the stack in turn.
  std::size_t next_look_ = 0;  ///< The first command at which to try `run_edited_calls` again.
  Arena argument_values_;
  ReplayReport report_;
};

}  // namespace prefab::detail
