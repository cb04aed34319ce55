#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include <prefab/command/spawner.hpp>
#include <support/toy_types.hpp>

namespace prefab::toy {
namespace {

struct PositionLog : SpawnTarget {
  Result<> check(const SpawnSummary& /*spawn*/) override { return {}; }
  void create(std::span<Entity> /*entities*/) override {}
  void link(const FamilyBatch& /*families*/) override {}
  void add(const ValueBatch& values) override { seen.push_back(detail::load<int>(values[0])); }
  void raise(const Type& /*type*/, Entity /*source*/, const std::byte* /*event*/) override {}
  void destroy(std::span<const Entity> /*entities*/) noexcept override {}

  std::vector<int> seen;
};

TEST(Spawner, ReadsABorrowedValueAtEachSpawn) {
  Library library{schema()};
  Position position{1};
  Recorder commands(library.registry());
  commands.on(commands.reserve()).add_borrowed(&position);
  const Prefab thing = library.add("Thing", std::move(commands).seal().value())->prefabs()[0];

  Spawner spawner(library.registry());
  PositionLog log;
  Entity root;
  for (; position.x < 3; ++position.x) spawner.spawn(log, thing, {&root, 1}).value();
  EXPECT_THAT(log.seen, testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace prefab::toy
