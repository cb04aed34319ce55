#include <cstring>

#include "scene.hpp"

namespace prefab::play2d {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct StockTypes : testing::Test, Scene {};

// Binding has checked the names' types, offsets and sizes already.
TEST_F(StockTypes, EachTypeOfTheSchemaFileHasACppTypeWithTheSameDefaults) {
  const Registry& registry = library.registry();
  std::vector<const Type*> bound{registry.find<Layers>(), registry.find<game::DrawLayer>()};
  const auto compare = [&]<class... Types>(const Types&... values) {
    (bound.push_back(registry.find<Types>()), ...);
    const auto check = [&]<class T>(const T& value) {
      const T expected = registry.defaults<T>();
      for (const Field& field : registry.find<T>()->fields) {
        EXPECT_EQ(
            std::memcmp(reinterpret_cast<const char*>(&value) + field.offset,
                        reinterpret_cast<const char*>(&expected) + field.offset,
                        field.type->kind == Kind::variant ? sizeof(Shape::Case) : field.type->size),
            0)
            << registry.find<T>()->name << "." << field.name;
      }
    };
    (check(values), ...);
  };
  compare(Response{}, Box{}, Circle{}, Position{}, Velocity{}, Collider{}, Renderer{}, Camera{},
          Move{}, Hit{}, Trigger{}, Spawn{}, PlaySound{});
  bound.push_back(registry.find<Shape>());
  EXPECT_THAT(bound, testing::UnorderedElementsAreArray(registry.types()));

  static_assert(int(Response::stop) == int(game::Response::stop));
  static_assert(int(Response::slide) == int(game::Response::slide));
  static_assert(int(Response::bounce) == int(game::Response::bounce));
}

TEST_F(StockTypes, ValuesFromYamlArriveInTheRightMembers) {
  const Entity entity = world.spawn(load("Everything")).value();
  const Collider& collider = world.get<Collider>(entity);
  EXPECT_EQ(collider.shape.which, Shape::Case::circle);
  EXPECT_EQ(collider.shape.circle.radius, 3);
  EXPECT_EQ(collider.layer, actor);
  EXPECT_EQ(collider.hits, wall | zone);
  EXPECT_EQ(collider.response, Response::bounce);

  const Renderer& renderer = world.get<Renderer>(entity);
  EXPECT_EQ(renderer.shape.which, Shape::Case::box);
  EXPECT_EQ(renderer.shape.box.size, (Vec2{1, 2}));
  EXPECT_EQ(renderer.color, (Color{1, 0, 0, 1}));
  EXPECT_EQ(renderer.image.view(), "a.png");
  EXPECT_EQ(renderer.layer, static_cast<int>(game::DrawLayer::hud));
  EXPECT_EQ(renderer.order, -2);
}

TEST_F(StockTypes, GeneratedStructsServeAsWell) {
  const Entity solid = obstacle(box(2, 2), {10, 0});
  const Entity ball = world.create(game::Position{}, game::Collider{.hits = wall});
  Entity other;
  world.events().subscribe<game::Hit>([&](const game::Hit& hit) { other = hit.other; });
  world.events().raise(game::Move{.by = {20, 0}}, ball);
  run();
  EXPECT_THAT(world.get<game::Position>(ball).at, is_near(9, 0));
  EXPECT_EQ(other, solid);
}

TEST(Install, NamesTheCallThatIsMissing) {
  const Library library{game::schema()};
  World world{library};
  EXPECT_THAT(install(world).error().message, HasSubstr("bind_types"));
}

TEST(Install, RefusesLayersThatAreNotFlags) {
  Schema schema;
  schema.enumeration<game::Layer>("Layer").value("wall", wall);
  schema.bind<Layers>("Layer");
  const Library library{schema};
  World world{library};
  EXPECT_THAT(install(world).error().message, HasSubstr("under flags"));
}

TEST_F(StockTypes, SpawnPlacesTheRootRelativeToItsSource) {
  Entity spawned;
  world.events().subscribe<Spawn>([&](const Spawn& event) { spawned = event.spawned; });
  world.spawn(load("Dispenser")).value();
  run();
  EXPECT_THAT(at(spawned), is_near(15, 1));
  EXPECT_FALSE(world.parent(spawned));

  world.events().raise(Spawn{library.find("Everything").value(), {1, 2}});
  run();
  EXPECT_THAT(at(spawned), is_near(1, 2));
}

TEST_F(StockTypes, ASpawnThatFailsIsReported) {
  world.events().raise(Spawn{library.registry().prefab("Absent")});
  run();
  EXPECT_THAT(errors, ElementsAre(HasSubstr("Absent")));
  EXPECT_EQ(world.size(), 0U);
}

TEST_F(StockTypes, ASoundOutlivesItsSourceButASpawnDoesNot) {
  std::vector<std::string_view> clips;
  world.events().subscribe<PlaySound>(
      [&](const PlaySound& sound) { clips.push_back(sound.clip.view()); });
  world.destroy(world.spawn(load("Dispenser")).value());
  run();
  EXPECT_THAT(clips, ElementsAre("sfx/clunk.wav"));
  EXPECT_EQ(world.size(), 0U);
}

}  // namespace
}  // namespace prefab::play2d
