// Runs the model's programs on a real world, and reads that back in the model's terms.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/world/world.hpp>
#include <world/model.hpp>

namespace model {

template <int Number>
struct Linked {
  prefab::Vec3 at;
  prefab::Entity to;
};
struct Placed {
  prefab::Vec3 at;
};
struct Tag {};
using Signal = Linked<2>;

/// Calls `use` with a value of the component type of this number.
template <class Use>
void with_type(int type, const Use& use) {
  if (type == 0) use(Linked<0>{});
  if (type == 1) use(Linked<1>{});
  if (type == 2) use(Placed{});
  if (type == 3) use(Tag{});
}

template <class T>
concept HasPosition = requires(T value) { value.at; };
template <class T>
concept HasEntity = requires(T value) { value.to; };

class Subject {
 public:
  /// Bit n of `gapped` gives type n gapped storage.
  explicit Subject(unsigned gapped) : library(make_schema(gapped)) {
    world.events().define<Signal>(
        {.precondition = [](const Signal&, prefab::Entity) { return true; }});
    world.events().subscribe<Signal>([this](const Signal& signal, prefab::Delivery& delivery) {
      events.push_back({id_of(delivery.source), value_of(signal)});
    });
  }

  prefab::Library library;
  prefab::World world{library};
  std::vector<prefab::Entity> handles{{}};  ///< By id.
  std::vector<Event> events;
  /// What lifecycle events alone tell of the world. Type -1 stands for the entity itself.
  std::set<std::pair<prefab::Entity, int>> mirror;
  bool mirror_is_consistent = true;
  /// The same events in their order, each with whether it tells of a coming.
  std::vector<std::tuple<prefab::Entity, int, bool>> lifecycle;

  void keep_mirror() {
    mirror_with<prefab::Created, prefab::Destroyed>(-1);
    for (int type = 0; type < type_count; ++type) {
      with_type(type, [&]<class T>(T) { mirror_with<prefab::Added<T>, prefab::Removed<T>>(type); });
    }
  }

  prefab::Buffer record(const Program& program, const std::vector<prefab::Buffer>& callees) {
    prefab::Recorder commands(library.registry());
    at = commands.parameter<prefab::Vec3>("at", {7, 8, 9});
    owner = commands.parameter<prefab::Entity>("owner");
    const prefab::EntityRange own = commands.reserve(program.entity_count);
    const auto resolve = [&](Reference one) {
      return one.is_relative ? own[one.number] : handles[one.number];
    };
    for (const Step& step : program.steps) {
      if (step.action == Action::call) {
        record_call(commands, callees[step.type], step, value_in(step, resolve),
                    resolve(step.entity));
      } else {
        record_step(commands, step, resolve);
      }
    }
    return std::move(commands).seal().value();
  }

  template <class Resolve>
  static Signal value_in(const Step& step, const Resolve& resolve) {
    return {{step.number, step.number + 1, step.number + 2}, resolve(step.other)};
  }

  /// Any step but a call.
  template <class Resolve>
  void record_step(prefab::Recorder& commands, const Step& step, const Resolve& resolve) {
    const Signal value = value_in(step, resolve);
    prefab::EntityRecorder on = commands.on(resolve(step.entity));
    if (step.action == Action::raise) {
      patch<Signal>(on.raise(value), step.patch);
    } else if (step.action == Action::set_parent) {
      on.set_parent(value.to);
    } else if (step.action == Action::set_enabled) {
      on.set_enabled(step.type == 0);
    } else if (step.action == Action::destroy) {
      on.destroy();
    } else {
      with_type(step.type, [&]<class T>(T) { record_on_component<T>(on, step, value); });
    }
  }

  std::map<Id, Node> read() {
    std::map<Id, Node> nodes;
    using MaybeDisabled = prefab::Optional<const prefab::Disabled>;
    world.query<MaybeDisabled>().each([&](prefab::Entity entity, const prefab::Disabled* disabled) {
      Node& node = nodes[id_of(entity)];
      node.is_switched_off = disabled != nullptr && disabled->by_itself();
      node.parent = id_of(world.parent(entity));
      for (const prefab::Entity child : world.children(entity))
        node.children.push_back(id_of(child));
      for (int type = 0; type < type_count; ++type) {
        with_type(type, [&]<class T>(T) {
          if (const T* component = world.try_get<T>(entity))
            node.components[type] = value_of(*component);
        });
      }
    });
    return nodes;
  }

  template <class Kept>
  std::set<Id> visited_by(Kept&& query) const {
    std::set<Id> ids;
    query.each([&](prefab::Entity entity) { ids.insert(id_of(entity)); });
    return ids;
  }

