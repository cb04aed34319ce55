// Each test breaks one thing in a sound flat buffer.
#include <prefab/command/detail/flat.hpp>

#include "bundle/forgery.hpp"

namespace prefab::test {
namespace {

using detail::PatchRecord;

class ForgedFlat : public Forgery {
 protected:
  /// The values are given as 32-bit words.
  struct Column {
    std::string_view type;
    std::vector<std::uint32_t> words;
    std::vector<PatchRecord> patches = {};
    std::optional<std::uint32_t> values = {};  ///< By default, one for each row.
  };
  struct Block {
    std::vector<std::uint32_t> entities;
    std::vector<Column> columns;
  };

  static constexpr std::uint32_t relative = detail::relative_generation;
  static constexpr std::uint32_t float_one = 0x3F80'0000;

  ForgedFlat() {
    metadata_.buffers = {
        {detail::BufferForm::flat, {{"health", i32_, {}}, {"owner", entity_, {}}}}};
  }

  void add_column(const Column& column, std::size_t rows) {
    stream_.add(detail::ColumnHead{type(column.type), column.values.value_or(rows),
                                   static_cast<std::uint32_t>(column.patches.size())});
    stream_.add_all(std::span(column.words));
    for (const PatchRecord& patch : column.patches) stream_.add(patch);
  }

  void write() {
    stream_ = {};
    add_piece(default_health_);
    add_piece(Entity{});
    stream_.add(detail::FlatHead{entities_, static_cast<std::uint32_t>(blocks_.size()),
                                 static_cast<std::uint32_t>(links_.size()), 1, names_.size()});
    for (const Block& block : blocks_) {
      add_piece(static_cast<std::uint32_t>(block.entities.size()),
                static_cast<std::uint32_t>(block.columns.size()));
      stream_.add_all(std::span(block.entities));
      for (const Column& column : block.columns) add_column(column, block.entities.size());
    }
    stream_.add_all<detail::FlatLink>(links_);
    stream_.add(source_);
    add_column(event_, 1);
    stream_.add_all(std::span(names_));
  }

  testing::AssertionResult refuses(std::string_view words) {
    write();
    return is_damaged(words);
  }

  testing::AssertionResult refuses_column(Column column, std::string_view words) {
    blocks_[1].columns = {std::move(column)};
    return refuses(words);
  }

  testing::AssertionResult refuses_patches(std::vector<PatchRecord> patches,
                                           std::string_view words) {
    blocks_[0].columns[0].patches = std::move(patches);
    return refuses(words);
  }

  testing::AssertionResult refuses_links(std::vector<detail::FlatLink> links,
                                         std::string_view words) {
    links_ = std::move(links);
    return refuses(words);
  }

