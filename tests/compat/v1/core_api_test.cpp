// A game written against the first release's types, buffers, bundles, world and compiler.
// Never edit it: every later release must compile and pass it as it is.
#include <gmock/gmock.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/command/buffer.hpp>
#include <prefab/command/command.hpp>
#include <prefab/command/parameter.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/command/spawn_target.hpp>
#include <prefab/command/spawner.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/compiler/diagnostic.hpp>
#include <prefab/compiler/own_types.hpp>
#include <prefab/core/entity.hpp>
#include <prefab/core/error.hpp>
#include <prefab/core/gapped_vector.hpp>
#include <prefab/core/result.hpp>
#include <prefab/core/slot_map.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/range.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>
#include <prefab/schema/type.hpp>
#include <prefab/schema/values.hpp>
#include <prefab/world/children.hpp>
#include <prefab/world/hash.hpp>
#include <prefab/world/lookup.hpp>
#include <prefab/world/options.hpp>
#include <prefab/world/query.hpp>
#include <prefab/world/world.hpp>

#include "generated_then.inc"  // The same types in the namespace `then`, from the first release.
#include "v1_types.hpp"

namespace core_v1 {
namespace {

using prefab::Entity;
using prefab::ErrorCode;
using prefab::Operation;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
const std::byte* bytes(const T& value) {
  return reinterpret_cast<const std::byte*>(&value);
}

struct Secret {
  Entity hidden;
};
struct Life {
  std::int32_t now = 0;
  std::int32_t most = 0;
};

prefab::Schema extended_schema() {
  prefab::Schema schema = v1::schema();
  schema.opaque<Secret>(prefab::Role::component, prefab::Storage::archetype);
  schema.bind<Life>("Health", &Life::now, &Life::most);
  return schema;
}

struct V1Game : testing::Test {
  prefab::Library library = prefab::Library::create(extended_schema()).value();
  prefab::Bundle bundle = library.load(FRESH_BUNDLE).value();
  const prefab::Registry& registry = library.registry();
  prefab::World world{library};
  prefab::Recorder commands{registry};
  prefab::Prefab wolf = library.find("Wolf").value();
  prefab::Parameter<int> health = wolf.parameter<int>("health").value();
};

TEST(V1Bundles, LoadIntoTheGamesOwnTypes) {
  for (const char* name : {"flat_plain", "flat_zstd", "calls_plain", "calls_zstd"}) {
    for (const prefab::Schema& schema : {v1::schema(), then::schema()}) {
      prefab::Library library(schema);
      library.load(std::string(V1_DIR "/game_") + name + ".pfb").value();
      prefab::World world(library);
      world.spawn(library.find("Den").value()).value();
      EXPECT_EQ(world.size(), 5U);
    }
  }
}

TEST_F(V1Game, Values) {
  const Entity values = world.spawn(library.find("Values").value()).value();
  const v1::Look& look = world.get<v1::Look>(values);
  EXPECT_EQ(look.caption, prefab::text_literal<"$5 off">);
  EXPECT_STREQ(look.image.c_str(), "art/wolf.png");
  EXPECT_EQ(look.image, registry.asset("art/wolf.png"));
  EXPECT_EQ(look.twin, registry.prefab("Values"));
  EXPECT_TRUE(look.twin && look.twin.name() == "Values" && look.caption.view() == "$5 off");
  const v1::Shapes& shapes = world.get<v1::Shapes>(values);
  EXPECT_TRUE((shapes.two == prefab::Vec2{3, 4} && shapes.three == prefab::Vec3{.y = 0.25F}));
  EXPECT_TRUE(shapes.four != prefab::Vec4{} && shapes.turn != prefab::Quat{});
  EXPECT_EQ(shapes.tint.r, prefab::Color{}.a);
  const v1::Mind& mind = world.get<v1::Mind>(values);
  EXPECT_TRUE(mind.mood == v1::Mood::wild && has(mind.wide | v1::Wide::low, v1::Wide::high));
  EXPECT_EQ(mind.area.which, v1::Area::Case::everywhere);
  EXPECT_EQ(v1::Area::make_ring({3}).ring.radius, 3);

  v1::Pack pack = registry.defaults<v1::Pack>();
  EXPECT_EQ(pack.stacks[0].count, 3);
  pack.stacks = registry.list<v1::Stack>({{}, {}});
  pack.prices = registry.map<std::int32_t>({{"b", 2}, {"a", 1}});
  EXPECT_TRUE(pack.stacks.size() == 2 && !pack.prices.empty() && *pack.prices.find("b") == 2);
  EXPECT_EQ(pack.prices.begin()->key, registry.text("a"));
  pack.followers = {values, {}};
  EXPECT_TRUE(pack.followers.push_back(values));
  pack.followers.erase(0);
  EXPECT_TRUE(pack.followers.size() == pack.followers.capacity() - 1 && !pack.followers[0]);

  std::ostringstream out;
  out << look.caption << look.twin << Entity{7, 1} << prefab::Error{ErrorCode::io, "!"};
  EXPECT_EQ(out.str(), "$5 offValues7v1!");
}

TEST_F(V1Game, Types) {
  const prefab::Type& type = *registry.find("Health").value();
  EXPECT_TRUE(&type == registry.find<Life>() && type.kind == prefab::Kind::structure);
  EXPECT_TRUE(type.role == prefab::Role::component && type.storage == prefab::Storage::archetype);
  EXPECT_TRUE(type.size == 8 && type.alignment == 4 && type.name == "Health");
  const prefab::Field& field = type.fields[0];
  EXPECT_TRUE(field.name == "current" && field.type->name == "i32" && field.offset == 0);
  EXPECT_TRUE(field.range && *field.range.min == prefab::Number(0) && !field.range.max);
  const prefab::Enumerator& last = registry.find("Mood").value()->enumerators.back();
  EXPECT_TRUE(last.name == "wild" && last.value == 2);
  const prefab::Type& array = *registry.find("array<u8,2>").value();
  EXPECT_TRUE(array.count == 2 && array.item->kind == prefab::Kind::u8);
  EXPECT_THAT(registry.types(), testing::Contains(&type));
}

TEST_F(V1Game, Libraries) {
  EXPECT_EQ(bundle.prefabs().size(), library.prefabs().size());
  EXPECT_EQ(bundle.assets()[0].view(), "art/wolf.png");
  const prefab::Result<prefab::Prefab> missing = library.find("Living");
  EXPECT_TRUE(!missing && missing.error().code == ErrorCode::not_found);
  try {
    ADD_FAILURE() << missing->name();
  } catch (const prefab::Exception& thrown) {
    EXPECT_EQ(thrown.error().message, thrown.what());
  }

  const std::array named{prefab::NamedBuffer{"Wolf", wolf.buffer().value()}};
  const auto baked = std::make_shared<std::vector<std::byte>>(
      prefab::bake(named, {.level = 0, .flatten = true}).value());
  EXPECT_EQ(library.load(*baked).error().code, ErrorCode::already_exists);
  EXPECT_EQ(library.load(*baked, {.max_bytes = 8}).error().code, ErrorCode::limit);
  EXPECT_EQ(library.load(std::span(*baked).first(9)).error().code, ErrorCode::damaged_bundle);
  bundle = library.load(*baked, baked, {.replaces = bundle, .max_entities = 2}).value();
  library.unload(bundle).value();
  EXPECT_FALSE(world.spawn(wolf));
  library.add("Wolf", named[0].buffer).value();
  EXPECT_TRUE(world.spawn(wolf) && prefab::format_version >= 1);
}

TEST_F(V1Game, Spawning) {
  const Entity base = world.create(v1::Hostile{}, Life{1, 2});
  std::array<Entity, 2> parts;
  const prefab::SpawnOptions options{.parent = base, .args = {health(7)}, .entities = parts};
  const Entity one = world.spawn(wolf, options).value();
  EXPECT_EQ(world.parent(parts[wolf.find("jaw").value()]), one);
  EXPECT_EQ(world.spawn(wolf, {.args = {health(501)}}).error().code, ErrorCode::invalid_argument);

  std::vector<Entity> roots(2);
  const std::vector<int> each{1, 2};
  world.spawn_many(wolf, roots, {health(each)}, base).value();
  EXPECT_THAT(world.children(base), ElementsAre(one, roots[0], roots[1]));
  EXPECT_EQ(world.get<v1::Health>(roots[1]).current, 2);

  const prefab::ParameterInfo& info = wolf.buffer()->parameters()[0];
  prefab::Arguments args;
  args.push_back(prefab::Argument::one(info, info.default_value.data()));
  EXPECT_TRUE(world.spawn(*wolf.buffer(), {.args = args}));
  EXPECT_TRUE(world.spawn_many(wolf, roots, {prefab::Argument::each(health, bytes(each[0]), 2)}));
  EXPECT_TRUE(info.name == "health" && info.type->size == 4 && info.range.max);
}

TEST_F(V1Game, Entities) {
  const Entity entity = world.create();
  const Entity child = world.create(v1::Health{.current = 2}, v1::Burning{});
  const std::uint64_t before = prefab::world_hash(world);
  EXPECT_TRUE(world.add(entity, v1::Health{.current = 1}) && world.add<v1::Hostile>(entity));
  EXPECT_NE(prefab::world_hash(world), before);
  EXPECT_TRUE(world.set_parent(child, entity) && !world.children(entity).empty());
  EXPECT_EQ(world.set_parent(entity, child).error().code, ErrorCode::cycle);
  EXPECT_TRUE(world.has<v1::Hostile>(entity) && world.try_get<v1::Follow>(entity) == nullptr);
  const prefab::Lookup<const Life> lives = std::as_const(world).lookup<Life>();
  EXPECT_EQ(lives.get(child).now + lives.try_get(entity)->now, 3);
  EXPECT_EQ(world.try_get(entity, *world.components(entity)[0]), bytes(lives.get(entity)));

  auto hostile = world.query<v1::Health, prefab::With<v1::Hostile>, prefab::Without<v1::Follow>,
                             prefab::Optional<const v1::Mind>>();
  hostile.each([](Entity, v1::Health& own, const v1::Mind* mind) { own.current += mind ? 0 : 10; });
  hostile.each_in(0, hostile.extent(), [](v1::Health& own, const v1::Mind*) { ++own.current; });
  hostile.each_span(
      [&](std::span<const Entity> entities, std::span<v1::Health> all, std::span<const v1::Mind>) {
        EXPECT_TRUE(entities[0] == entity && all[0].current == 12);
      });
  EXPECT_EQ(hostile.count() + world.query<const v1::Burning>().count(), 2U);

  world.emplace_singleton<std::string>("day");
  world.share_singleton(std::make_shared<int>(4));
  EXPECT_TRUE(world.singleton<std::string>() == "day" && *world.try_singleton<int>() == 4);
  EXPECT_TRUE(world.remove<v1::Hostile>(entity) && world.destroy(entity));
  EXPECT_TRUE(!world.is_alive(child) && &world.registry() == &registry);
  EXPECT_EQ((std::unordered_set<Entity>{entity, child, entity}.size()), 2U);
}

TEST_F(V1Game, Recording) {
  const prefab::Parameter<int> size = commands.parameter<int>("size", 5, {.min = 1, .max = 9});
  const Entity leader = commands.reserve();
  const prefab::EntityRange pack = commands.reserve(2);
  const v1::Follow borrowed{pack[0]};
  commands.on(leader).add(v1::Health{}).patch(&v1::Health::current, size).add_borrowed(&borrowed);
  commands.on(leader).add<v1::Hostile>().remove<v1::Hostile>().set(&v1::Health::max, 3);
  commands.on(leader).add(Secret{leader}).patch_entity(0).raise(v1::Ping{});
  commands.call(wolf, {.parent = leader, .forwards = {health.from(size)}, .entities = pack});
  commands.on(pack[0]).name("wolf").set_parent(leader);
  commands.raise(v1::Shout{});
  EXPECT_TRUE(prefab::is_relative(commands.on(leader).entity()) && pack.first + pack.count == 3);
  const prefab::Buffer squad = std::move(commands).seal().value();

  EXPECT_TRUE(squad.is_relative() && !squad.is_self_contained() && squad.flatten()->is_flat());
  EXPECT_TRUE(squad.entity_count() == 3 && *squad.find("wolf/jaw") == 2 &&
              squad.parameter<int>("size"));
  EXPECT_THAT(squad.paths().value(), ElementsAre("/", "/wolf", "/wolf/jaw"));
  EXPECT_THAT(squad.to_string(), HasSubstr("Health"));
  int seen = 0;
  for (const prefab::Command& one : squad) {
    seen += one.operation == Operation::add && one.borrowed && one.value.size() == one.type->size;
    seen += one.operation == Operation::set && one.offset == 4 && one.part->name == "i32";
    seen += one.operation == Operation::name && one.name == "wolf";
    seen += one.operation == Operation::patch_parameter && one.number == 0 && one.from == 0;
    seen += one.operation == Operation::call && one.entity == leader && one.number == 1 &&
            one.callee->entity_count() == 2;
  }
  EXPECT_EQ(seen, 6);

  const prefab::ReplayReport report = world.replay(squad, {.args = {size(8)}}).value();
  EXPECT_EQ(report.skipped + report.cycles, 0U);
  EXPECT_EQ(world.get<Secret>(report.root).hidden, report.root);
  EXPECT_EQ(world.get<Life>(world.get<v1::Follow>(report.root).leader).now, 8);
  EXPECT_TRUE(world.run_events());
}

TEST_F(V1Game, RecordingWithTypesKnownAtRunTime) {
  const prefab::Type& life = *registry.find<Life>();
  const prefab::Type& number = *registry.find("i32").value();
  const int six = 6;
  const prefab::ParameterId size = commands.parameter("size", number, bytes(six));
  commands.constrain(size, 0, number, {.max = 7}, "the test");
  int heard = 0;
  world.add_extension<Life>("hear", [&](Entity, const Life& said) { heard = said.now; }).value();
  const Entity entity = world.create(v1::Hostile{});
  prefab::EntityRecorder on = commands.on(entity);
  on.add(life, bytes(Life{})).patch(0, size).set(life, 4, number, bytes(six));
  on.remove(*registry.find<v1::Hostile>()).raise(*registry.find<v1::Ping>(), bytes(v1::Ping{}));
  on.extension("hear", Life{9, 9});
  commands.on(world.create()).destroy();
  world.apply(commands).value();
  EXPECT_EQ(heard + world.get<Life>(entity).now + world.get<Life>(entity).most, 21);
  EXPECT_TRUE(commands.empty() && world.size() == 1 && !world.has<v1::Hostile>(entity));
  commands.reserve();
  commands.clear();
  EXPECT_TRUE(commands.empty() && &commands.registry() == &registry);
}

struct OtherEcs : prefab::SpawnTarget {
  prefab::Result<> check(const prefab::SpawnSummary& spawn) override {
    EXPECT_TRUE(spawn.entity_count == 2 && spawn.has_hierarchy && !spawn.types.empty());
    return {};
  }
  void create(std::span<Entity> entities) override {
    for (Entity& entity : entities) entity = {++made, 1};
  }
  void link(const prefab::FamilyBatch& families) override {
    EXPECT_TRUE(families.first_children[0] == families.last_children[0] &&
                families.previous_siblings[0] == families.next_siblings[0]);
    EXPECT_NE(families.entities[0], families.parents[0]);
    children += families.child_count;
  }
  void add(const prefab::ValueBatch& values) override {
    EXPECT_TRUE(values.entities.size() == 1 && values[1] == values.first + values.stride);
    healths += values.type.name == "Health" ? 1 : 0;
  }
  void raise(const prefab::Type& /*type*/, Entity /*source*/, const std::byte* /*event*/) override {
    ++events;
  }
  void destroy(std::span<const Entity> /*entities*/) noexcept override { made = 0; }

