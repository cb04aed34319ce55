#include <prefab/command/detail/arithmetic.hpp>

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace prefab::test {
namespace {

using detail::FormulaOperation;

TEST(Arithmetic, SineCosineAndPowerAreRightToTheLastBitButOne) {
  std::mt19937_64 random(15);
  const auto unit = [&] { return static_cast<double>(random() >> 11U) * 0x1p-52 - 1; };
  const auto is_near = [](double ours, double theirs) {
#ifdef __MINGW32__
    return std::abs(ours - theirs) <= std::abs(theirs) * 0x1p-40;  // Its own are no better.
#else
    return std::abs(ours - theirs) <= std::abs(theirs) * 0x1p-51;
#endif
  };
  std::uint64_t hash = 0;
  for (int round = 0; round < 20000; ++round) {
    const double angle = std::ldexp(unit(), round % 20 - 4);
    const double base = std::ldexp(std::abs(unit()), round % 16 - 4);
    const double exponent = unit() * 20;
    const double sine = detail::apply(FormulaOperation::sin, angle);
    const double cosine = detail::apply(FormulaOperation::cos, angle);
    const double power = detail::apply(FormulaOperation::pow, base, exponent);
    ASSERT_TRUE(is_near(sine, std::sin(angle))) << angle;
    ASSERT_TRUE(is_near(cosine, std::cos(angle))) << angle;
    ASSERT_TRUE(is_near(power, std::pow(base, exponent))) << base << ' ' << exponent;
    for (const double result : {sine, cosine, power})
      hash = hash * 1000003 + std::bit_cast<std::uint64_t>(result);
  }
  EXPECT_EQ(hash, 15186999133718140713U)
      << "the bits must be the same on every platform, and in every release";
}

TEST(Arithmetic, WhatShouldBeExactIs) {
  EXPECT_EQ(detail::apply(FormulaOperation::pow, 10, 15), 1e15);
  EXPECT_EQ(detail::apply(FormulaOperation::pow, -3, 33), -5559060566555523.0);
  EXPECT_EQ(detail::apply(FormulaOperation::pow, 81, 0.25), 3);
  EXPECT_EQ(detail::apply(FormulaOperation::pow, 2, -1074), 0x1p-1074);
  EXPECT_EQ(detail::apply(FormulaOperation::sin, std::numbers::pi), 0);
  EXPECT_EQ(detail::apply(FormulaOperation::cos, -3 * std::numbers::pi), -1);
  EXPECT_EQ(detail::apply(FormulaOperation::remainder, 7, -5), -3);
  EXPECT_EQ(detail::apply(FormulaOperation::round, -2.5), -3);
  EXPECT_FALSE(std::signbit(detail::apply(FormulaOperation::multiply, 0, -5)));
}

TEST(Arithmetic, AFailureSpreadsUnlessItsSideIsNotNeeded) {
  const double failure = detail::apply(FormulaOperation::divide, 1, 0);
  for (const double result : {failure, detail::apply(FormulaOperation::pow, -8, 0.5),
                              detail::apply(FormulaOperation::pow, 10, 400),
                              detail::apply(FormulaOperation::clamp, 1, 3, 2),
                              detail::apply(FormulaOperation::min, 1, failure),
                              detail::apply(FormulaOperation::less, failure, 1),
                              detail::apply(FormulaOperation::logical_and, 1, failure)}) {
    EXPECT_TRUE(std::isnan(result));
  }
  EXPECT_EQ(detail::apply(FormulaOperation::logical_and, 0, failure), 0);
  EXPECT_EQ(detail::apply(FormulaOperation::logical_or, 1, failure), 1);
}

}  // namespace
}  // namespace prefab::test