  const std::uint32_t i32_ = type("i32");
  const std::uint32_t entity_ = type("entity");
  std::int32_t default_health_ = 5;
  std::uint32_t entities_ = 3;
  std::vector<Block> blocks_{
      {{0, 2}, {{"Health", {5, 5, 1, 5}, {{0, 0, 0, i32_}}}, {"Target", {1, relative, 0, 0}}}},
      {{1}, {{"Enemy", {}}}}};
  std::vector<detail::FlatLink> links_{{1, 0}, {2, 1}};
  std::uint32_t source_ = 2;
  Column event_{"Sound", {0, 0, 0, relative, float_one, 0}};
  std::string_view names_ = "/arm/hand/";
};

TEST_F(ForgedFlat, TheSoundOneLoads) {
  write();
  EXPECT_TRUE(load());
}

TEST_F(ForgedFlat, AColumnRepeatsWholeTimesAndOnlyWithNoPatches) {
  Column& health = blocks_[0].columns[0];
  Column& target = blocks_[0].columns[1];
  for (const std::uint32_t values : {0U, 3U, 4U}) {
    health.values = values;
    EXPECT_TRUE(refuses("does not divide its rows"));
  }
  health = {"Health", {5, 5}, health.patches, 1};
  EXPECT_TRUE(refuses("repeats has patches"));
  health.patches.clear();
  target = {"Target", {1, relative}, {}, 1};
  EXPECT_TRUE(refuses("repeats has patches"));
  target.words = {0, 0};
  write();
  EXPECT_TRUE(load());
}

TEST_F(ForgedFlat, TheErrorNamesThePrefab) {
  source_ = 3;
  EXPECT_TRUE(refuses("the bundle is damaged: in the prefab 'Forged': an event's source"));
}

TEST_F(ForgedFlat, AnEntityCountIsNotTakenOnTrust) {
  entities_ = 0xFFFF'FFF0;
  EXPECT_TRUE(refuses("more entities than it holds"));
  entities_ = 4;
  EXPECT_TRUE(refuses("in no block"));
  entities_ = 2;
  EXPECT_TRUE(refuses("not there"));
}

TEST_F(ForgedFlat, EachEntityIsInExactlyOneBlock) {
  blocks_[1].entities = {2};
  EXPECT_TRUE(refuses("in no block, or in two"));
  blocks_[1].entities = {1, 2};
  EXPECT_TRUE(refuses("in no block, or in two"));
  blocks_[1].entities = {};
  EXPECT_TRUE(refuses("a block has no entities"));
}

TEST_F(ForgedFlat, ABlocksEntitiesAscend) {
  blocks_[0].entities = {2, 0};
  EXPECT_TRUE(refuses("ascending"));
  blocks_[0].entities = {2, 2};
  EXPECT_TRUE(refuses("ascending"));
}

TEST_F(ForgedFlat, ColumnsAreSortedAndUnique) {
  blocks_[1].columns = {{"Health", {1, 1}}, {"Enemy", {}}};
  EXPECT_TRUE(refuses("columns are not sorted"));
  blocks_[1].columns = {{"Enemy", {}}, {"Enemy", {}}};
  EXPECT_TRUE(refuses("columns are not sorted"));
}

TEST_F(ForgedFlat, ColumnsAreComponentsAndEventsAreEvents) {
  EXPECT_TRUE(refuses_column(event_, "Sound is not a component"));
  EXPECT_TRUE(refuses_column({"i32", {1}}, "i32 is not a component"));
  event_ = {"Health", {1, 1}};
  EXPECT_TRUE(refuses_column({"Enemy", {}}, "Health is not an event"));
}

TEST_F(ForgedFlat, AnEntityFieldIsNullOrOneOfItsOwn) {
  EXPECT_TRUE(refuses_column({"Target", {3, relative}}, "Target refers to @3"));
  EXPECT_TRUE(refuses_column({"Target", {1, 1}}, "Target refers to 1v1"));
  EXPECT_TRUE(refuses_column({"Target", {1, 0}}, "Target refers to 1v0"));
  EXPECT_TRUE(refuses_column({"Collider", {2, 0, 9, relative, 0, 0}}, "Collider refers to @9"));
  EXPECT_TRUE(refuses_column({"Squad", {2, 0, 0, 9, relative, 0, 0, 0}}, "Squad refers to @9"));
  blocks_[0].columns[1].words = {0, 0, 3, relative};
  EXPECT_TRUE(refuses_column({"Enemy", {}}, "Target refers to @3"));
}

TEST_F(ForgedFlat, TagsSizesAndChoicesAreChecked) {
  EXPECT_TRUE(refuses_column({"Collider", {4, 0, 0, 0, 0, 0}}, "Collider.shape has the tag 4"));
  EXPECT_TRUE(refuses_column({"Squad", {4, 0, 0, 0, 0, 0, 0, 0}}, "Squad.members has the size 4"));
  EXPECT_TRUE(refuses_column({"Badge", {2, 0, 0, 0, 0, 0}}, "Badge.shown is 2"));
  EXPECT_TRUE(refuses_column({"Badge", {0, 0, 0, 0, 2, 0}}, "Badge.faction is 2"));
  EXPECT_TRUE(refuses_column({"Badge", {0, 0, 0, 0, 0x2'0000, 0}}, "Badge.layers is 2"));
  EXPECT_TRUE(refuses_column({"Health", {0xFFFF'FFFF, 0}}, "Health.current is -1"));
}

TEST_F(ForgedFlat, AHandleIsInItsTable) {
  EXPECT_TRUE(refuses_column({"Sprite", {1, 0, 0, 0}}, "past the end of the texts"));
  EXPECT_TRUE(refuses_column({"Sprite", {0, 0, 0, 1}}, "past the end of the texts"));
  EXPECT_TRUE(refuses_column({"Collider", {2, 0, 0, 0, 1, 0}}, "past the end of the texts"));
  EXPECT_TRUE(refuses_column({"Loot", {1, 0, 0, 0, 0, 0}}, "a list that does not come before"));
}

TEST_F(ForgedFlat, APatchLandsOnAWholeFieldOfItsType) {
  EXPECT_TRUE(refuses_patches({{16, 0, 0, i32_}}, "outside its column"));
  EXPECT_TRUE(refuses_patches({{0xFFFF'FFFE, 0, 0, i32_}}, "outside its column"));
  EXPECT_TRUE(refuses_patches({{14, 0, 0, i32_}}, "Health has no whole i32 in use at offset 6"));
  EXPECT_TRUE(refuses_patches({{0, 1, 0, entity_}}, "Health has no whole entity"));
  EXPECT_TRUE(refuses_patches({{0, 0, 0, 99}}, "a type reference is past the end"));
}

TEST_F(ForgedFlat, APatchComesFromAWholePartOfAParameter) {
  EXPECT_TRUE(refuses_patches({{0, 2, 0, i32_}}, "there is no parameter 2"));
  EXPECT_TRUE(refuses_patches({{0, 0, 4, i32_}}, "no whole i32 at offset 4"));
  EXPECT_TRUE(refuses_patches({{0, 1, 0, i32_}}, "'owner' is entity"));
}

TEST_F(ForgedFlat, APatchLandsInTheActiveCase) {
  EXPECT_TRUE(refuses_column({"Collider", {1, 0, 0, 0, 0, 0}, {{8, 1, 0, entity_}}},
                             "no whole entity in use"));
  EXPECT_TRUE(refuses_column({"Squad", {0, 0, 0, 0, 0, 0, 0, 0}, {{4, 1, 0, entity_}}},
                             "no whole entity in use"));
  EXPECT_TRUE(refuses_column({"Enemy", {}, {{0, 0, 0, i32_}}}, "outside its column"));
}

TEST_F(ForgedFlat, PatchesAscendAndLieOverTheirDefaults) {
  EXPECT_TRUE(refuses_patches({{4, 0, 0, i32_}, {0, 0, 0, i32_}}, "ascending"));
  EXPECT_TRUE(refuses_patches({{0, 0, 0, i32_}, {0, 0, 0, i32_}}, "overlap"));
  EXPECT_TRUE(refuses_patches({{8, 0, 0, i32_}}, "not its parameter's default"));
  blocks_[0].columns[1].patches = {{0, 1, 0, entity_}};
  EXPECT_TRUE(refuses_patches({}, "not its parameter's default"));
}

TEST_F(ForgedFlat, ParametersAndTheirRangesAreChecked) {
  detail::BufferRecord& buffer = metadata_.buffers[0];
  buffer.constraints = {{2, 0, i32_, {.min = 0}, "a range"}};
  EXPECT_TRUE(refuses("a parameter that is not there"));
  buffer.constraints = {{0, 2, i32_, {.min = 0}, "a range"}};
  EXPECT_TRUE(refuses("no whole i32 at offset 2"));
  buffer.constraints = {{0, 0, i32_, {.min = 6}, "a range"}};
  EXPECT_TRUE(refuses("by default $health is 5"));
  buffer.parameters[1].name = "health";
  EXPECT_TRUE(refuses("declared twice"));
}

TEST_F(ForgedFlat, LinksFormAForest) {
  EXPECT_TRUE(refuses_links({{3, 0}}, "not there"));
  EXPECT_TRUE(refuses_links({{1, 3}}, "not there"));
  EXPECT_TRUE(refuses_links({{1, 1}}, "not trees"));
  EXPECT_TRUE(refuses_links({{1, 0}, {0, 1}}, "not trees"));
  EXPECT_TRUE(refuses_links({{1, 0}, {2, 1}, {0, 2}}, "not trees"));
  EXPECT_TRUE(refuses_links({{1, 0}, {1, 2}}, "not trees"));
  EXPECT_TRUE(refuses_links({{2, 1}, {1, 0}}, "not trees"));
}

TEST_F(ForgedFlat, ThereIsOneUtf8NameForEachEntity) {
  for (const std::string_view names : {"/arm/", "/a/b/c/", "/arm/hand/x"}) {
    names_ = names;
    EXPECT_TRUE(refuses("one name for each entity")) << names;
  }
  names_ = "/\xFF/hand/";
  EXPECT_TRUE(refuses("not UTF-8"));
}

TEST_F(ForgedFlat, NothingFollowsTheLastBuffer) {
  write();
  add_piece(0);
  EXPECT_TRUE(is_damaged("left over"));
}

TEST_F(ForgedFlat, ItsEntitiesAreHeldToTheLimit) {
  write();
  EXPECT_TRUE(load({.max_entities = 3}));
  EXPECT_TRUE(
      fails_with(load({.max_entities = 2}), ErrorCode::limit, "3 entities, past the limit of 2"));
}

}  // namespace
}  // namespace prefab::test
