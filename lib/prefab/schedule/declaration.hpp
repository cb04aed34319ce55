// What a system touches and when it runs, as `Schedule::declaration` gives it. Later releases may
// add enumerators and members, at the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace prefab {

/// Every system of the input phase ends before any of the update phase starts.
enum class Phase : std::uint8_t { input, update };

struct SystemOptions {
  Phase phase = Phase::update;
  /// Names of other systems, which may be added later.
  std::vector<std::string> before{};
  std::vector<std::string> after{};
  /// A `Recorder::call` that is refused, as for a null prefab or an argument out of range, is then
  /// listed in `FrameReport::refused_calls`, and the system's other commands stand.
  bool skip_refused_calls = false;
};

enum class Resource : std::uint8_t {
  entity,
  component,         ///< Of the entity that the system is called for.
  joined_component,  ///< Of any entity, through a `Join`.
  singleton,
  delta_time,
  input,
  hierarchy,
  event,
  recorder,
};

/// `with` and `without` only ask whether a component is there, so they conflict with nothing.
/// `changed` conflicts as `read` does.
enum class Use : std::uint8_t { read, write, with, without, changed };

struct Access {
  Resource resource = Resource::entity;
  Use use = Use::read;
  /// A component's name in the schema, or else the C++ type's as the compiler spells it. Empty
  /// where there is no type. It lives as long as the library.
  std::string_view type{};
  bool is_optional = false;
};

struct Declaration : SystemOptions {
  std::string name;
  /// In the order of the system's parameters.
  std::vector<Access> accesses;
  /// It is called for each matching entity, and not once a frame.
  bool is_per_entity = false;
  /// The rows in each chunk of a split system; 0 for any other.
  std::size_t chunk_rows = 0;
};

}  // namespace prefab
