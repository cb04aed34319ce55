// Spawns every prefab of the valid conformance cases into a world and into EnTT, and compares.
#include <gtest/gtest.h>

#include <conformance_types.hpp>
#include <filesystem>
#include <map>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/compiler.hpp>
#include <prefab/entt/spawner.hpp>
#include <prefab/world/world.hpp>
#include <toolchain/language/print.hpp>

namespace conformance {
namespace {

namespace fs = std::filesystem;
using prefab::Entity;

template <class... Types>
struct TypeList {};
using Components = TypeList<Enemy, Transform, Health, Weapon, Target, Sprite, Collider, Team, Loot,
                            Squad, Numbers, Stunned, Dialogue>;

/// An instance as text, in which each entity goes by its path.
class Transcript {
 public:
  Transcript(prefab::Prefab prefab, const std::vector<Entity>& entities)
      : types_(prefab.buffer()->registry()) {
    const std::vector<std::string> paths = prefab.buffer()->paths().value();
    for (std::size_t number = 0; number < paths.size(); ++number)
      paths_[entities[number]] = paths[number];
  }

  void note(std::string_view label, Entity entity) {
    text += std::string(label) + paths_.at(entity) + '\n';
  }
  template <class T>
  void note(const T& value) {
    const prefab::Type& type = *types_.find<T>();
    text +=
        type.name +
        prefab::toolchain::value_text(
            type, prefab::detail::bytes_of(value), prefab::toolchain::Notation::json,
            {.path_of = [this](Entity entity) -> std::string_view { return paths_.at(entity); }});
  }

  std::string text;

 private:
  const prefab::Registry& types_;
  std::map<Entity, std::string> paths_{{Entity{}, "null"}};
};

template <class... Types>
std::string through_world(const prefab::Library& library, prefab::Prefab prefab,
                          TypeList<Types...> /*components*/) {
  prefab::World world(library);
  std::vector<Entity> entities(prefab.buffer()->entity_count());
  world.spawn(prefab, {.entities = entities}).value();
  Transcript transcript(prefab, entities);
  for (const Entity entity : entities) {
    transcript.note("under ", world.parent(entity));
    for (const Entity child : world.children(entity)) transcript.note("child ", child);
    ((world.has<Types>(entity) ? transcript.note(world.get<Types>(entity)) : void()), ...);
  }
  const auto hear = [&](const auto& event, prefab::Delivery& delivery) {
    transcript.note("from ", delivery.source);
    transcript.note(event);
  };
  world.events().subscribe<PlaySound>(hear);
  world.events().subscribe<Alert>(hear);
  world.run_events().value();
  return transcript.text;
}

/// One type for all events, so that the dispatcher keeps their order.
using Entry = std::function<void(Transcript&)>;
void write_entry(Transcript& transcript, const Entry& entry) { entry(transcript); }

template <class T>
void note_component(Transcript& transcript, const entt::registry& registry, entt::entity entity) {
  if (!registry.all_of<T>(entity)) return;
  if constexpr (std::is_empty_v<T>) {
    transcript.note(T{});
  } else {
    transcript.note(registry.get<T>(entity));
  }
}

template <class... Types>
std::string through_entt(const prefab::Library& library, prefab::Prefab prefab,
                         TypeList<Types...> /*components*/) {
  const auto to_entry = [](const auto& event, entt::entity source) -> Entry {
    return [=](Transcript& transcript) {
      transcript.note("from ", prefab::from_entt(source));
      transcript.note(event);
    };
  };
  entt::registry registry;
  entt::dispatcher dispatcher;
  prefab::EnttSpawner spawner(library.registry(), registry);
  spawner.components<Types...>().hierarchy([](const prefab::EnttFamily& family) { return family; });
  spawner.event<PlaySound>(dispatcher, to_entry);
  spawner.event<Alert>(dispatcher, to_entry);
  std::vector<entt::entity> handles(prefab.buffer()->entity_count());
  spawner.spawn(prefab, {.entities = handles}).value();

  std::vector<Entity> entities(handles.size());
  std::transform(handles.begin(), handles.end(), entities.begin(), prefab::from_entt<entt::entity>);
  Transcript transcript(prefab, entities);
  const auto& families = registry.storage<prefab::EnttFamily>();
  for (const entt::entity entity : handles) {
    transcript.note("under ", prefab::from_entt(families.get(entity).parent));
    for (entt::entity child = families.get(entity).first_child; child != entt::null;
         child = families.get(child).next_sibling) {
      transcript.note("child ", prefab::from_entt(child));
    }
    (note_component<Types>(transcript, registry, entity), ...);
  }
  dispatcher.sink<Entry>().connect<&write_entry>(transcript);
  dispatcher.update();
  return transcript.text;
}

}  // namespace

TEST(EnttConformance, TheValidCasesGiveTheSameValuesAsInAWorld) {
  const fs::path cases = fs::path(PREFAB_SOURCE_DIR) / "tests" / "conformance" / "cases";
  std::size_t compared = 0;
  for (const fs::path& file : fs::directory_iterator(cases / "valid")) {
    if (file.extension() != ".yaml") continue;
    for (const bool flatten : {true, false}) {
      const auto compiled = prefab::compiler::compile({.paths = {cases / "schema.yaml", file}},
                                                      {.bake = {0, flatten}});
      ASSERT_TRUE(compiled) << file;
      prefab::Library library(schema());
      library.load(compiled.bundle).value();
      for (const prefab::Prefab prefab : library.prefabs()) {
        EXPECT_EQ(through_entt(library, prefab, Components{}),
                  through_world(library, prefab, Components{}))
            << prefab.name() << " in " << file;
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 50U);
}

}  // namespace conformance
