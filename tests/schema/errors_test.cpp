#include <gtest/gtest.h>

#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>

#include "support/fails_with.hpp"

namespace prefab::test {
namespace {

using detail::TypeSpec;

Result<std::unique_ptr<Registry>> registry_of(std::vector<TypeSpec> types) {
  return detail::make_registry(Schema({std::move(types), {}}));
}

testing::AssertionResult refuses_types(std::vector<TypeSpec> types, std::string_view words) {
  return fails_with(registry_of(std::move(types)), ErrorCode::invalid_schema, words);
}

TypeSpec holder(std::string name, std::string field_type) {
  return {.name = std::move(name), .fields = {{"value", std::move(field_type), {}}}};
}

TEST(SchemaErrors, NamesAreUniqueIdentifiers) {
  EXPECT_TRUE(refuses_types({{.name = "A"}, {.name = "A"}}, "A is defined twice"));
  EXPECT_TRUE(refuses_types({{.name = "vec3"}}, "vec3 is defined twice"));
  EXPECT_TRUE(refuses_types({{.name = "2D"}}, "'2D' is no identifier"));
  EXPECT_TRUE(refuses_types({{.name = "A", .fields = {{"x", "u8", {}}, {"x", "u8", {}}}}},
                            "'x', which is there twice"));
  EXPECT_TRUE(refuses_types({{.name = "A", .fields = {{"a b", "u8", {}}}}}, "no identifier"));
}

TEST(SchemaErrors, AnUnknownTypeIsReportedWithItsField) {
  EXPECT_TRUE(refuses_types({holder("A", "list<Missing>")}, "A.value: there is no type 'Missing'"));
  for (const char* expression : {"", "list<u8", "list<>", "array<u8>", "array<u8,0>", "list<u8,-1>",
                                 "map<u8,2>", "set<u8>", "array<u8,4294967296>"}) {
    EXPECT_TRUE(refuses_types({holder("A", expression)}, "A.value: there is no type"))
        << expression;
  }
}

TEST(SchemaErrors, ATypeHoldsItselfOnlyThroughAHandle) {
  EXPECT_TRUE(refuses_types({holder("A", "B"), holder("B", "list<A,1>")}, "A holds itself"));
  EXPECT_TRUE(registry_of({holder("A", "B"), holder("B", "map<array<A,2>>")}));
}

TEST(SchemaErrors, ASharedListHoldsNoEntityAtAnyDepth) {
  EXPECT_TRUE(refuses_types({holder("A", "list<entity>")}, "give it a capacity"));
  EXPECT_TRUE(refuses_types({holder("A", "array<map<B>,2>"), holder("B", "list<entity,2>")},
                            "map<B> is shared"));
}

TEST(SchemaErrors, ATypeTakesAtMost64KiB) {
  EXPECT_TRUE(registry_of({holder("A", "array<u8,65536>")}));
  EXPECT_TRUE(refuses_types({holder("A", "list<u8,65536>")}, "64 KiB"));
  EXPECT_TRUE(refuses_types({holder("A", "array<array<u8,65536>,65536>")}, "4294967296 bytes"));
}

TEST(SchemaErrors, DeepNestingIsRefusedInWhateverOrderTheNamesCome) {
  for (const int step : {1, -1}) {
    std::vector<TypeSpec> chain;
    const auto name = [&](int link) { return "T" + std::to_string(5000 + link * step); };
    chain.reserve(101);
    for (int link = 0; link < 100; ++link) chain.push_back(holder(name(link), name(link + 1)));
    chain.push_back(holder(name(100), "u8"));
    EXPECT_TRUE(refuses_types(chain, "64 levels"));
  }
  std::string lists;
  for (int level = 0; level < 1000; ++level) lists += "list<";
  EXPECT_TRUE(refuses_types({holder("A", lists + "u8" + std::string(1000, '>'))}, "64 levels"));
}

TEST(SchemaErrors, ATagCannotBeAField) {
  EXPECT_TRUE(refuses_types({holder("A", "list<Tag>"), {.name = "Tag", .role = Role::component}},
                            "Tag has no data"));
}

TEST(SchemaErrors, AUnionsCasesAreStructs) {
  EXPECT_TRUE(
      refuses_types({{.name = "U", .kind = Kind::variant, .fields = {{"number", "i32", {}}}}},
                    "U.number is not a struct"));
  EXPECT_TRUE(refuses_types({{.name = "U", .kind = Kind::variant, .role = Role::component}},
                            "must be a struct"));
}

TEST(SchemaErrors, EnumsAndFlagsAreWellFormed) {
  EXPECT_TRUE(
      refuses_types({{.name = "E", .kind = Kind::enumeration, .integer = "u8"}}, "no values"));
  EXPECT_TRUE(refuses_types(
      {{.name = "E", .kind = Kind::enumeration, .integer = "f32", .enumerators = {{"a", 0}}}},
      "as an integer"));
  for (const std::uint64_t mask : {0U, 3U, 256U}) {
    EXPECT_TRUE(refuses_types(
        {{.name = "F", .kind = Kind::flags, .integer = "u8", .enumerators = {{"a", mask}}}},
        "F.a is not one bit"));
  }
}

TEST(SchemaErrors, ABadExpressionFailsEachTimeAndSpoilsNothing) {
  const std::unique_ptr<Registry> registry = registry_of({}).value();
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(
        fails_with(registry->find("list<list<entity>,2>"), ErrorCode::invalid_schema, "is shared"));
    EXPECT_TRUE(fails_with(registry->find("array<u64,9000>"), ErrorCode::invalid_schema, "64 KiB"));
  }
  EXPECT_EQ(registry->find("array<u64,9>").value()->size, 72U);
}

}  // namespace
}  // namespace prefab::test
