// This file has a macro that header_test.cpp does not, as if only it included <windows.h>.
#define DrawText DrawTextA

#include <gtest/gtest.h>

#include <prefab/bundle/library.hpp>

#include "awkward.hpp"

namespace prefab::test {

const Type* draw_text_in_another_file(const Registry& registry);

TEST(GeneratedHeader, AMacroThatRenamesATypeDoesNotMakeASecondOne) {
  const Library library(awkward::types::schema());
  ASSERT_NE(draw_text_in_another_file(library.registry()), nullptr);
  EXPECT_EQ(library.registry().find<awkward::types::DrawText>(),
            draw_text_in_another_file(library.registry()));
}

}  // namespace prefab::test
