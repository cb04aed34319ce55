#include <prefab/play2d/play2d.hpp>

#include <cstdio>
#include <utility>

#include <prefab/play2d/detail/mover.hpp>
#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d {
namespace {

void print_error(const Error& error) {
  std::fprintf(stderr, "play2d: %s\n", error.message.c_str());
}

Result<> check_schema(const Registry& registry) {
  const Type* layers = registry.find<Layers>();
  if (layers == nullptr) {
    return Error{ErrorCode::invalid_schema,
                 "play2d's types are not bound; make the library from play2d::bind_types(schema)"};
  }
  if (layers->kind != Kind::flags) {
    return Error{ErrorCode::invalid_schema, "play2d needs Layer to be declared under flags"};
  }
  return {};
}

void spawn(World& world, detail::Mover& mover, Spawn& event, Entity source) {
  const Result<Entity> root = world.spawn(Prefab(event.prefab));
  event.spawned = root ? *root : Entity{};
  if (!root) return mover.report({root.error().code, "a Spawn failed: " + root.error().message});

  const Vec2 offset =
      detail::narrow(detail::widen(world_position(world, source)) + detail::widen(event.offset));
  if (Position* position = world.try_get<Position>(*root)) {
    position->at = detail::narrow(detail::widen(position->at) + detail::widen(offset));
  } else if (offset != Vec2{}) {
    world.add(*root, Position{offset});
  }
  mover.refresh(*root);
}

}  // namespace

Result<> install(World& world, Options options) {
  if (Result<> checked = check_schema(world.registry()); !checked) return checked;
  if (!options.on_error) options.on_error = print_error;

  const auto mover = std::make_shared<detail::Mover>(world, std::move(options));
  world.share_singleton(mover);
  dispatcher_of(world.events()).before_frame_ends = [mover] { mover->end_frame(); };
  world.events().define<Move>({
      .precondition = [mover](const Move& move,
                              Entity source) { return mover->accepts(move, source); },
      .change = [mover](Move& move, Entity source) { mover->apply(move, source); },
  });
  world.events().define<Spawn>({
      .change = [&world, mover](Spawn& event,
                                Entity source) { spawn(world, *mover, event, source); },
  });
  world.events().define<PlaySound>({.precondition = [](const PlaySound&, Entity) { return true; }});
  return {};
}

void refresh(World& world, Entity entity) {
  if (auto* mover = world.try_singleton<detail::Mover>()) mover->refresh(entity);
}

Vec2 world_position(const World& world, Entity entity) {
  return detail::narrow(detail::place_of(world, world.lookup<Position>(), entity));
}

}  // namespace prefab::play2d
