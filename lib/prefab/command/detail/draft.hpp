// One instance of a prefab, worked out ahead of time: what flattening runs the commands on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/core/detail/arena.hpp>
#include <prefab/core/detail/forest.hpp>

namespace prefab::detail {

/// Bytes, and the places in them that only a spawn can fill.
struct DraftValue {
  const Type* type = nullptr;
  std::byte* bytes = nullptr;
  /// They do not overlap. One with no `part` marks a relative handle.
  std::vector<ParameterPatch> patches;

  /// Drops the patches in a stretch of bytes. One that reaches past it keeps its other parts.
  void unpatch(std::uint32_t offset, std::uint32_t size);
  /// Copies bytes along with their patches. `part` is their type, if they have one.
  void copy_part(std::uint32_t offset, const DraftValue& source, std::uint32_t from,
                 std::uint32_t size, const Type* part);
};

struct DraftEvent {
  std::uint32_t source;
  DraftValue value;
};

struct Draft {
  Arena arena;
  std::vector<std::vector<DraftValue>> components;  ///< By entity.
  std::vector<std::string_view> names;
  std::vector<Forest::Links> links;
  Forest forest;  ///< Of `links`. Entity n is node n + 1.
  std::vector<DraftEvent> events;
  /// Those of the buffer, and then those of each call. They read the buffer's own parameters.
  std::vector<Formula> formulas;
};

/// Runs a buffer that has no effects and names no real entity. A command that a replay would skip
/// is an error here, since it would be skipped every time.
Result<> run_on_draft(const BufferData& data, Draft& draft);

/// A `set` inside a union has the ranges of the case that is active when it runs. If the buffer has
/// such a one, this runs it to find out, and holds each value to them. Gives a whole sentence.
std::optional<std::string> check_sets_in_unions(const BufferData& data);
bool has_sets_in_unions(const BufferData& data);

}  // namespace prefab::detail
