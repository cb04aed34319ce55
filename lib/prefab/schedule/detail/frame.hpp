// The storage behind systems' parameters.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include <prefab/command/recorder.hpp>
#include <prefab/world/world.hpp>

namespace prefab::detail {

/// Makes the argument for a system's `Parameter`. `Plain` is that without reference and const.
template <class Parameter, class Plain = std::remove_cvref_t<Parameter>>
struct Binder;

/// One frame's input items of one type. Clearing keeps the memory.
class InputQueue {
 public:
  std::size_t size() const { return handled_.size(); }
  bool is_handled(std::size_t index) const { return handled_[index]; }
  void mark(std::size_t index) { handled_[index] = true; }

  /// A copy, so that whoever reads it may push.
  template <class T>
  T at(std::size_t index) const {
    return load<T>(items_.data() + index * sizeof(T));
  }

  template <class T>
  void push(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>,
                  "an input item is copied as bytes: it must be trivially copyable");
    items_.resize((size() + 1) * sizeof(T));
    detail::store(items_.data() + size() * sizeof(T), item);
    handled_.push_back(false);
  }

  void clear() { handled_.clear(); }

 private:
  std::vector<std::byte> items_;
  std::vector<bool> handled_;
};

/// What no system may change. Comparing two of these costs the world's own functions nothing.
struct WorldStamp {
  std::uint64_t structure = 0;
  std::size_t queued_bytes = 0;

  static WorldStamp of(World& world);
};

/// What all systems of a schedule draw their arguments from.
struct Frame {
  World& world;
  std::map<TypeKey, InputQueue> inputs;
  float delta_seconds = 0;
  WorldStamp at_start{};
  bool ends_frame = true;
};

/// All that one chunk of one system produces. It has its cache lines to itself.
struct alignas(64) ChunkOutput {
  explicit ChunkOutput(const Registry& registry) : recorder(registry) {}

  Recorder recorder;
  EventQueue this_frame;
  EventQueue next_frame;
  std::optional<Error> error;
  std::vector<std::pair<Entity, Error>> refused_calls;
};

template <class Term>
using ComponentOf = typename TermOf<Term>::Component;

/// Whether a query hands this term to its callback, which it does not for `With` and `Without`.
template <class Term>
inline constexpr bool is_passed = TermOf<Term>::is_passed;

template <class... Terms>
struct JoinState {
  explicit JoinState(World& world)
      : query(world.query<Terms...>()), lookups(world.lookup<ComponentOf<Terms>>()...) {}

  template <class T>
  const auto& lookup() const {
    constexpr std::size_t index = index_of<T>();
    static_assert(index < sizeof...(Terms), "a Join finds only the components that it lists");
    return std::get<index>(lookups);
  }

  template <class T>
  static constexpr std::size_t index_of() {
    constexpr std::array<bool, sizeof...(Terms)> matches{
        (is_passed<Terms> && std::is_same_v<const ComponentOf<Terms>, const T>)...};
    std::size_t index = 0;
    while (index < matches.size() && !matches[index]) ++index;
    return index;
  }

  Query<Terms...> query;
  std::tuple<Lookup<ComponentOf<Terms>>...> lookups;
};

}  // namespace prefab::detail