  std::uint32_t made = 0, children = 0, healths = 0, events = 0;
};

TEST_F(V1Game, SpawningIntoAnotherEcs) {
  OtherEcs ecs;
  Entity root;
  std::array<Entity, 2> all;
  prefab::Spawner(registry).spawn(ecs, wolf, {&root, 1}, {health(1)}, {}, all).value();
  EXPECT_THAT((std::array{ecs.made, ecs.children, ecs.healths, ecs.events}),
              ElementsAre(2, 1, 2, 2));
  EXPECT_EQ(root, all[0]);
}

TEST(V1Containers, HoldValues) {
  prefab::SlotMap<int> slots;
  const prefab::SlotMap<int>::Key key = slots.insert(1);
  slots.each([](auto, int& value) { ++value; });
  EXPECT_TRUE(slots.get(key) == 2 && slots.size() == 1 && slots.erase(key));
  EXPECT_TRUE(!slots.contains(key) && slots.try_get(key) == nullptr && slots.empty());

  prefab::GappedVector<int> gapped;
  gapped.set(70, 1);
  gapped.each_run(
      [](std::uint32_t first, std::span<int> run) { run[0] += static_cast<int>(first); });
  EXPECT_TRUE(gapped.get(70) == 71 && gapped.size() == 1 && gapped.erase(70));
  EXPECT_TRUE(!gapped.contains(70) && gapped.try_get(70) == nullptr && gapped.empty());
}

enum class Side : std::uint8_t { left, right };
enum class Marks : std::uint8_t { first = 1 };
struct Circle {
  float radius = 0;
};
struct Form {
  std::uint32_t tag = 0;
  Circle circle;
};
struct Own {
  Side side = Side::left;
  std::uint8_t marks = 0;
  Form form;
  prefab::List<int> items;
};

TEST(V1Compiler, CompilesAgainstTypesFromCpp) {
  namespace compiler = prefab::compiler;
  prefab::Schema schema;
  schema.enumeration<Side>("Side").value("left", Side::left).value("right", Side::right);
  schema.flags<Marks>("Marks").value("first", Marks::first);
  schema.structure<Circle>("Circle").field("radius", &Circle::radius, {.min = 0, .max = 1.5});
  schema.variant<Form>("Form").alternative("circle", "Circle").alternative("none");
  schema.event<Life>("Life").field("now", &Life::now).field("most", &Life::most);
  schema.component<Own>("Own", prefab::Storage::gapped)
      .field("side", &Own::side)
      .field("marks", &Own::marks, {.type = "Marks"})
      .field("form", &Own::form)
      .field("items", &Own::items)
      .defaults([](const prefab::Registry& registry, Own& own) { own.items = registry.list({4}); });
  prefab::Library library(schema);
  EXPECT_THAT(compiler::write_schema(library.registry()).value(), HasSubstr("Circle"));

  const compiler::Source source{"a.yaml", "prefabs: {A: {components: {Own: {side: right}}}}"};
  const compiler::Compilation own = compiler::compile(library.registry(), {.sources = {source}});
  ASSERT_TRUE(own && own.prefab_count == 1 && own.entity_count == 1);
  prefab::World world(library);
  const Entity entity = world.spawn(library.load(own.bundle)->prefabs()[0]).value();
  EXPECT_TRUE(world.get<Own>(entity).side == Side::right && world.get<Own>(entity).items[0] == 4);

  const compiler::Report failed = compiler::compile({.sources = {source}});
  const compiler::Diagnostic& error = failed.diagnostics.at(0);
  EXPECT_TRUE(failed.status == compiler::Status::invalid && error.notes.empty());
  EXPECT_TRUE(error.severity == compiler::Severity::error && error.span.file == "a.yaml");
  EXPECT_TRUE(error.span.line == 1 && error.span.column == 28 && error.span.length == 3);
  EXPECT_TRUE(error.span.excerpt == source.text && error.span.excerpt_column == 1);
  EXPECT_THAT(compiler::format_diagnostics(failed.diagnostics, compiler::DiagnosticFormat::json),
              HasSubstr(error.message));
}

TEST(V1Compiler, CompilesFolders) {
  namespace compiler = prefab::compiler;
  const compiler::Input input{.paths = {V1_DIR "/schemas", V1_DIR "/prefabs"}};
  compiler::ReadOptions read{.threads = 1,
                             .limits = {.entities = 99, .values = 99'999'999, .bytes = 99'999},
                             .progress = [](std::string_view, std::size_t, std::size_t) {}};
  const compiler::Compilation made = compiler::compile(input, {.read = read, .bake = {.level = 1}});
  EXPECT_TRUE(made && made.files.size() == 2 && made.folders.size() == 2 && made.assets.empty());
  EXPECT_THAT(compiler::generate_header(input, {.read = read, .cpp_namespace = "zoo"}).text,
              HasSubstr("namespace zoo"));
  read.asset_root = V1_DIR;
  EXPECT_FALSE(compiler::compile(input, {.read = read}));
  EXPECT_EQ(compiler::compile({.paths = {V1_DIR "/none"}}).status, compiler::Status::unreadable);
}

}  // namespace
}  // namespace core_v1
