#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_map>

#include <prefab/bundle/bake.hpp>
#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/save/detail/tables.hpp>
#include <prefab/save/save.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/world_state.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace detail {
namespace {

[[noreturn]] void refuse_to_save(const std::string& what) {
  refuse(ErrorCode::invalid_argument, what + "; give it one, or name it in SaveOptions::leave_out");
}

class WorldSaver {
 public:
  WorldSaver(const World& world, const SaveOptions& options)
      : world_(world),
        registry_(world.registry()),
        structure_(structure_of(world)),
        entities_(structure_.entities),
        level_(options.level),
        numbers_(entities_.slot_count()),
        details_(registry_) {
    for (const auto key_of : options.detail) left_out_.insert(schema_key(key_of(registry_)));
    data_.registry = &registry_;
  }

  std::vector<std::byte> save() {
    if (structure_.events.is_running() || detail::state_of(world_).runner.is_replaying())
      refuse(ErrorCode::invalid_argument, "that must wait until the frame's events have run");
    number_live_entities();
    add_blocks();
    add_events();
    add_singletons();
    // The dead must all have their numbers before the calls take theirs.
    for_each_instance(
        [&](const OriginGroup& group, const Entity* row) { arguments_of(group, row); });
    details_.reserve(next_number());
    record_values();
    record_instances();
    record_tables();
    const std::array prefabs{
        NamedBuffer{std::string(saved_world_name), finish_world()},
        NamedBuffer{std::string(save_details_name), std::move(details_).seal().value()}};
    return bake(prefabs, {.level = level_}).value();
  }

 private:
  /// An event of the next frame, or a singleton.
  struct Value {
    const Type* type;
    const std::byte* bytes;
    std::optional<Entity> source;
  };

  TypeKey schema_key(TypeKey key) const {
    const Type* type = find_by_key(registry_, key);
    return type == nullptr ? key : type->detail.key;
  }
  bool is_left_out(TypeKey key) const { return left_out_.contains(schema_key(key)); }
  std::uint32_t next_number() const {
    return static_cast<std::uint32_t>(1 + tables_.live.size() + tables_.dead.size());
  }

  void number_live_entities() {
    for (std::uint32_t id = empty_archetype; id < structure_.archetypes.count(); ++id) {
      const Archetype& archetype = structure_.archetypes[id];
      for (const Entity entity : std::span(archetype.entities, archetype.size)) {
        numbers_[entity.index] = next_number();
        tables_.live.push_back(entity.index);
        const Disabled* disabled = world_.try_get<Disabled>(entity);
        if (disabled != nullptr && disabled->by_itself())
          tables_.disabled.push_back(numbers_[entity.index]);
      }
    }
  }

  Entity stand_in_for(Entity entity) {
    if (!entity) return entity;
    if (entities_.is_alive(entity)) return relative_entity(numbers_[entity.index]);
    if (is_relative(entity)) entity = relative_entity(entity.index);  // Its stamp means nothing.
    const auto [known, is_new] = dead_numbers_.try_emplace(entity, next_number());
    if (is_new) tables_.dead.push_back(entity);
    return relative_entity(known->second);
  }

  void encode(const Type& type, const std::byte* from, std::byte* to) {
    copy_bytes(to, from, type.size);
    for_each_entity(type, to, [&](std::uint32_t offset) {
      store(to + offset, stand_in_for(load<Entity>(to + offset)));
    });
  }
  const std::byte* encoded(const Type& type, const std::byte* value, Arena& arena) {
    std::byte* const copy = arena.allocate(type.size);
    encode(type, value, copy);
    return copy;
  }

  std::vector<const Type*> saved_components(Entity entity) const {
    std::vector<const Type*> types = world_.components(entity);
    std::erase_if(types, [this](const Type* type) { return is_left_out(type->detail.key); });
    for (const Type* type : types) {
      if (type->kind != Kind::opaque) continue;
      refuse_to_save(fmt::format("the component {} of the entity {} has no schema", type->name,
                                 entity_to_string(entity)));
    }
    return types;
  }

