#include <gtest/gtest.h>

#include <toolchain/server/positions.hpp>

namespace prefab::server {
namespace {

TEST(Uri, EscapesAreUndoneAndMadeAgain) {
  EXPECT_EQ(path_of_uri("file:///a%20b/%c3%A9%23%2541.yaml", false), "/a b/é#%41.yaml");
  EXPECT_EQ(uri_of_path("/a b/é#%41.yaml"), "file:///a%20b/%C3%A9%23%2541.yaml");
  EXPECT_EQ(path_of_uri("file://localhost/a", false), "/a");
  EXPECT_EQ(path_of_uri("untitled:1", false), std::nullopt);
}

TEST(Uri, EverySpellingOfADriveIsOneName) {
  for (const char* uri : {"file:///c%3A/game/a.yaml", "file:///C:/game/a.yaml"})
    EXPECT_EQ(path_of_uri(uri, true), "C:/game/a.yaml");
  EXPECT_EQ(path_of_uri(uri_of_path("C:/game/a.yaml"), true), "C:/game/a.yaml");
  EXPECT_EQ(path_of_uri("file:///c:/a", false), "/c:/a");
  EXPECT_EQ(path_of_uri("file://server/share/a", true), "//server/share/a");
  EXPECT_EQ(uri_of_path("//server/share/a"), "file://server/share/a");
}

TEST(Position, PastTheEndMeansTheEnd) {
  EXPECT_EQ(offset_at("ab\r\ncd", {0, 9}, Units::utf16), 2U);
  EXPECT_EQ(offset_at("ab\r\ncd", {9, 0}, Units::utf16), 6U);
}

}  // namespace
}  // namespace prefab::server
