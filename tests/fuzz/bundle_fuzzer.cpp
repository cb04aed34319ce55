// Loads any bytes as a bundle, under a correct checksum and against the types that they describe.
// Whatever loads is spawned, replayed, read back, destroyed, and baked again.
#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/kept_sources.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/world.hpp>

#include "repair_header.hpp"

namespace {

using namespace prefab;
using detail::expect;

const LoadOptions small_limits{.max_bytes = 1U << 18U, .max_entities = 500};

void read_back(const World& world, Entity entity) {
  for (const Type* type : world.components(entity)) {
    const std::byte* value = world.try_get(entity, *type);
    expect(!detail::value_to_string(*type, value).empty(), "a component cannot be printed");
    detail::for_each_entity(*type, value, [&](std::uint32_t offset) {
      expect(!is_relative(detail::load<Entity>(value + offset)), "a handle was not patched");
    });
  }
  for (const Entity child : world.children(entity)) {
    expect(world.parent(child) == entity, "a child has another parent");
  }
}

void play(World& world, Prefab prefab, const Buffer& buffer) {
  std::vector<Entity> entities(buffer.entity_count());
  SpawnOptions options{.parent = world.create(), .entities = entities};
  for (const ParameterInfo& parameter : buffer.parameters()) {
    options.args.push_back(Argument::one(parameter, parameter.default_value.data()));
  }
  if (world.replay(buffer, options)) {
    for (const Entity entity : entities) {
      if (world.is_alive(entity)) read_back(world, entity);
    }
    for (const Entity entity : entities) world.destroy(entity);
  }
  const bool spawned = static_cast<bool>(world.spawn(prefab, options));
  expect(spawned == static_cast<bool>(buffer.flatten()), "a prefab flattens but does not spawn");
  if (spawned) {
    for (const Entity entity : entities) read_back(world, entity);
    std::vector<Entity> roots(3);
    world.spawn_many(prefab, roots, options.args, options.parent).value();
    static_cast<void>(world.run_events());
    const std::vector<std::string> paths = buffer.paths().value();
    if (!paths.empty()) static_cast<void>(buffer.find(paths.back()));
  }
  world.destroy(options.parent);
  expect(world.size() == 0, "an entity was left behind");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span<const std::byte> input = std::as_bytes(std::span(data, size));
  const auto bytes = std::make_shared<std::vector<std::byte>>(input.begin(), input.end());
  test::repair_header(*bytes);
  const Result<detail::BundleInfo> info = detail::read_bundle_info(*bytes, small_limits);
  if (!info) return 0;
  static_cast<void>(detail::unpack_sources(*bytes, small_limits.max_bytes));
  Library library(info->schema);
  LoadOptions alone = small_limits;
  alone.detail.ignore_bases = !info->layer.needs.empty();
  const Result<Bundle> bundle = library.load(*bytes, bytes, alone);
  if (!bundle) return 0;
  // It may be a layer over itself.
  if (const Result<Bundle> over = library.load(*bytes, small_limits)) library.unload(*over).value();

  World world(library);
  std::vector<NamedBuffer> loaded;
  for (const Prefab prefab : bundle->prefabs()) {
    const Buffer buffer = prefab.buffer().value();
    static_cast<void>(buffer.to_string());
    play(world, prefab, buffer);
    loaded.push_back({std::string(prefab.name()), buffer});
  }
  const Result<std::vector<std::byte>> again = bake(loaded, {.level = 0, .flatten = false});
  library.load(again.value(), {.replaces = *bundle}).value();
  return 0;
}