  void add_blocks() {
    // By archetype, and then by which gapped components they have.
    std::map<std::pair<std::uint32_t, std::vector<bool>>, Words> blocks;
    std::pair<std::uint32_t, std::vector<bool>> key;
    for (const std::uint32_t index : tables_.live) {
      key.first = entities_.slots()[index].archetype;
      key.second.clear();
      for (const Store* store : structure_.archetypes.gapped_in_use())
        key.second.push_back(store->gapped.find(index) != nullptr);
      blocks[key].push_back(numbers_[index]);
    }
    for (const auto& [its_key, numbers] : blocks) {
      FlatBlock& block = flat_.blocks.emplace_back(FlatBlock{data_.arena.copy(numbers), {}});
      for (const Type* type : saved_components(entities_.at(tables_.live[numbers[0] - 1])))
        block.columns.push_back(make_column(*type, numbers));
    }
  }

  FlatColumn make_column(const Type& type, const Words& numbers) {
    if (numbers.size() * type.size > no_entity)
      refuse(ErrorCode::limit, "its " + type.name + " components pass the limit of 4 GiB");
    const Store& store = structure_.archetypes.store(type);
    std::byte* const values = data_.arena.allocate(numbers.size() * type.size);
    std::byte* next = values;
    for (const std::uint32_t number : numbers) {
      const std::uint32_t index = tables_.live[number - 1];
      encode(type, store.find(index, entities_.slots()[index]),
             std::exchange(next, next + type.size));
    }
    FlatColumn column{&type, values, static_cast<std::uint32_t>(numbers.size())};
    // The file has no such list, but with one the writer does not take the values to repeat.
    if (has(type, has_entity)) column.entity_patches = data_.arena.copy(Words{0});
    return column;
  }

  template <class Add>
  void for_each_event(const EventQueue& queue, const Add& add) {
    queue.each([&](const QueuedEvent& event) {
      if (is_left_out(event.key())) return;
      const Type* const type = find_by_key(registry_, event.key());
      if (type != nullptr && type->role == Role::event && type->kind != Kind::opaque)
        return add(*type, encoded(*type, event.payload(), data_.arena), stand_in_for(event.source));
      const Channel* const channel = structure_.events.channels.find(event.key());
      const std::string name = type != nullptr      ? type->name
                               : channel != nullptr ? channel->name
                                                    : "of a type that nobody listens for";
      if (!event.is_checked()) {
        refuse(ErrorCode::invalid_argument,
               "the lifecycle event " + name + " is queued; save once the frame's events have run");
      }
      refuse_to_save("the queued event " + name + " has no schema as an event");
    });
  }

  void add_events() {
    Dispatcher::Image queues;
    structure_.events.save(queues);
    tables_.are_events_carried = !structure_.events.has_fresh_events();
    for (const EventQueue* queue : {&queues.rest_of_wave, &queues.this_frame}) {
      for_each_event(*queue, [&](const Type& type, const std::byte* value, Entity source) {
        flat_.events.push_back({source ? source.index : no_entity, {&type, value}});
      });
    }
    for_each_event(queues.next_frame, [&](const Type& type, const std::byte* value, Entity source) {
      values_.push_back({&type, value, source});
    });
  }

  void add_singletons() {
    const Singletons& singletons = detail::state_of(world_).singletons;
    for (const SingletonCopier& copier : singletons.copiers) {
      if (is_left_out(copier.key)) continue;
      const void* const object = singletons.find(copier.key);
      if (copier.to_words != nullptr) {
        tables_.singletons[copier.name] = copier.to_words(object);
        continue;
      }
      const Type* const type = find_by_key(registry_, copier.key);
      if (type == nullptr || type->kind == Kind::opaque)
        refuse_to_save("the singleton " + copier.name + " has no schema");
      values_.push_back(
          {type, encoded(*type, static_cast<const std::byte*>(object), data_.arena), {}});
    }
  }

  template <class Visit>
  void for_each_instance(const Visit& visit) const {
    if (structure_.origins == nullptr) return;
    for (const std::unique_ptr<OriginGroup>& group : structure_.origins->groups()) {
      if (group != nullptr) group->each_row([&](const Entity* row) { visit(*group, row); });
    }
  }

  /// Good until the next call. One whose parameter a later version dropped is left out.
  Arguments arguments_of(const OriginGroup& group, const Entity* row) {
    scratch_.clear();
    Arguments arguments;
    for (const OriginGroup::Argument& argument : group.arguments) {
      if (!find_parameter(data_of(group.flat), argument.parameter)) continue;
      const std::byte* const value =
          encoded(*argument.parameter.type, bytes_of(row[argument.cell]), scratch_);
      arguments.push_back(Argument::one(argument.parameter, value));
    }
    return arguments;
  }

