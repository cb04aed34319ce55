#include <gmock/gmock.h>

#include <set>

#include <prefab/bundle/library.hpp>

#include "modules/elsewhere.hpp"

namespace shop {
namespace {

using prefab::detail::type_key;
using prefab::detail::TypeKey;

struct Secret {
  int value = 0;
};
struct Early {};

const TypeKey key_before_main = type_key<Early>;

TEST(TypeIdentity, OneTypeHasOneKeyHoweverAFileSpellsItOrIsCompiled) {
  const std::vector<TypeKey> here{type_key<const std::vector<Order>>, type_key<v2::Till>,
                                  type_key<Shelf<std::vector<Order>>::Label>,
                                  type_key<std::map<std::string, std::array<unsigned long, 2>>>,
                                  type_key<decltype(local_of_an_inline_function())>};
  EXPECT_EQ(optimized().shared, here);
  EXPECT_EQ(without_rtti().shared, here);
  EXPECT_EQ(without_rtti_or_exceptions().plain, type_key<Order>);
  EXPECT_EQ(key_before_main, type_key<Early>);
}

// Every compiler that shares this ABI must give these, so two of them can share a world.
TEST(TypeIdentity, AKeyFollowsFromTheMangledNameAlone) {
  using prefab::detail::make_key;
  EXPECT_EQ(type_key<Till>, make_key("shop::v2::Till", sizeof(Till)));
  EXPECT_EQ(type_key<Shelf<unsigned long>>, make_key("N4shop5ShelfImLi4EEE", 1));
}

TEST(TypeIdentity, TypesThatShareOnlyANameHaveKeysOfTheirOwn) {
  std::vector<TypeKey> keys{type_key<Secret>, type_key<std::vector<Secret>>};
  for (const Elsewhere& file : {optimized(), without_rtti(), without_rtti_or_exceptions()})
    keys.insert(keys.end(), file.own.begin(), file.own.end());
  {
    struct Local {};
    keys.push_back(type_key<Local>);
  }
  struct Local {};
  const auto one = [] {};
  const auto other = [] {};
  keys.insert(keys.end(), {type_key<Local>, type_key<decltype(one)>, type_key<decltype(other)>});
  EXPECT_EQ(std::set(keys.begin(), keys.end()).size(), keys.size());
}

TEST(TypeIdentity, ASingletonIsFoundAndGuardedUnderAnySpelling) {
  const prefab::Library library{prefab::Schema{}};
  prefab::World world{library};
  world.emplace_singleton<std::vector<Order>>(Order{}, Order{});
  EXPECT_EQ(optimized().count_orders(world), 2U);

  prefab::Schedule schedule{world, {.threads = 1}};
  schedule.add("write", [](prefab::Singleton<std::vector<Order>>) {});
  optimized().add_reader(schedule);
  EXPECT_THAT(schedule.to_graphviz().value(), testing::HasSubstr(R"("write" -> "read")"));
}

TEST(TypeIdentity, TwoFilesMayEachHaveAComponentOfOneName) {
  prefab::Schema schema;
  optimized().add_own_component(schema);
  schema.opaque<Secret>();
  const prefab::Library library{schema};
  prefab::World world{library};
  EXPECT_EQ(world.get<Secret>(world.create(Secret{7})).value, 7);
  EXPECT_EQ(library.registry().types().size(), 2U);
}

}  // namespace
}  // namespace shop
