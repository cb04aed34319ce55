#include <prefab/play2d/systems.hpp>

#include <algorithm>
#include <tuple>

#include <prefab/play2d/detail/grid.hpp>
#include <prefab/play2d/detail/place.hpp>

namespace prefab::play2d {
namespace {

detail::Vector place_in_system(Hierarchy hierarchy, Join<const Position> positions, Entity entity) {
  return detail::place_by(
      hierarchy, [&](Entity each) { return positions.try_get<Position>(each); }, entity);
}

Result<Entity> active_camera(Join<const Camera> cameras) {
  Entity first;
  Entity second;
  cameras.each([&](Entity entity, const Camera& camera) {
    if (camera.active) (first ? second : first) = entity;
  });
  if (!first) return Error{ErrorCode::not_found, "no entity has an active Camera"};
  if (!second) return first;
  return Error{ErrorCode::invalid_argument, "both " + detail::name_of(first) + " and " +
                                                detail::name_of(second) + " have an active Camera"};
}

bool is_in_view(const Shape& shape, detail::Vector at, Vec2 view) {
  const detail::Vector reach = detail::body_of(shape, at).reach() + detail::widen(view) * 0.5;
  return shape.which == Shape::Case::null ||
         (std::abs(at.x) <= reach.x && std::abs(at.y) <= reach.y);
}

}  // namespace

void move_by_velocity(Entity entity, const Velocity& velocity, DeltaTime time,
                      EventOutput<Move> events) {
  if (velocity.per_second == Vec2{}) return;
  events.raise(Move{.by = detail::narrow(detail::widen(velocity.per_second) * time.seconds)},
               entity);
}

Vec2 world_position(Hierarchy hierarchy, Join<const Position> positions, Entity entity) {
  return detail::narrow(place_in_system(hierarchy, positions, entity));
}

ColliderIndex::ColliderIndex() = default;
ColliderIndex::~ColliderIndex() = default;

template <class Colliders, class Place>
void ColliderIndex::fill(Colliders&& colliders, const Place& place) {
  if (grid_ == nullptr) grid_ = std::make_unique<detail::Grid>();
  grid_->clear();
  colliders.each([&](Entity entity, const Collider& collider) {
    const detail::Body body = detail::body_of(collider.shape, place(entity));
    if (is_finite(body.centre + body.reach())) grid_->put({entity, body, collider.layer.bits});
  });
}

void ColliderIndex::update(World& world) {
  const Lookup<Position> positions = world.lookup<Position>();
  fill(world.query<const Collider>(),
       [&](Entity entity) { return detail::place_of(world, positions, entity); });
}

void index_colliders(Join<const Collider> colliders, Join<const Position> positions,
                     Hierarchy hierarchy, Singleton<ColliderIndex> index) {
  index->fill(colliders,
              [&](Entity entity) { return place_in_system(hierarchy, positions, entity); });
}

void ColliderIndex::overlapping(const Shape& shape, Vec2 at, Layers layers,
                                std::vector<Entity>& found) const {
  if (grid_ == nullptr) {
    throw Exception({ErrorCode::failed,
                     "the ColliderIndex has never been filled; add the system index_colliders "
                     "ahead of this one, or call update()"});
  }
  const detail::Body body = detail::body_of(shape, detail::widen(at));
  if (!is_finite(body.centre + body.reach()))
    throw Exception({ErrorCode::invalid_argument, "the shape or its place is not finite"});
  found.clear();
  grid_->find(body, {}, layers.bits, [&](const detail::Grid::Entry& entry) {
    if (overlaps(body, entry.body)) found.push_back(entry.entity);
  });
  std::sort(found.begin(), found.end());
}

Result<> collect_draw_list(Join<const Camera> cameras, Join<const Renderer> renderers,
                           Join<const Position> positions, Hierarchy hierarchy,
                           Singleton<DrawList> list) {
  list->items.clear();
  const Result<Entity> camera = active_camera(cameras);
  list->camera = camera ? *camera : Entity{};
  list->view = camera ? cameras.get<Camera>(*camera).size : Vec2{};
  if (!camera) return camera.error();

  const detail::Vector middle = place_in_system(hierarchy, positions, *camera);
  renderers.each([&](Entity entity, const Renderer& renderer) {
    if (!renderer.visible) return;
    const detail::Vector at = place_in_system(hierarchy, positions, entity) - middle;
    if (is_in_view(renderer.shape, at, list->view))
      list->items.push_back({entity, detail::narrow(at), renderer});
  });
  std::sort(list->items.begin(), list->items.end(),
            [](const DrawItem& left, const DrawItem& right) {
              return std::tie(left.renderer.layer, left.renderer.order, left.entity) <
                     std::tie(right.renderer.layer, right.renderer.order, right.entity);
            });
  return {};
}

}  // namespace prefab::play2d