  void record_values() {
    for (const auto& [type, bytes, source] : values_) {
      if (source) {
        details_.on(*source).raise(*type, bytes);
      } else {
        recording_of(details_).extension({}, singleton_extension, type, bytes);
      }
    }
  }

  void record_instances() {
    const OriginGroup* last = nullptr;
    for_each_instance([&](const OriginGroup& group, const Entity* row) {
      if (std::exchange(last, &group) != &group) {
        const Text name = registry_.text(present_prefab(group.prefab).name());
        recording_of(details_).extension({}, prefab_extension, registry_.find("string").value(),
                                         bytes_of(name));
      }
      details_.call(group.flat, {.args = arguments_of(group, row)});
      tables_.instances.push_back(group.parent_of(row));
      tables_.instances.push_back(std::bit_cast<Entity>(group.seed_of(row)));
      tables_.instances.insert(tables_.instances.end(), row, row + group.entity_count);
    });
  }

  void record_tables() {
    tables_.next_seed = world_.next_seed();
    tables_.first_generation = entities_.first_generation();
    for (const Slot& slot : std::span(entities_.slots(), entities_.slot_count()))
      tables_.generations.push_back(slot.generation);
    for (const Entity entity : entities_.free_handles()) tables_.free.push_back(entity.index);
    for (const auto& [number, changes] : structure_.queries_for_changes.members) {
      Words& bits =
          tables_.seen[changes->watched_names()].emplace_back((entities_.slot_count() + 31) / 32);
      for (const std::uint32_t index : tables_.live)
        bits[index / 32] |= changes->has_seen(entities_.at(index)) ? 1U << index % 32 : 0;
    }

    Words words = write_tables(tables_);
    words.resize(align_up(words.size(), tables_piece_size));
    const Type* const piece = registry_.find(tables_piece_type).value();
    for (std::size_t first = 0; first < words.size(); first += tables_piece_size)
      recording_of(details_).extension({}, tables_extension, piece, bytes_of(words[first]));
  }

  Buffer finish_world() {
    std::vector<FlatLink> links;
    for (std::uint32_t top = 1; top < entities_.slot_count(); ++top) {
      if (numbers_[top] == 0 || entities_.hierarchy[top].parent != 0) continue;
      for (std::uint32_t index = top; index != 0;
           index = entities_.hierarchy.next_in_tree(index, top))
        links.push_back({numbers_[index], numbers_[entities_.hierarchy[index].parent]});
    }
    Words bare{0};
    std::string names = "/";
    for (const std::uint32_t index : tables_.live)
      names += entity_to_string(entities_.at(index)) + '/';
    for (const Entity entity : tables_.dead) {
      bare.push_back(static_cast<std::uint32_t>(tables_.live.size() + bare.size()));
      links.push_back({bare.back(), 0});
      names += "dead_" + entity_to_string(entity) + '/';
    }
    flat_.blocks.push_back({data_.arena.copy(bare), {}});
    flat_.links = data_.arena.copy(links);
    flat_.roots = {0};
    flat_.names = {objects_at<char>(data_.arena.copy(bytes_of(names[0]), names.size())),
                   names.size()};
    data_.entity_count = flat_.entity_count = next_number();
    data_.flat = std::move(flat_);
    return make_buffer(std::move(data_));
  }

  const World& world_;
  const Registry& registry_;
  const Structure& structure_;
  const EntityTable& entities_;
  int level_;
  std::set<TypeKey> left_out_;
  Words numbers_;  ///< By slot; 0 unless it is alive.
  std::unordered_map<Entity, std::uint32_t> dead_numbers_;
  SaveTables tables_;
  BufferData data_;
  Flat flat_;
  std::vector<Value> values_;
  Recorder details_;
  Arena scratch_;
};

}  // namespace
}  // namespace detail

Result<std::vector<std::byte>> save_world(const World& world, const SaveOptions& options) {
  return detail::catch_refusal([&] {
    return detail::within([] { return std::string("cannot save the world"); },
                          [&] { return detail::WorldSaver(world, options).save(); });
  });
}

Result<> save_world(const World& world, const std::filesystem::path& path,
                    const SaveOptions& options) {
  const Result<std::vector<std::byte>> bytes = save_world(world, options);
  if (!bytes) return bytes.error();
  return detail::write_file(path, *bytes);
}

}  // namespace prefab
