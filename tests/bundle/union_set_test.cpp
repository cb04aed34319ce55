#include <gtest/gtest.h>

#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

// Two cases with an f32 at one offset, of which only the second has a range.
struct Free {
  float radius = 0;
};
struct Held {
  float radius = 0;
};
struct Either {
  std::uint32_t tag = 0;
  float radius = 0;
};
struct Body {
  Either shape;
};

Library library_with(const Range& range) {
  Schema schema;
  schema.structure<Free>("Free").field("radius", &Free::radius);
  schema.structure<Held>("Held").field("radius", &Held::radius, {.max = range.max});
  schema.variant<Either>("Either").alternative("free", "Free").alternative("held", "Held");
  schema.component<Body>("Body").field("shape", &Body::shape);
  return Library(schema);
}

/// A sub-buffer chooses the case, so the set's own command cannot tell which it is.
Result<std::vector<std::byte>> bake_set(std::uint32_t tag, float radius, bool flatten) {
  const Library wide = library_with({.max = 100});
  const Registry& registry = wide.registry();
  const auto add = [&](Recorder& own) { own.on(own.reserve()).add(Body{{tag}}); };
  const auto call_and_set = [&](Recorder& own) {
    own.on(own.call(*specimen::seal(registry, add))[0])
        .set(*registry.find<Body>(), 4, **registry.find("f32"), detail::bytes_of(radius));
  };
  const NamedBuffer named{"Thing", *specimen::seal(registry, call_and_set)};
  return bake({&named, 1}, {0, flatten});
}

TEST(SetInAUnion, IsHeldToTheRangeOfItsCaseFlatOrNot) {
  for (const bool flatten : {true, false}) {
    EXPECT_TRUE(fails_with(bake_set(2, 500, flatten), ErrorCode::invalid_argument, "max of 100"));
    EXPECT_TRUE(library_with({.max = 10}).load(*bake_set(1, 50, flatten)));
    EXPECT_TRUE(fails_with(library_with({.max = 10}).load(*bake_set(2, 50, flatten)),
                           ErrorCode::stale_bundle,
                           "Body.shape.held.radius is 50, above the max of 10"));
  }
}

}  // namespace
}  // namespace prefab::test
