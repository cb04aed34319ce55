// Loads any bytes as a bundle, under a correct checksum and against the types that they describe.
// Whatever loads is spawned, replayed, read back, destroyed, and baked again. So is what it becomes
// when it is migrated to a later schema.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/kept_sources.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/detail/buffer_data.hpp>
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

/// The result of a formula or a draw is held to its field's range only at a spawn.
bool has_failed_formula(const Buffer& flat, const Error& error) {
  return error.code == ErrorCode::invalid_argument && !data_of(flat).formulas.empty();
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
  const Result<Buffer> flat = buffer.flatten();
  const Result<Entity> spawned = world.spawn(prefab, options);
  expect(flat ? spawned || has_failed_formula(*flat, spawned.error()) : !spawned,
         "a prefab spawns though it does not flatten, or the reverse");
  if (spawned) {
    for (const Entity entity : entities) read_back(world, entity);
    std::vector<Entity> roots(3);
    const Result<> batch = world.spawn_many(prefab, roots, options.args, options.parent);
    expect(batch || has_failed_formula(*flat, batch.error()), "a prefab spawns only by itself");
    static_cast<void>(world.run_events());
    const std::vector<std::string> paths = buffer.paths().value();
    if (!paths.empty()) static_cast<void>(buffer.find(paths.back()));
  }
  world.destroy(options.parent);
  expect(world.size() == 0, "an entity was left behind");
}

void play_and_bake(Library& library, const Bundle& bundle) {
  World world(library);
  std::vector<NamedBuffer> loaded;
  for (const Prefab prefab : bundle.prefabs()) {
    const Buffer buffer = prefab.buffer().value();
    static_cast<void>(buffer.to_string());
    play(world, prefab, buffer);
    loaded.push_back({std::string(prefab.name()), buffer});
  }
  const Result<std::vector<std::byte>> again = bake(loaded, {.level = 0, .flatten = false});
  library.load(again.value(), {.replaces = bundle}).value();
}

/// Each of the low bits of `changes` stands for one way in which a game's types may change.
Schema later_schema(const Schema& schema, std::size_t changes) {
  const auto has = [changes](unsigned bit) { return (changes >> bit & 1U) != 0; };
  const auto retype = [](detail::FieldSpec& field, std::string_view from, std::string_view to) {
    if (const std::size_t at = field.type.find(from); at != std::string::npos)
      field.type.replace(at, from.size(), to);
  };
  detail::SchemaSpec spec = spec_of(schema);
  for (detail::TypeSpec& type : spec.types) {
    if (!has(0)) std::reverse(type.fields.begin(), type.fields.end());
    if (has(1) && type.fields.size() > 2) type.fields.pop_back();
    if (has(2) && !type.enumerators.empty())
      std::swap(type.enumerators.front().name, type.enumerators.back().name);
    for (detail::FieldSpec& field : type.fields) {
      retype(field, "i32", has(3) ? "i16" : "i64");
      if (has(4)) retype(field, "f32", "f64");
    }
  }
  return Schema(std::move(spec));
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

  play_and_bake(library, *bundle);

  std::optional<Library> later;
  try {
    later.emplace(later_schema(info->schema, size));
  } catch (const Exception&) {
    return 0;  // A type has outgrown a limit, or a range no longer fits its field.
  }
  alone.migrate = true;
  if (const Result<Bundle> migrated = later->load(*bytes, alone)) play_and_bake(*later, *migrated);
  return 0;
}
