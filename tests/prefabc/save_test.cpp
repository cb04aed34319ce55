#include <prefab/save/save.hpp>
#include <prefab/world/world.hpp>

#include "program.hpp"

namespace prefab::test {
namespace {

struct Picture {
  Asset image;
};

TEST_F(Program, DumpInspectDiffAndMigrateTakeSaves) {
  using testing::HasSubstr;
  const auto library_with = [](const char* field) {
    Schema schema;
    schema.component<Picture>("Sprite").field(field, &Picture::image);
    return Library(schema);
  };
  ASSERT_TRUE(exits_with(run({"compile", "-o", "game.pfb"}), 0));
  Library library = library_with("image");
  library.load(folder_ / "game.pfb").value();
  World world(library);
  world.keep_origins();
  const Entity lamp = world.spawn(library.find("Lamp").value()).value();
  save_world(world, folder_ / "old.sav").value();
  world.get<Picture>(lamp).image = library.registry().asset("art/lit.png");
  save_world(world, folder_ / "new.sav").value();

  EXPECT_THAT(run({"dump", "new.sav"}).out, AllOf(HasSubstr("1v1"), HasSubstr("art/lit.png")));
  EXPECT_THAT(run({"inspect", "new.sav"}).out, HasSubstr("a saved world"));
  EXPECT_THAT(run({"diff", "old.sav", "new.sav"}).out,
              AllOf(HasSubstr("1v1"), HasSubstr("art/lamp.png"), HasSubstr("art/lit.png")));

  write("schemas/types.yaml",
        "components: {Sprite: {fields: {file: {type: asset, was: [image]}}}}\n");
  ASSERT_TRUE(exits_with(run({"migrate", "new.sav", "schemas", "-o", "new.sav"}), 0));
  const Library later = library_with("file");
  World loaded(later);
  loaded.keep_origins();
  EXPECT_TRUE(load_world(loaded, folder_ / "new.sav").value().migration_notes.empty());
  EXPECT_EQ(loaded.get<Picture>(lamp).image.view(), "art/lit.png");
  EXPECT_EQ(loaded.origin(lamp).prefab.name(), "Lamp");
}

}  // namespace
}  // namespace prefab::test
