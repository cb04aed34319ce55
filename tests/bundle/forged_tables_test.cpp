#include <cmath>

#include "bundle/forgery.hpp"

namespace prefab::test {
namespace {

using Handle = std::uint64_t;

class ForgedTables : public Forgery {
 protected:
  ForgedTables() { metadata_.buffers = {{}}; }

  template <class... Values>
  void add_list(std::string_view expression, std::uint32_t count, const Values&... values) {
    metadata_.lists.push_back({type(expression), count});
    add_piece(values...);
  }

  void end_with_empty_buffer() { add_piece(std::uint64_t{0}); }

  testing::AssertionResult refuses(std::string_view words) {
    end_with_empty_buffer();
    return is_damaged(words);
  }
};

TEST_F(ForgedTables, SoundTablesLoad) {
  metadata_.texts = {"a", "b"};
  add_list("map<i32>", 2, Handle{1}, Handle{7}, Handle{2}, Handle{8});
  add_list("list<map<i32>>", 1, Handle{1});
  end_with_empty_buffer();
  EXPECT_TRUE(load());
}

TEST_F(ForgedTables, AListCannotHoldItself) {
  add_list("list<Branch>", 1, Handle{1});
  EXPECT_TRUE(refuses("does not come before it"));
}

TEST_F(ForgedTables, AHandleNamesAListOfItsOwnType) {
  add_list("list<u64>", 1, Handle{0x4141'4141});
  add_list("list<Branch>", 1, Handle{1});
  EXPECT_TRUE(refuses("a list of another type"));
}

TEST_F(ForgedTables, AListsTypeIsAListOrAMap) {
  add_list("i64", 1, Handle{1});
  EXPECT_TRUE(refuses("another type"));
}

TEST_F(ForgedTables, AListsCountIsNotTakenOnTrust) {
  add_list("list<u64>", 0xFFFF'FFFF, Handle{1});
  EXPECT_TRUE(refuses("past the end of its streams"));
  metadata_.lists[0].count = 0;
  EXPECT_TRUE(refuses("no items"));
}

TEST_F(ForgedTables, AListsItemsAreChecked) {
  add_list("list<Drop>", 1, Handle{0}, Handle{0});
  EXPECT_TRUE(refuses("Drop.count is 0"));
}

TEST_F(ForgedTables, AMapsKeysAreSortedAndUnique) {
  add_list("map<i32>", 2, Handle{1}, Handle{7}, Handle{2}, Handle{8});
  metadata_.texts = {"b", "a"};
  EXPECT_TRUE(refuses("keys are not sorted"));
  metadata_.texts = {"a", "a"};
  EXPECT_TRUE(refuses("keys are not sorted"));
}

TEST_F(ForgedTables, ListsNestOnlySoDeep) {
  for (Handle inner = 0; inner < 600; ++inner) add_list("list<Branch>", 1, inner);
  EXPECT_TRUE(refuses("1024 levels"));
}

TEST_F(ForgedTables, ListsThatMultiplyAreRefused) {
  for (Handle inner = 0; inner < 80; ++inner) add_list("list<Branch>", 2, inner, inner);
  end_with_empty_buffer();
  EXPECT_TRUE(fails_with(load(), ErrorCode::limit, "list<Branch>"));
}

TEST_F(ForgedTables, AReferenceIsToATypeThatCanExist) {
  const std::string by_key = "#" + std::to_string(detail::type_key<specimen::Secret>);
  for (const std::string& expression : {std::string("Nothing"), std::string("list<entity>"),
                                        std::string("array<u8,4000000000>"), by_key}) {
    metadata_.references = {expression};
    EXPECT_TRUE(refuses("it refers to no type")) << expression;
  }
}

TEST_F(ForgedTables, EveryTypeInUseIsDescribed) {
  const auto forget = [&](std::string_view name) {
    std::erase_if(metadata_.types,
                  [&](const detail::TypeRecord& record) { return record.name == name; });
  };
  forget("Health");
  type("array<Health,2>");
  EXPECT_TRUE(refuses("uses the type Health without describing it"));
  forget("Drop");
  EXPECT_TRUE(refuses("uses the type Drop without describing it"));
}

TEST_F(ForgedTables, ATypesOffsetsAreTheGames) {
  metadata_.types[0].fields[1].offset = 1;
  EXPECT_TRUE(
      fails_with(load(), ErrorCode::stale_bundle, "the offset of Badge.weight is 1 in the bundle"));
}

TEST_F(ForgedTables, TypesAreSortedAndOfAKnownKind) {
  std::swap(metadata_.types[0], metadata_.types[1]);
  EXPECT_TRUE(refuses("types are not sorted"));
  metadata_.types[0].kind = Kind::opaque;
  EXPECT_TRUE(refuses("unknown kind"));
}

TEST_F(ForgedTables, ABoundIsANumber) {
  metadata_.types[0].fields[1].range.min = std::nan("");
  EXPECT_TRUE(refuses("not a number"));
}

TEST_F(ForgedTables, PrefabsAreSortedUniqueAndThere) {
  end_with_empty_buffer();
  metadata_.prefabs = {{"B", 0}, {"A", 0}};
  EXPECT_TRUE(is_damaged("not sorted"));
  metadata_.prefabs = {{"A", 0}, {"A", 0}};
  EXPECT_TRUE(is_damaged("not unique"));
  metadata_.prefabs = {{"", 0}};
  EXPECT_TRUE(is_damaged("empty"));
  metadata_.prefabs = {{"A", 1}};
  EXPECT_TRUE(is_damaged("a buffer that is not there"));
}

TEST_F(ForgedTables, TheMetadataIsWholeAndNoMore) {
  end_with_empty_buffer();
  metadata_.types.resize(1);
  metadata_.types[0] = {"Enemy", Kind::structure, Role::component};
  const std::string whole = write_metadata(metadata_);
  EXPECT_TRUE(load_with_metadata(whole));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(fails_with(load_with_metadata(whole.substr(0, size)), ErrorCode::damaged_bundle))
        << size;
  }
  EXPECT_TRUE(fails_with(load_with_metadata(whole + '\0'), ErrorCode::damaged_bundle, "left over"));
}

TEST_F(ForgedTables, ALengthIsNotTakenOnTrust) {
  std::string metadata = write_metadata(metadata_);
  metadata[6] = '\x7F';  // The count of types, which follows the byte order.
  EXPECT_TRUE(
      fails_with(load_with_metadata(metadata), ErrorCode::damaged_bundle, "a length reaches past"));
}

TEST_F(ForgedTables, TextIsUtf8) {
  std::string metadata = write_metadata(metadata_);
  metadata[metadata.find("Forged")] = '\xC0';
  EXPECT_TRUE(fails_with(load_with_metadata(metadata), ErrorCode::damaged_bundle, "not UTF-8"));
}

TEST_F(ForgedTables, TablesThatSwellInMemoryAreHeldToTheLimit) {
  if (sizeof(void*) < 8) GTEST_SKIP() << "here a text's entry is no larger than in the file";
  metadata_.texts.resize(10'000);
  end_with_empty_buffer();
  EXPECT_TRUE(fails_with(load({.max_bytes = 100'000}), ErrorCode::limit, "the bundle's tables"));
}

}  // namespace
}  // namespace prefab::test
