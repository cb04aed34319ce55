// Turns a callable into a system: the only typed code between a schedule and the game's loop.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <prefab/core/detail/signature.hpp>
#include <prefab/schedule/detail/access_rules.hpp>
#include <prefab/schedule/detail/binders.hpp>

namespace prefab::detail {

class System {
 public:
  virtual ~System() = default;

  /// Finds what the system needs for this frame, and returns how many rows there are to go through.
  /// Throws `Exception` if something is missing.
  virtual std::size_t prepare(Frame& frame) = 0;
  /// Runs the rows [first, last), up to the first that fails.
  virtual Result<> run(Frame& frame, std::size_t first, std::size_t last, ChunkOutput& output) = 0;
};

template <class... Terms>
Query<Terms...> query_for(World& world, std::tuple<Terms...>* /*terms*/) {
  return world.query<Terms...>();
}

template <class Callable, class Function = typename Signature<Callable>::Function>
class TypedSystem;

template <class Callable, class Returned, class... Parameters>
class TypedSystem<Callable, Returned(Parameters...)> final : public System {
  using Terms = decltype(std::tuple_cat(std::declval<typename Binder<Parameters>::Terms>()...));

 public:
  static constexpr bool is_per_entity =
      std::tuple_size_v<Terms> != 0 || (Binder<Parameters>::is_entity || ...);
  static constexpr auto accesses =
      std::apply([](auto... each) { return std::array<KeyedAccess, sizeof...(each)>{each...}; },
                 std::tuple_cat(Binder<Parameters>::accesses...));

  static_assert(std::is_void_v<Returned> || std::is_same_v<Returned, Result<>>,
                "a system returns void or prefab::Result<>");
  static_assert(!names_component_twice(accesses), "a system names one component twice");

  TypedSystem(Frame& frame, Callable callable)
      : callable_(std::move(callable)),
        binders_{Binder<Parameters>(frame)...},
        query_(detail::query_for(frame.world, static_cast<Terms*>(nullptr))) {}

  std::size_t prepare(Frame& frame) override {
    std::apply([&](auto&... binder) { (binder.prepare(frame), ...); }, binders_);
    return is_per_entity ? query_.extent() : 1;
  }

  Result<> run(Frame& frame, std::size_t first, std::size_t last, ChunkOutput& output) override {
    auto bound = std::apply(
        [&](auto&... binder) {
          return std::tuple<decltype(binder.bind(frame, output))...>(binder.bind(frame, output)...);
        },
        binders_);
    Result<> outcome;
    const auto visit = [&](Entity entity, auto&&... columns) -> void {
      const auto row = std::tie(entity, columns...);
      if constexpr (std::is_void_v<Returned>) {
        call(bound, row, std::index_sequence_for<Parameters...>());
      } else if (outcome) {
        outcome = call(bound, row, std::index_sequence_for<Parameters...>());
      }
    };
    if constexpr (is_per_entity) {
      query_.each_in(first, last, visit);
    } else {
      visit(Entity{});
    }
    return outcome;
  }

 private:
  template <class Bound, class Row, std::size_t... Index>
  PREFAB_INLINE Returned call([[maybe_unused]] Bound& bound, [[maybe_unused]] const Row& row,
                              std::index_sequence<Index...> /*parameters*/) {
    return callable_(argument<Index, Binder<Parameters>>(bound, row)...);
  }

  /// A row is the entity, and then the values of the parameters that take a column.
  template <std::size_t Index, class ItsBinder, class Bound, class Row>
  PREFAB_INLINE static auto& argument(Bound& bound, const Row& row) {
    if constexpr (ItsBinder::is_entity) {
      return std::get<0>(row);
    } else if constexpr (ItsBinder::takes_column) {
      return std::get<1 + columns_before(Index)>(row);
    } else {
      return std::get<Index>(bound);
    }
  }

  static constexpr std::size_t columns_before(std::size_t parameter) {
    constexpr std::array<bool, sizeof...(Parameters)> takes{Binder<Parameters>::takes_column...};
    std::size_t columns = 0;
    for (std::size_t index = 0; index < parameter; ++index) columns += takes[index] ? 1 : 0;
    return columns;
  }

  Callable callable_;
  std::tuple<Binder<Parameters>...> binders_;
  decltype(detail::query_for(std::declval<World&>(), static_cast<Terms*>(nullptr))) query_;
};

/// What a schedule needs to know of a callable's type.
struct SystemRecipe {
  std::span<const KeyedAccess> accesses;
  bool is_per_entity;
  bool is_const;
  /// Moves from `callable`. Throws `Exception` if it names a type that is not a component.
  std::unique_ptr<System> (*make)(Frame& frame, void* callable);
};

template <class Callable>
constexpr void check_splittable() {
  using Typed = TypedSystem<Callable>;
  static_assert(Typed::is_per_entity, "only a system that goes through entities can be split");
  static_assert(Signature<Callable>::is_const,
                "a split system runs on several threads at once, so its operator() must be const");
  static_assert(!writes(Typed::accesses, Resource::singleton),
                "a split system cannot write a singleton; take Singleton<const T>");
  static_assert(!writes(Typed::accesses, Resource::input),
                "a split system cannot consume input; take Input<const T>");
  static_assert(!joins_on_what_it_writes(Typed::accesses),
                "a split system cannot join on a component that it writes");
}

template <class Callable, bool IsSplit>
SystemRecipe recipe_of() {
  static_assert(Signature<Callable>::is_known,
                "a system is a function, or an object with one operator() that has no auto or "
                "template parameters");
  if constexpr (Signature<Callable>::is_known) {
    if constexpr (IsSplit) check_splittable<Callable>();
    using Typed = TypedSystem<Callable>;
    return {Typed::accesses, Typed::is_per_entity, Signature<Callable>::is_const,
            [](Frame& frame, void* callable) {
              return std::unique_ptr<System>(
                  new Typed(frame, std::move(*static_cast<Callable*>(callable))));
            }};
  } else {
    return {};
  }
}

}  // namespace prefab::detail
