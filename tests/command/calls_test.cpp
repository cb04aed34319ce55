#include <algorithm>

#include <prefab/command/detail/arguments.hpp>

#include "command/recording_fixture.hpp"

namespace prefab::test {
namespace {

using namespace specimen;

class Calls : public RecordingFixture {
 protected:
  const Buffer turret_ = turret(*registry_);
  const Parameter<std::int32_t> health_ = turret_.parameter<std::int32_t>("health").value();
  const Parameter<Entity> owner_ = turret_.parameter<Entity>("owner").value();
};

Result<> bind_for(const Buffer& buffer, const Arguments& arguments, std::size_t instances = 1) {
  std::vector<detail::BoundArgument> bound;
  return bind_arguments(data_of(buffer), arguments, instances, bound);
}

TEST_F(Calls, AParameterIsFoundByNameAndType) {
  EXPECT_TRUE(
      fails_with(turret_.parameter<int>("helth"), ErrorCode::not_found, "it has health, owner"));
  EXPECT_TRUE(fails_with(turret_.parameter<float>("health"), ErrorCode::invalid_argument,
                         "is i32, not f32"));
}

TEST_F(Calls, ADeclarationIsChecked) {
  commands_.parameter("a b", 1);
  EXPECT_TRUE(is_refused("no identifier"));
  commands_.parameter("twice", 1);
  commands_.parameter("twice", 1);
  EXPECT_TRUE(is_refused("declared twice"));
  commands_.parameter("drops", List<Drop>());
  EXPECT_TRUE(is_refused("no list, map or union"));
  commands_.parameter("owner", root_);
  EXPECT_TRUE(is_refused("an entity that is not null"));
  commands_.parameter("unknown", std::pair<int, int>());
  EXPECT_TRUE(is_refused("is not in the schema"));
}

TEST_F(Calls, ADefaultIsInRangeWhereverItEndsUp) {
  commands_.parameter("speed", 1, {.min = 2});
  EXPECT_TRUE(
      is_refused("by default $speed is 1, below the min of 2", ErrorCode::invalid_argument));
  root().add(Health{}).patch(&Health::current, commands_.parameter("health", -1));
  EXPECT_TRUE(is_refused("for Health.current", ErrorCode::invalid_argument));
  commands_.call(turret_, {.forwards = {health_.from(commands_.parameter("armor", 501))}});
  EXPECT_TRUE(is_refused("above the max of 500", ErrorCode::invalid_argument));
}

TEST_F(Calls, APatchJoinsWholeFieldsOfOneType) {
  root().add(Health{}).patch(0, commands_.parameter("speed", 1.0F));
  EXPECT_TRUE(is_refused("Health has no whole f32"));
  root().add(Place{}).patch(0, commands_.parameter("at", Vec3{}), &type("f32"), 12);
  EXPECT_TRUE(is_refused("'at' is vec3, and has no whole f32 at offset 12"));
  root().add(circle(1)).patch(8, commands_.parameter<Entity>("owner"));
  EXPECT_TRUE(is_refused("no whole entity in use"));
  root().add(Health{}).patch(&Health::current, health_);
  EXPECT_TRUE(is_refused("no parameter 'health'"));
}

TEST_F(Calls, APatchOfASetKeepsItsFieldsRange) {
  root().set(&Health::current, 1).patch(0, commands_.parameter("health", 1));
  EXPECT_TRUE(fails_with(bind_for(seal().value(), {health_(-1)}), ErrorCode::invalid_argument,
                         "Health.current"));
}

TEST_F(Calls, ArgumentsAreCheckedWhenTheCallIsRecorded) {
  commands_.call(turret_, {.args = {health_(-1)}});
  EXPECT_TRUE(is_refused("$health is -1, below the min of 0 for Health.current",
                         ErrorCode::invalid_argument));
  commands_.call(turret_, {.args = {health_(1), health_(2)}});
  EXPECT_TRUE(is_refused("given twice", ErrorCode::invalid_argument));
  commands_.call(seal().value(), {.args = {health_(1)}});
  EXPECT_TRUE(is_refused("no parameter 'health'", ErrorCode::not_found));
}

TEST_F(Calls, AForwardedPartKeepsTheCalleesRange) {
  const auto pair = commands_.parameter("pair", std::array<std::int32_t, 2>{});
  commands_.call(turret_, {.forwards = {{health_, pair, &type("i32"), 0, 4}}});
  const Buffer caller = seal().value();
  for (const Buffer& buffer : {caller, caller.flatten().value()}) {
    EXPECT_TRUE(bind_for(buffer, {pair(std::array{999, 1})}));
    EXPECT_TRUE(fails_with(bind_for(buffer, {pair(std::array{1, 999})}),
                           ErrorCode::invalid_argument, "$pair[1] is 999"));
  }
}

TEST_F(Calls, AReplaysArgumentsAreCheckedForEachInstance) {
  const std::vector<std::int32_t> each{1, 2, 501};
  EXPECT_TRUE(bind_for(turret_, {health_(std::span(each).first(2))}, 2));
  EXPECT_TRUE(fails_with(bind_for(turret_, {health_(each)}, 2), ErrorCode::invalid_argument,
                         "3 values for 2 instances"));
  EXPECT_TRUE(
      fails_with(bind_for(turret_, {health_(each)}, 3), ErrorCode::invalid_argument, "is 501"));
  EXPECT_TRUE(fails_with(bind_for(turret_, {owner_(root_)}), ErrorCode::invalid_argument,
                         "relative handle"));
}

TEST_F(Calls, ArgumentsThatWereMovedFromAreEmpty) {
  const Parameter<int> number = commands_.parameter<int>("number");
  Arguments arguments;
  for (int index = 0; index < 9; ++index) arguments.push_back(number(index));
  const auto take = [&] { return std::move(arguments); };
  EXPECT_EQ(take().size(), 9);
  EXPECT_TRUE(arguments.empty());
}

TEST_F(Calls, MoreThanEightArgumentsAreKept) {
  Arguments arguments;
  for (int index = 0; index < 12; ++index) arguments.push_back(health_(index));
  int expected = 0;
  for (const Argument& argument : Arguments(arguments))
    EXPECT_EQ(detail::load<int>(argument.values()), expected++);
  EXPECT_EQ(expected, 12);
}

TEST_F(Calls, EachCallGetsItsOwnEntities) {
  EXPECT_EQ(commands_.call(turret_).first, 1U);
  EXPECT_EQ(commands_.call(turret_).first, 3U);
  const Buffer caller = seal().value();
  EXPECT_EQ(caller.entity_count(), 5U);
  EXPECT_EQ(std::vector(caller.begin(), caller.end()).back().callee->begin(), turret_.begin());
}

TEST_F(Calls, EntitiesReservedForACallMayBeNamedButNotUsedBeforeIt) {
  const EntityRange entities = commands_.reserve(2);
  root().add(Target{entities[1]});
  commands_.call(turret_, {.entities = entities});
  EXPECT_TRUE(seal());
  const EntityRange used = commands_.reserve(2);
  commands_.on(used[1]).add(Enemy{});
  commands_.call(turret_, {.entities = used});
  EXPECT_TRUE(is_refused("fills the entity @2, which is in use by then"));
  commands_.call(turret_, {.entities = commands_.call(turret_)});
  EXPECT_TRUE(is_refused("in use by then"));
  commands_.call(turret_, {.entities = commands_.reserve(3)});
  EXPECT_TRUE(is_refused("3 entities to fill, not 2"));
}

TEST_F(Calls, OnlyARelativeBufferOrALoadedPrefabCanBeCalled) {
  commands_.on({4, 1}).destroy();
  commands_.call(seal().value());
  EXPECT_TRUE(is_refused("command 1 (bind 4v1) names a real entity"));
  commands_.call(Prefab(registry_->prefab("Absent")));
  EXPECT_TRUE(is_refused("'Absent' is not loaded", ErrorCode::not_found));
}

TEST_F(Calls, DepthAndExpansionHaveLimits) {
  const auto nest_until_refused = [&](int calls_per_level) {
    Result<Buffer> nested = specimen::seal(*registry_, [](Recorder&) {});
    while (nested) {
      nested = specimen::seal(*registry_, [&](Recorder& commands) {
        for (int call = 0; call < calls_per_level; ++call) commands.call(*nested);
      });
    }
    return nested;
  };
  EXPECT_TRUE(fails_with(nest_until_refused(1), ErrorCode::limit, "128 levels"));
  EXPECT_TRUE(fails_with(nest_until_refused(2), ErrorCode::limit, "64 GiB"));
}

}  // namespace
}  // namespace prefab::test
