// A system calls one prefab again and again. Such a run of calls is kept as one command, and a row
// of arguments for each call, so that a world can spawn all of it as a batch:
//
//   reserve 1, argument at=[1,0,0], call Shot under null       run of Shot under null, from @0
//   reserve 1, argument at=[2,0,0], call Shot under null   ->    [1,0,0]
//   reserve 1, argument at=[3,0,0], call Shot under null         [2,0,0]
//                                                                [3,0,0]
//
// Sealing spells the commands out again, so only a recorder that is applied ever holds a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/argument_pattern.hpp>
#include <prefab/command/detail/packed_command.hpp>

namespace prefab::detail {

/// The operation of a `PackedCommand` that stands for the runs from `number` up to `from`.
inline constexpr auto run_of_calls = static_cast<Operation>(0xFF);

/// A flat buffer that runs call.
struct Callee {
  Buffer buffer;
  PrefabSlot* slot = nullptr;  ///< If it is a prefab, along with the version that it is.
  std::uint64_t version = 0;
  std::uint32_t index = 0;  ///< Among the callees.
  /// That of one of its first calls.
  ArgumentPattern pattern{};
  std::uint32_t calls_until_pattern = 2;
};

struct CallRun {
  CallRun(std::uint32_t its_callee, std::uint32_t its_first, Entity its_parent,
          std::uint64_t its_given, std::byte* its_rows)
      : callee(its_callee),
        first(its_first),
        parent(its_parent),
        given(its_given),
        rows(its_rows) {}

  std::uint32_t callee;
  /// The numbers of its entities run from `first` up to `last`, call after call.
  std::uint32_t first;
  std::uint32_t last = 0;
  std::uint32_t count = 0;
  Entity parent;
  /// Laid out by the callee's `ParameterTable`. The replay writes the formulas' results into them.
  std::uint64_t given;
  std::byte* rows;
  bool has_relative_arguments = false;
};

struct CallRuns {
  std::span<const CallRun> of(const PackedCommand& command) const {
    return {runs.data() + command.number, runs.data() + command.from};
  }

  std::vector<Callee> callees;
  std::vector<CallRun> runs;
  /// How many more commands there will be once the runs are spelt out.
  std::size_t hidden_commands = 0;
  bool have_all_entities = true;  ///< None has been reserved in another way.
};

}  // namespace prefab::detail
