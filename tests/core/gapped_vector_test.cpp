#include <prefab/core/gapped_vector.hpp>

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>
#include <vector>

namespace prefab {
namespace {

TEST(GappedVector, ConsecutiveIndicesFormRunsOfBoundedLength) {
  GappedVector<int> values;
  for (const std::uint32_t index : {5, 3, 4, 9, 65, 64, 63, 62, 1000}) values.set(index, 0);
  std::vector<std::pair<std::uint32_t, std::size_t>> runs;
  values.each_run(
      [&](std::uint32_t first, std::span<int> run) { runs.emplace_back(first, run.size()); });
  EXPECT_EQ(runs, (decltype(runs){{3, 3}, {9, 1}, {62, 2}, {64, 2}, {1000, 1}}));
}

TEST(GappedVector, OneThatWasMovedFromIsEmpty) {
  GappedVector<int> values;
  values.set(2, 7);
  const auto take = [&] { return std::move(values); };
  EXPECT_EQ(take().size(), 1);
  EXPECT_TRUE(values.empty());
  values.set(3, 8);
  EXPECT_EQ(values.size(), 1);
}

TEST(GappedVector, AMissingIndexIsAnError) {
  GappedVector<int> values;
  values.set(2, 7);
  EXPECT_EQ(values.get(2), 7);
  EXPECT_THROW(values.get(1), Exception);
  EXPECT_THROW(values.get(5000), Exception);
  EXPECT_EQ(values.try_get(3), nullptr);
}

TEST(GappedVector, RandomEditsMatchAMap) {
  std::mt19937 random(1);
  GappedVector<int> values;
  std::map<std::uint32_t, int> expected;
  for (int step = 0; step < 5000; ++step) {
    const auto index = static_cast<std::uint32_t>(random() % 200);
    if (random() % (step < 2500 ? 50 : 2) == 0) {
      ASSERT_EQ(values.erase(index), expected.erase(index) == 1);
    } else {
      values.set(index, expected[index] = step);
    }
    if (step % 100 != 0) continue;
    std::map<std::uint32_t, int> found;
    std::as_const(values).each_run([&](std::uint32_t first, std::span<const int> run) {
      for (const int value : run) found[first++] = value;
    });
    ASSERT_EQ(found, expected);
    ASSERT_EQ(values.size(), expected.size());
  }
}

}  // namespace
}  // namespace prefab
