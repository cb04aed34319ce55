#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <random>

#include <prefab/command/detail/constraints.hpp>

#include "command/recording_fixture.hpp"

namespace prefab::test {
namespace {

struct ParameterTableTest : RecordingFixture {
  /// The table may give up on a valid value, but must never let through one that is not. Gives how
  /// many of the valid ones it gave up on.
  template <class T>
  int count_misses(const T& sound, const Range& range, const std::vector<T>& values) {
    commands_.parameter<std::uint8_t>("before");
    const auto parameter = commands_.parameter<T>("it", sound, range);
    const Buffer buffer = seal().value();
    const detail::BufferData& data = data_of(buffer);
    int misses = 0;
    for (const T& value : values) {
      alignas(8) std::array<std::byte, detail::ParameterTable::largest_row> row{};
      std::uint64_t given = 0;
      const bool is_packed = data.parameter_table.pack({parameter(value)}, row.data(), given);
      const bool is_valid = !check_argument(data, 1, {detail::bytes_of(value), 1, 0});
      EXPECT_TRUE(is_valid || !is_packed) << parameter.type->name << ' ' << &value - values.data();
      misses += is_valid && !is_packed ? 1 : 0;
    }
    return misses;
  }

  template <class T>
  void expect_exact_for_integers() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values{Limits::min(), Limits::max()};
    for (int value = -8; value < 110; ++value) values.push_back(static_cast<T>(value));
    for (const Range& range :
         {Range{.min = 1}, Range{.max = 100}, Range{-5, 7}, Range{0.5, 99.5}, Range{-1e30, 7}})
      EXPECT_LE(count_misses<T>(3, range, values), sizeof(T) == 8 ? 1 : 0);
  }

  template <class T>
  void expect_exact_for_reals() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values{Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::max(),
                          Limits::lowest()};
    for (const T bound : {T(-2.5), T(-0.1), T(0.1), T(7)}) {
      values.insert(values.end(),
                    {bound, std::nextafter(bound, T(9)), std::nextafter(bound, T(-9))});
    }
    EXPECT_EQ(count_misses<T>(1, {-2.5, 7}, values), 0);
    EXPECT_EQ(count_misses<T>(1, {.min = 0.1}, values), 0);
    EXPECT_EQ(count_misses<T>(-1, {.max = -0.1}, values), 0);
    EXPECT_EQ(count_misses<T>(0, {0.0, -0.0}, {1, -1, Limits::infinity(), Limits::denorm_min()}),
              0);
  }
};

TEST_F(ParameterTableTest, ItsBoundsAgreeWithTheGeneralCheckOnNumbers) {
  expect_exact_for_integers<std::int8_t>();
  expect_exact_for_integers<std::uint16_t>();
  expect_exact_for_integers<std::int32_t>();
  expect_exact_for_integers<std::int64_t>();
  expect_exact_for_integers<std::uint64_t>();
  expect_exact_for_reals<float>();
  expect_exact_for_reals<double>();
  EXPECT_EQ(count_misses<Vec3>({}, {-1, 1}, {{1, -1, 0}, {2, 0, 0}, {0, -2, 0}, {0, 0, 2}}), 0);
}

TEST_F(ParameterTableTest, ItLetsNoInvalidPartOfAStructThrough) {
  std::mt19937 random(12);
  std::vector<specimen::Badge> badges(400);
  for (specimen::Badge& badge : badges) {
    badge = {random() % 2 == 0, 0.5, static_cast<specimen::Faction>(random() % 9),
             static_cast<specimen::Layer>(random() % 7)};
  }
  EXPECT_GT(count_misses<specimen::Badge>({}, {}, badges), 0) << "its enum and flags have gaps";
  EXPECT_EQ(count_misses<specimen::Health>({}, {}, {{0, -1}, {-1, 0}}), 0);
}

}  // namespace
}  // namespace prefab::test
