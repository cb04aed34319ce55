// A plugin, which is built once for each VERSION. Version 2 changes code and an event, and version
// 3 a component too.
#include <prefab/reload/plugin.hpp>

#include "plugin.hpp"

namespace rules {

struct Counter {
  int count = 0;
#if VERSION == 3
  int limit = 0;
#endif
};
struct Label {
  prefab::Text text = prefab::text_literal<"idle">;
  prefab::List<prefab::Text> aliases{};
};
struct Counted {
  int counts[VERSION]{};
};
struct Said {
  prefab::Text text = prefab::text_literal<"later">;
};
struct Echo {};
struct Step {
  int size = 0;
};

std::vector<prefab::Subscription> subscriptions;

void describe(prefab::Schema& schema) {
  schema.opaque<Counter>();
  schema.component<Label>("Label").field("text", &Label::text).field("aliases", &Label::aliases);
  schema.event<Said>("Said").field("text", &Said::text);
}

void count(Counter& counter, prefab::Singleton<const Step> step, prefab::Input<const Step> /*keys*/,
           prefab::EventOutput<Counted> events) {
  events.raise(Counted{{counter.count += step->size}});
}

void start(prefab::World& world, prefab::Schedule& schedule, std::string& log) {
  if (world.query<Counter>().count() == 0) {
    prefab::Recorder commands{world.registry()};
    commands.on(commands.reserve())
        .add(Label{.aliases = world.registry().list({prefab::text_literal<"calm">})});
    world.add<Counter>(world.spawn(std::move(commands).seal().value()).value());
  }
  world.query<const Label>().each([&](const Label& label) {
    for (const prefab::Text text :
         {label.text, label.aliases[0], world.registry().defaults<Label>().text}) {
      log.append(text.view()) += ' ';
    }
  });
  world.add_extension<Said>("say", [](prefab::Entity, const Said&) {}).value();
  world.emplace_singleton<Step>(VERSION * 10);
  schedule.add("count", count);
  prefab::Events& events = world.events();
  events.define<Counted>({.change = [](Counted& event, prefab::Entity) { ++event.counts[0]; }});
  subscriptions = {
      events.subscribe<Counted>(
          [&](const Counted& event) { log += std::to_string(event.counts[0]) + ' '; }),
      events.subscribe<Said>([&](const Said& said) { log.append(said.text.view()) += ' '; }),
      events.subscribe<Echo>([&](const Echo& echo) { events.raise(echo); })};
}

void stop(prefab::World& world, prefab::Schedule& schedule) {
  world.events().raise(Said{});
  schedule.remove("count").value();
  for (const prefab::Subscription each : subscriptions) world.events().unsubscribe(each);
  world.events().define<Counted>({});
  world.share_singleton<Step>(nullptr);
  world.remove_extension("say");
  prefab::copy_literals(world);
}

void run_away(prefab::World& world) { world.events().raise(Echo{}); }

}  // namespace rules

extern "C" const Plugin* plugin() {
  static const Plugin entries{rules::describe, rules::start, rules::stop, rules::run_away};
  return &entries;
}