  prefab::Query<prefab::Changed<Linked<0>>> changed = world.query<prefab::Changed<Linked<0>>>();
  prefab::Parameter<prefab::Vec3> at;
  prefab::Parameter<prefab::Entity> owner;

 private:
  static prefab::Schema make_schema(unsigned gapped) {
    prefab::Schema schema;
    const auto add_fields = []<class T>(prefab::TypeBuilder<T> builder) {
      if constexpr (HasPosition<T>) builder.field("at", &T::at);
      if constexpr (HasEntity<T>) builder.field("to", &T::to);
    };
    for (int type = 0; type < type_count; ++type) {
      const auto storage =
          (gapped >> type & 1U) != 0 ? prefab::Storage::gapped : prefab::Storage::archetype;
      with_type(type, [&]<class T>(T) {
        add_fields(schema.component<T>("Type" + std::to_string(type), storage));
      });
    }
    add_fields(schema.event<Signal>("Signal"));
    return schema;
  }

  template <class Comes, class Goes>
  void mirror_with(int type) {
    world.events().subscribe<Comes>([this, type](const Comes&, prefab::Delivery& delivery) {
      lifecycle.emplace_back(delivery.source, type, true);
      mirror_is_consistent &= mirror.emplace(delivery.source, type).second;
    });
    world.events().subscribe<Goes>([this, type](const Goes&, prefab::Delivery& delivery) {
      lifecycle.emplace_back(delivery.source, type, false);
      mirror_is_consistent &= mirror.erase({delivery.source, type}) == 1;
    });
  }

  const prefab::Type& type_named(const char* name) const {
    return *library.registry().find(name).value();
  }

  template <class T>
  void patch(prefab::EntityRecorder& on, Patch what) {
    if constexpr (HasPosition<T>) {
      if (what == Patch::position) on.patch(&T::at, at);
      if (what == Patch::x_to_y) on.patch(4, at, &type_named("f32"), 0);
    }
    if constexpr (HasEntity<T>) {
      if (what == Patch::entity) on.patch(&T::to, owner);
    }
  }

  template <class T>
  void record_on_component(prefab::EntityRecorder& on, const Step& step, const Signal& value) {
    T component{};
    if constexpr (HasPosition<T>) {
      component.at = value.at;
      if (step.action == Action::set_position) {
        on.set(&T::at, value.at);
        if (step.patch != Patch::entity) patch_part(on, step.patch);
      } else if (step.action == Action::set_y) {
        on.set(*library.registry().find<T>(), 4, type_named("f32"),
               prefab::detail::bytes_of(value.at.y));
        if (step.patch == Patch::position) on.patch(0, at, &type_named("f32"), 4);
        if (step.patch == Patch::x_to_y) on.patch(0, at, &type_named("f32"), 0);
      }
    }
    if constexpr (HasEntity<T>) {
      component.to = value.to;
      if (step.action == Action::set_entity) on.set(&T::to, value.to);
      if (step.action == Action::set_entity && step.patch == Patch::entity) on.patch(0, owner);
    }
    if (step.action == Action::add) patch<T>(on.add(component), step.patch);
    if (step.action == Action::remove) on.remove<T>();
  }

  void patch_part(prefab::EntityRecorder& on, Patch what) {
    if (what == Patch::position) on.patch(0, at);
    if (what == Patch::x_to_y) on.patch(4, at, &type_named("f32"), 0);
  }

  void record_call(prefab::Recorder& commands, const prefab::Buffer& callee, const Step& step,
                   const Signal& value, prefab::Entity parent) {
    prefab::CallOptions options{.parent = parent, .args = {at(value.at), owner(value.to)}};
    options.entities = {static_cast<std::uint32_t>(step.first), callee.entity_count()};
    if (step.patch == Patch::position) options.forwards = {at.from(at)};
    if (step.patch == Patch::x_to_y) options.forwards = {{at, at, &type_named("f32"), 4, 0}};
    if (step.patch == Patch::entity) options.forwards = {owner.from(owner)};
    commands.call(callee, options);
  }

  Id id_of(prefab::Entity entity) const {
    return static_cast<Id>(std::find(handles.begin(), handles.end(), entity) - handles.begin());
  }

  template <class T>
  Value value_of(const T& component) const {
    Value value;
    if constexpr (HasPosition<T>) value.at = {component.at.x, component.at.y, component.at.z};
    if constexpr (HasEntity<T>) value.to = id_of(component.to);
    return value;
  }
};

}  // namespace model
