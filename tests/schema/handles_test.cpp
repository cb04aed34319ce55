#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>

#include "support/needs_threads.hpp"

namespace prefab::test {
namespace {

class Handles : public testing::Test {
 protected:
  std::unique_ptr<Registry> registry_ = detail::make_registry(Schema()).value();
};

TEST_F(Handles, EmptyIsZeroBytes) {
  const auto bits = [](const auto& handle) { return std::bit_cast<std::uint64_t>(handle); };
  EXPECT_EQ(bits(registry_->text("")), 0U);
  EXPECT_EQ(bits(registry_->prefab("")), 0U);
  EXPECT_EQ(bits(registry_->list<int>({})), 0U);
  EXPECT_EQ(bits(registry_->map<int>({})), 0U);
  EXPECT_STREQ(Text().c_str(), "");
  EXPECT_FALSE(Asset());
  EXPECT_EQ(Map<int>().find("key"), nullptr);
}

TEST_F(Handles, EqualDataIsKeptOnce) {
  EXPECT_EQ(registry_->text(std::string("idle")).begin(), registry_->text("idle").begin());
  EXPECT_EQ(registry_->list({1, 2}).begin(), registry_->list({1, 2}).begin());
  EXPECT_EQ(registry_->prefab("Ship"), registry_->prefab("Ship"));
  EXPECT_NE(registry_->prefab("Ship"), registry_->prefab("ship"));
}

TEST_F(Handles, ListsOfEqualBytesKeepTheirOwnLengths) {
  EXPECT_EQ(registry_->list<std::uint8_t>({1, 0, 0, 0}).size(), 4U);
  EXPECT_EQ(registry_->list<std::uint32_t>({1}).size(), 1U);
}

TEST_F(Handles, TextIsComparedByItsLettersAndEndsInAZero) {
  const std::string_view with_zero("a\0b", 3);
  EXPECT_EQ(registry_->text(with_zero).view(), with_zero);
  EXPECT_TRUE(registry_->text("idle") == text_literal<"idle">);
  EXPECT_FALSE(registry_->text("idle") == text_literal<"idler">);
  EXPECT_STREQ(registry_->text("12345678").c_str(), "12345678");
  EXPECT_STREQ(text_literal<"12345678">.c_str(), "12345678");
}

TEST_F(Handles, AMapIsSortedByBytesAndTheLastOfAKeyCounts) {
  const Map<std::uint8_t> map =
      registry_->map<std::uint8_t>({{"é", 1}, {"b", 2}, {"", 3}, {"B", 4}, {"b", 5}});
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : map) {
    keys.push_back(key.view());
    EXPECT_EQ(map.find(key.view()), &value);
  }
  EXPECT_THAT(keys, testing::ElementsAre("", "B", "b", "é"));
  EXPECT_EQ(*map.find("b"), 5);
  EXPECT_EQ(map.find("c"), nullptr);
}

TEST_F(Handles, ThreadsAgreeOnEveryHandleAndType) {
  NEEDS_THREADS();
  const auto gather = [&](std::vector<const void*>& addresses) {
    for (int index = 1; index < 200; ++index) {
      const std::string number = std::to_string(index);
      addresses.push_back(registry_->text(number).begin());
      addresses.push_back(slot_of(registry_->prefab(number)));
      addresses.push_back(registry_->find("array<u8," + number + ">").value());
    }
  };
  std::vector<const void*> theirs;
  std::vector<const void*> ours;
  std::thread other([&] { gather(theirs); });
  gather(ours);
  other.join();
  EXPECT_EQ(ours, theirs);
}

}  // namespace
}  // namespace prefab::test
