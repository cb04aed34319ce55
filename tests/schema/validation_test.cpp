#include <gtest/gtest.h>

#include <limits>

#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/validation.hpp>

#include "support/specimens.hpp"

namespace prefab::test {
namespace {

class Validation : public testing::Test {
 protected:
  template <class T>
  std::string problem_in(const std::vector<T>& values) const {
    return detail::check_values(*registry_->find<T>(),
                                {detail::bytes_of(values[0]), values.size(), sizeof(T)})
        .value_or("none");
  }

  template <class T>
  std::string problem_in(const T& value, const Range& range) const {
    const Type& type = *registry_->find(detail::expression_of<T>()).value();
    return detail::check_range(type, {detail::bytes_of(value), 1, 0}, range).value_or("none");
  }

  std::unique_ptr<Registry> registry_ = detail::make_registry(specimen::schema()).value();
};

TEST(NumberTest, ComparesExactlyAcrossTypes) {
  constexpr std::int64_t odd = (std::int64_t{1} << 53U) + 1;
  constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();
  EXPECT_TRUE(Number(odd) > Number(9007199254740992.0));
  EXPECT_TRUE(Number(-1) < Number(largest));
  EXPECT_TRUE(Number(largest) < Number(18446744073709551616.0));
  EXPECT_TRUE(Number(-0.5) < Number(0U));
  EXPECT_TRUE(Number(-0.5) > Number(-1));
  EXPECT_TRUE(Number(3U) == Number(3.0));
  EXPECT_TRUE(Number(-std::numeric_limits<double>::infinity()) < Number(-odd));
  EXPECT_FALSE(Number(0) <= Number(std::numeric_limits<double>::quiet_NaN()));
}

TEST_F(Validation, BoundsAreInclusive) {
  EXPECT_EQ(problem_in(5, {5, 5}), "none");
  EXPECT_EQ(problem_in(4, {5, 5}), " is 4, below the min of 5");
  EXPECT_EQ(problem_in(std::uint8_t{200}, {-1, 199.5}), " is 200, above the max of 199.5");
}

TEST_F(Validation, ForAnF32ABoundIsTheNearestF32) {
  EXPECT_EQ(problem_in(0.1F, {0.1, 0.1}), "none");
  EXPECT_EQ(problem_in(std::numeric_limits<float>::quiet_NaN(), {.min = 0}), " is not a number");
}

TEST_F(Validation, ARangeReachesEveryNumberAtAnyDepth) {
  EXPECT_EQ(problem_in(Vec3{0, 2, 0}, {.max = 1}), ".y is 2, above the max of 1");
  EXPECT_EQ(problem_in(registry_->map<List<int>>({{"key", registry_->list({1, 2})}}), {.max = 1}),
            "[][] is 2, above the max of 1");
  EXPECT_EQ(problem_in(InlineList<int, 4>{1}, {.min = 1}), "none");
}

TEST_F(Validation, AnyRowOfAColumnCanFail) {
  EXPECT_EQ(problem_in<specimen::Health>({{1, -1}, {0, -1}}), "none");
  EXPECT_EQ(problem_in<specimen::Health>({{1}, {-3}, {2}}), ".current is -3, below the min of 0");
  EXPECT_EQ(
      problem_in<specimen::Collider>({specimen::tether({0xFFFF'FFFF, 0}), specimen::circle(-1)}),
      ".shape.circle.radius is -1, below the min of 0");
}

TEST_F(Validation, EnumsAndFlagsHoldOnlyTheirValues) {
  EXPECT_EQ(problem_in<specimen::Badge>({{true, 0, specimen::Faction::pirate, specimen::Layer{5}}}),
            "none");
  EXPECT_EQ(problem_in<specimen::Badge>({{.faction = specimen::Faction{2}}}),
            ".faction is 2, which Faction does not allow");
  EXPECT_EQ(problem_in<specimen::Badge>({{.layers = specimen::Layer{7}}}),
            ".layers is 7, which Layer does not allow");
}

TEST(SignedEnums, KeepTheirNegativeValues) {
  enum class Slope : std::int8_t { down = -1, up = 1 };
  Schema schema;
  schema.enumeration<Slope>("Slope").value("down", Slope::down).value("up", Slope::up);
  const auto registry = detail::make_registry(schema).value();
  const Slope down = registry->defaults<Slope>();
  EXPECT_EQ(detail::check_values(*registry->find<Slope>(), {detail::bytes_of(down), 1, 0}),
            std::nullopt);
  EXPECT_EQ(detail::value_to_string(*registry->find<Slope>(), detail::bytes_of(down)), "down");
}

TEST_F(Validation, AListThatManyValuesShareIsCheckedOnce) {
  const std::vector<specimen::Loot> loot(50,
                                         {.prices = registry_->map<std::int32_t>({{"ore", 3}})});
  detail::CheckedLists checked;
  const detail::Items column{detail::bytes_of(loot[0]), loot.size(), sizeof(loot[0])};
  EXPECT_EQ(check_values(*registry_->find<specimen::Loot>(), column, &checked), std::nullopt);
  EXPECT_EQ(checked.size(), 1U);
}

TEST(TextChecks, OnlyWellFormedUtf8Passes) {
  for (const char* good :
       {"", "plain", "größe", "日本語", "\xF0\x9F\x9A\x80", "\xF4\x8F\xBF\xBF"}) {
    EXPECT_TRUE(detail::is_utf8(good)) << good;
  }
  for (const char* bad : {"\x80", "\xC0\x80", "caf\xE9", "\xE0\x9F\xBF", "\xED\xA0\x80",
                          "\xF4\x90\x80\x80", "\xE6\x97"}) {
    EXPECT_FALSE(detail::is_utf8(bad)) << detail::quote(bad);
  }
}

TEST(TextChecks, AQuotedNameCannotSteerATerminal) {
  EXPECT_EQ(detail::quote("é\x1B[2J\n\xC2\x9B\xFF"), "'é\\x1b[2J\\x0a\\xc2\\x9b\\xff'");
}

}  // namespace
}  // namespace prefab::test
