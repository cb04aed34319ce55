// None of these may compile. Each comment is the start of a sentence that the compiler must print.
#include <string>

#include <prefab/world/world.hpp>

namespace prefab {

struct Place {
  int x;
};

void misuse(World& world) {
  // expect: the callback takes a copy of a component
  world.query<Place>().each([](Entity, Place place) { place.x = 0; });
  // expect: a query's term is the component's plain type
  world.query<Place&>();
  // expect: components, events and their fields are copied as bytes
  world.add(Entity{}, std::string());
}

}  // namespace prefab
