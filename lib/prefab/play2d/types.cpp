#include <prefab/play2d/types.hpp>

namespace prefab::play2d {

Schema bind_types(Schema schema) {
  schema.bind<Layers>("Layer");
  schema.bind<Response>("Response");
  schema.bind<Box>("Box", &Box::size);
  schema.bind<Circle>("Circle", &Circle::radius);
  schema.bind<Shape>("Shape");

  schema.bind<Position>("Position", &Position::at);
  schema.bind<Velocity>("Velocity", &Velocity::per_second);
  schema.bind<Collider>("Collider", &Collider::shape, &Collider::layer, &Collider::hits,
                        &Collider::response);
  schema.bind<Renderer>("Renderer", &Renderer::shape, &Renderer::color, &Renderer::image,
                        &Renderer::layer, &Renderer::order, &Renderer::visible);
  schema.bind<Camera>("Camera", &Camera::size, &Camera::active);

  schema.bind<Move>("Move", &Move::by, &Move::to);
  schema.bind<Hit>("Hit", &Hit::other, &Hit::at, &Hit::normal);
  schema.bind<Trigger>("Trigger", &Trigger::zone, &Trigger::entered);
  schema.bind<Spawn>("Spawn", &Spawn::prefab, &Spawn::offset, &Spawn::spawned);
  schema.bind<PlaySound>("PlaySound", &PlaySound::clip, &PlaySound::volume);
  return schema;
}

}  // namespace prefab::play2d
