// A world and a recorder each learn how a prefab is usually given its arguments. What they have
// learnt must change nothing.
#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <string>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/world/world.hpp>
#include <support/property.hpp>

namespace prefab::test::mixture {
namespace {

struct Wide {
  std::int64_t first = 11, second = 12, third = 13;
  bool operator==(const Wide&) const = default;
};

/// Fields of many sizes, with and without gaps between them.
struct Mixture {
  std::uint8_t tiny = 1;
  std::int16_t signed_short = 2;
  Vec3 place{3, 4, 5};
  float both_signs = 0.5F;
  std::int32_t fixed = 6;
  double negative = -7;
  Wide wide;
  float positive = 8;
  bool flag = true;
  bool operator==(const Mixture&) const = default;
};

constexpr int parameter_count = 8;

Schema mixture_schema() {
  Schema schema;
  schema.structure<Wide>("Wide")
      .field("first", &Wide::first)
      .field("second", &Wide::second)
      .field("third", &Wide::third, {.max = 20});
  schema.component<Mixture>("Mixture")
      .field("tiny", &Mixture::tiny, {.min = 1, .max = 200})
      .field("signed_short", &Mixture::signed_short, {.min = -3, .max = 9})
      .field("place", &Mixture::place)
      .field("both_signs", &Mixture::both_signs, {.min = -2, .max = 3})
      .field("fixed", &Mixture::fixed)
      .field("negative", &Mixture::negative, {.min = -9, .max = -1})
      .field("wide", &Mixture::wide)
      .field("positive", &Mixture::positive, {.min = 0})
      .field("flag", &Mixture::flag);
  return schema;
}

struct Call {
  Arguments arguments;
  Mixture expected;
  bool is_good = true;
};

class Mixer {
 public:
  /// Each entity of the prefab has a `Mixture` that takes all the arguments.
  explicit Mixer(std::uint32_t entities) {
    Recorder prefab(library.registry());
    const EntityRange own = prefab.reserve(entities);
    for_each_member([&]<class T>(int index, T Mixture::* member, auto&&...) {
      parameters_[index] = prefab.parameter<T>("p" + std::to_string(index), Mixture().*member);
    });
    for (std::uint32_t entity = 0; entity < entities; ++entity) {
      EntityRecorder on = prefab.on(own[entity]).add(Mixture{});
      for_each_member([&]<class T>(int index, T Mixture::* member, auto&&...) {
        on.patch(member, Parameter<T>{parameters_[index]});
      });
    }
    mixed = library.add("Mixed", std::move(prefab).seal()->flatten().value())->prefabs()[0];
  }

  /// With arguments for these parameters, in this order.
  Call make_call(const std::vector<int>& order, bool may_be_bad) const {
    Call call;
    for (const int wanted : order) {
      for_each_member([&]<class T>(int index, T Mixture::* member, const std::vector<T>& good,
                                   const std::vector<T>& bad) {
        if (index != wanted) return;
        const bool is_bad = may_be_bad && !bad.empty() && pick(3) == 0;
        const std::vector<T>& values = is_bad ? bad : good;
        call.expected.*member = values[pick(static_cast<int>(values.size()))];
        call.arguments.push_back(Parameter<T>{parameters_[index]}(call.expected.*member));
        call.is_good = call.is_good && !is_bad;
      });
    }
    return call;
  }

  Library library{mixture_schema()};
  Prefab mixed;

 private:
  /// Calls `use(index, member, good values, bad values)`.
  template <class Use>
  static void for_each_member(const Use& use) {
    using Floats = std::vector<float>;
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    use(0, &Mixture::tiny, std::vector<std::uint8_t>{1, 200}, std::vector<std::uint8_t>{0, 201});
    use(1, &Mixture::signed_short, std::vector<std::int16_t>{-3, 0, 9},
        std::vector<std::int16_t>{-4, 10, -32768});
    use(2, &Mixture::place, std::vector<Vec3>{{-1, -2, -3}, {}}, std::vector<Vec3>{});
    use(3, &Mixture::both_signs, Floats{-2, -0.0F, 0, 3}, Floats{-2.01F, 3.01F, nan, -nan});
    use(4, &Mixture::negative, std::vector<double>{-9, -1}, std::vector<double>{-9.1, -0.9, 0, 5});
    use(5, &Mixture::wide, std::vector<Wide>{{-1, -2, -3}, {0, 0, 20}},
        std::vector<Wide>{{0, 0, 21}});
    use(6, &Mixture::positive, Floats{0, -0.0F, 1e30F}, Floats{-1e-30F, nan});
    use(7, &Mixture::flag, std::vector<bool>{false, true}, std::vector<bool>{});
  }

  std::array<ParameterId, parameter_count> parameters_;
};

/// Some of the parameters, in any order.
std::vector<int> any_order() {
  std::vector<int> order;
  const int one_in = 1 + pick(4);
  for (int index = 0; index < parameter_count; ++index) {
    if (pick(one_in) == 0)
      order.insert(order.begin() + pick(static_cast<int>(order.size()) + 1), index);
  }
  return order;
}

void each_way_gives_the_values_of_the_arguments() {
  const std::uint32_t entities = 1 + pick(2);
  const Mixer mixer(entities);
  World spawned(mixer.library);
  World applied(mixer.library);
  Recorder commands(mixer.library.registry());
  std::vector<std::vector<int>> orders(1 + pick(6));
  for (std::vector<int>& order : orders) order = any_order();

  std::vector<Mixture> expected;
  for (int frame = 0; frame < 4; ++frame) {
    const int in_a_row = pick(2) == 0 ? 1 : 30;
    const bool is_apart = pick(2) == 0;
    const auto record = [&](const Call& call) {
      commands.call(mixer.mixed, {.args = call.arguments});
      if (is_apart) commands.on({}).destroy();
    };
    std::vector<Call> calls;
    calls.reserve(41);
    for (int index = 0; index < 40; ++index)
      calls.push_back(mixer.make_call(orders[(frame + index / in_a_row) % orders.size()], false));
    calls.push_back(mixer.make_call(orders[(frame + 39 / in_a_row) % orders.size()], true));
    for (const Call& call : calls) {
      MUST_HOLD(static_cast<bool>(spawned.spawn(mixer.mixed, {.args = call.arguments})) ==
                call.is_good);
      if (call.is_good) expected.insert(expected.end(), entities, call.expected);
      record(call);
    }
    MUST_HOLD(static_cast<bool>(applied.apply(commands)) == calls.back().is_good);
    if (!calls.back().is_good) {
      for (const Call& call : std::span(calls).first(calls.size() - 1)) record(call);
      applied.apply(commands).value();
    }
    for (World* world : {&spawned, &applied}) {
      std::vector<Mixture> found;
      world->query<const Mixture>().each([&](const Mixture& one) { found.push_back(one); });
      MUST_HOLD(found == expected);
      if (pick(3) == 0) world->shrink_to_fit();
    }
  }
}

TEST(Arguments, AnySubsetInAnyOrderIsCheckedAndWrittenAlikeEachTime) {
  EXPECT_TRUE(holds_for(60, [] { each_way_gives_the_values_of_the_arguments(); }));
}

}  // namespace
}  // namespace prefab::test::mixture
