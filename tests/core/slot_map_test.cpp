#include <prefab/core/slot_map.hpp>

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace prefab {
namespace {

TEST(SlotMap, AKeyFindsItsValueUntilItIsErased) {
  SlotMap<std::string> map;
  const auto first = map.insert("first");
  const auto second = map.insert("second");
  EXPECT_FALSE(map.contains({}));
  EXPECT_TRUE(map.erase(first));
  EXPECT_FALSE(map.erase(first));
  const auto third = map.insert("third");
  EXPECT_EQ(third.index, first.index);
  EXPECT_EQ(map.try_get(first), nullptr);
  EXPECT_THROW(map.get(first), Exception);
  EXPECT_EQ(map.get(second), "second");
  std::string all;
  map.each([&](auto key, const std::string& value) { all += key == third ? value : "-"; });
  EXPECT_EQ(all, "third-");
  EXPECT_EQ(map.size(), 2);
}

TEST(SlotMap, OneThatWasMovedFromIsEmpty) {
  SlotMap<int> map;
  const auto kept = map.insert(1);
  map.erase(map.insert(2));
  const auto take = [&] { return std::move(map); };
  SlotMap<int> taken = take();
  EXPECT_EQ(taken.get(kept), 1);
  ASSERT_TRUE(map.empty());
  EXPECT_EQ(map.get(map.insert(3)), 3);
  EXPECT_EQ(SlotMap<int>(map).size(), 1);
}

TEST(SlotMap, ASlotWhoseGenerationsAreSpentIsRetired) {
  SlotMap<int, detail::SlotLife{3}> map;
  std::vector<SlotMap<int, detail::SlotLife{3}>::Key> dead;
  for (std::uint32_t round = 0; round < 10; ++round) {
    const auto key = map.insert(1);
    EXPECT_EQ(key.index, round / 3);
    for (const auto old : dead) EXPECT_FALSE(map.contains(old));
    map.erase(dead.emplace_back(key));
  }
}

}  // namespace
}  // namespace prefab
