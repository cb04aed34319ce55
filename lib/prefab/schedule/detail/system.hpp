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
  /// Null if it runs once a frame.
  virtual Entity entity_at(std::size_t row) const = 0;
  /// What it made of the changes that it saw has been lost, so it is to see them again.
  virtual void forget_changes() = 0;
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
        query_(detail::query_for(frame.world, static_cast<Terms*>(nullptr))) {
    // What draws the world is to see a rollback as a change.
    if (!frame.ends_frame) changes_of(query_).leave_snapshots();
  }

  std::size_t prepare(Frame& frame) override {
    std::apply([&](auto&... binder) { (binder.prepare(frame), ...); }, binders_);
    return is_per_entity ? query_.extent() : 1;
  }

  Result<> run(Frame& frame, std::size_t first, std::size_t last, ChunkOutput& output) override {
    return std::apply(
        [&](auto&... binder) {
          return run_rows(first, last, std::index_sequence_for<Parameters...>(),
                          binder.bind(frame, output)...);
        },
        binders_);
  }

  Entity entity_at(std::size_t row) const override {
    return is_per_entity ? core_of(query_).entity_at(row) : Entity{};
  }

  void forget_changes() override {
    std::apply([](auto&... binder) { (binder.forget_changes(), ...); }, binders_);
    changes_of(query_).forget();
  }

 private:
  // What runs for each entity is forced inline and makes no tuple, so that a debug build pays for
  // the system's own function and little else.
  template <std::size_t... Index, class... Bound>
  Result<> run_rows(std::size_t first, std::size_t last,
                    std::index_sequence<Index...> /*parameters*/, Bound&&... bound) {
    Result<> outcome;
    [[maybe_unused]] bool has_failed = false;
    const auto visit = [&]([[maybe_unused]] Entity entity, [[maybe_unused]] auto&&... columns)
                           PREFAB_INLINE_LAMBDA -> void {
      if constexpr (std::is_void_v<Returned>) {
        callable_(argument<Index, Binder<Parameters>>(bound, entity, columns...)...);
      } else if (!has_failed) {
        Result<> result =
            callable_(argument<Index, Binder<Parameters>>(bound, entity, columns...)...);
        has_failed = !result;
        if (has_failed) outcome = std::move(result);
      }
    };
    if constexpr (is_per_entity) {
      query_.each_in(first, last, visit);
    } else {
      visit(Entity{});
    }
    return outcome;
  }

  /// `columns` are the entity's values for the parameters that take one.
  template <std::size_t Index, class ItsBinder, class Bound, class... Columns>
  PREFAB_INLINE static auto& argument([[maybe_unused]] Bound& bound,
                                      [[maybe_unused]] Entity& entity,
                                      [[maybe_unused]] Columns&... columns) {
    if constexpr (ItsBinder::is_entity) {
      return entity;
    } else if constexpr (ItsBinder::takes_column) {
      return nth<columns_before(Index)>(columns...);
    } else {
      return bound;
    }
  }

  template <std::size_t Index, class First, class... Rest>
  PREFAB_INLINE static auto& nth([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
    if constexpr (Index == 0) {
      return first;
    } else {
      return nth<Index - 1>(rest...);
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
  static_assert(!joins_on_changes(Typed::accesses),
                "a split system cannot join on Changed<T>, which only one chunk could see");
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
