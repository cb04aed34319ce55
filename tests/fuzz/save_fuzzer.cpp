// Loads any bytes as a save, under a correct checksum and against the types that they describe.
// A refusal must leave the world as it was. Whatever loads is printed, played, saved and emptied.
#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/save/save.hpp>
#include <prefab/world/dump.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/world.hpp>

#include "repair_header.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace prefab;
  using detail::expect;
  const LoadOptions small_limits{.max_bytes = 1U << 18U, .max_entities = 500};
  const std::span<const std::byte> input = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(input.begin(), input.end());
  test::repair_header(bytes);
  const Result<detail::BundleInfo> info = detail::read_bundle_info(bytes, small_limits);
  if (!info) return 0;
  const Library library(info->schema);
  World world(library);
  world.keep_origins();
  world.set_parent(world.create(), world.create()).value();
  const std::uint64_t before = world_hash(world);
  if (!load_world(world, bytes, small_limits)) {
    expect(world_hash(world) == before, "a refused save changed the world");
    return 0;
  }

  static_cast<void>(dump(world));
  static_cast<void>(world.run_events());
  for (int count = 0; count < 20; ++count) world.create();
  const std::uint64_t played = world_hash(world);
  load_world(world, save_world(world, {.level = 0}).value()).value();
  expect(world_hash(world) == played, "saving and loading changed the world");
  std::vector<Entity> all;
  world.query<Optional<const Disabled>>().each([&](Entity entity, auto) { all.push_back(entity); });
  for (const Entity entity : all) world.destroy(entity);
  expect(world.size() == 0, "an entity was left behind");
  return 0;
}
