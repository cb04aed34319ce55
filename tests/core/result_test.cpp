#include <gtest/gtest.h>

#include <memory>

#include <prefab/core/result.hpp>

namespace prefab::test {
namespace {

TEST(ResultTest, ReadingAFailedResultThrowsItsError) {
  const Result<int> failed = Error{ErrorCode::cycle, "it goes round"};
  try {
    ADD_FAILURE() << *failed;
  } catch (const Exception& thrown) {
    EXPECT_EQ(thrown.error().code, ErrorCode::cycle);
    EXPECT_STREQ(thrown.what(), "it goes round");
  }
  EXPECT_THROW(Result<>(failed.error()).value(), Exception);
}

TEST(ResultTest, AValueCanBeMovedOut) {
  EXPECT_EQ(*Result<std::unique_ptr<int>>(std::make_unique<int>(3)).value(), 3);
}

TEST(ResultTest, AskingASuccessForItsErrorIsABug) {
  EXPECT_DEATH(Result<int>(1).error(), "holds a value");
}

}  // namespace
}  // namespace prefab::test
