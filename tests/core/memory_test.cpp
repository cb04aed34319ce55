#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include <prefab/core/detail/arena.hpp>
#include <prefab/core/detail/type_key.hpp>

namespace prefab::test {
namespace {

TEST(CopyBytes, CopiesExactlyItsSizeForEverySize) {
  std::vector<unsigned char> from(300);
  std::iota(from.begin(), from.end(), 1);
  for (std::size_t size = 0; size < from.size(); ++size) {
    std::vector<unsigned char> expected(from.size() + 1, 0xEE);
    std::vector<unsigned char> to = expected;
    std::copy_n(from.begin(), size, expected.begin() + 1);
    detail::copy_bytes(std::as_writable_bytes(std::span(to)).data() + 1, detail::bytes_of(from[0]),
                       size);
    ASSERT_EQ(to, expected) << size;
  }
}

TEST(ArenaTest, WhatItHandsOutIsAlignedAndStaysPut) {
  detail::Arena arena;
  for (const std::size_t scale : {1U, 37U}) {
    std::vector<std::span<std::byte>> pieces;
    for (std::size_t index = 1; index < 100; ++index) {
      const std::span<std::byte> piece =
          pieces.emplace_back(arena.allocate(index * scale), index * scale);
      EXPECT_EQ(std::bit_cast<std::uintptr_t>(piece.data()) % 8, 0U);
      std::memset(piece.data(), static_cast<int>(index), piece.size());
    }
    for (const std::span<std::byte> piece : pieces) {
      EXPECT_EQ(
          std::count(piece.begin(), piece.end(), static_cast<std::byte>(piece.size() / scale)),
          std::ssize(piece));
    }
    arena.clear();
  }
}

TEST(ArenaTest, ClearingKeepsTheMemory) {
  detail::Arena arena;
  const std::byte* first = arena.allocate(100);
  arena.clear();
  EXPECT_EQ(arena.allocate(100), first);
}

TEST(KeyMapTest, FindsEveryKeyAsItGrowsAndNoOther) {
  const auto key = [](std::size_t index) { return detail::make_key(std::to_string(index), 0); };
  std::vector<int> values(500);
  detail::KeyMap<int> map;
  for (std::size_t index = 0; index < values.size(); ++index)
    map.insert(key(index), &values[index]);
  for (std::size_t index = 0; index < values.size(); ++index) {
    EXPECT_EQ(map.find(key(index)), &values[index]);
    EXPECT_EQ(map.find(key(index + values.size())), nullptr);
  }
}

}  // namespace
}  // namespace prefab::test
