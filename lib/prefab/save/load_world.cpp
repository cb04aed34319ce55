#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <prefab/bundle/detail/arrival.hpp>
#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/reload/tracker.hpp>
#include <prefab/save/detail/tables.hpp>
#include <prefab/save/save.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/world_state.hpp>
#include <prefab/world/snapshot.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace detail {
namespace {

/// No slot reaches it, so a tracker takes such instances to be behind.
constexpr std::uint64_t version_from_a_save = ~std::uint64_t{0};

Buffer part_of_save(const CheckedBundle& bundle, std::string_view name) {
  const StoredBuffer* const found = find_stored(bundle.prefabs, name);
  if (found == nullptr)
    refuse(ErrorCode::invalid_argument, "it is a bundle of prefabs, and not a save");
  return buffer_of(*found);
}

bool have_same_contents(const Buffer& one, const Buffer& other) {
  const auto baked = [](const Buffer& buffer) {
    const NamedBuffer named{"Prefab", buffer};
    return bake({&named, 1}, {.level = 0});
  };
  const Result<std::vector<std::byte>> left = baked(one);
  const Result<std::vector<std::byte>> right = baked(other);
  return left && right && *left == *right;
}

class WorldLoader {
 public:
  WorldLoader(World& world, const CheckedBundle& bundle)
      : world_(world),
        structure_(structure_of(world)),
        details_(part_of_save(bundle, save_details_name)),
        saved_(data_of(part_of_save(bundle, saved_world_name))),
        tables_(tables_in(details_)),
        report_{bundle.notes} {
    require_sound(saved_.flat && source_count(saved_) == 0 && source_count(data_of(details_)) == 0,
                  "its world is not flat, or has parameters");
    require_sound(saved_.entity_count == 1 + tables_.live.size() + tables_.dead.size(),
                  "its tables do not match its entities");
    handles_.reserve(saved_.entity_count);
    handles_.emplace_back();
    for (const std::uint32_t slot : tables_.live)
      handles_.push_back({slot, tables_.generations[slot]});
    handles_.insert(handles_.end(), tables_.dead.begin(), tables_.dead.end());
  }

  bool has_origins() const { return !tables_.instances.empty(); }

  /// If this throws, the world is half changed.
  LoadReport run() && {
    ++structure_.version;
    structure_.archetypes.restore({});
    if (structure_.origins != nullptr) structure_.origins->restore({});
    structure_.entities.reset(tables_.generations, tables_.free, tables_.live.size(),
                              tables_.first_generation);
    world_.set_next_seed(tables_.next_seed);
    place_entities(link_entities());
    write_components();
    for (const auto& [source, value] : saved_.flat->events)
      queue(events_.this_frame, *value.type, value.values,
            source == no_entity ? Entity{} : handles_[source]);
    events_.carried = tables_.are_events_carried ? events_.this_frame.byte_size() : 0;
    read_details();
    events_.skipped = structure_.events.skipped;
    structure_.events.reserve_for(events_);
    structure_.events.restore(events_);
    restore_what_was_seen();
    restore_own_singletons();
    if (structure_.origins != nullptr) report_.edits = Tracker(world_).update().value();
    // `missing_prefabs` tells of those, and a game that streams its levels expects some.
    std::erase_if(report_.edits.left_alone, [](const LeftAlone& left) {
      return left.reason == LeftAlone::Reason::prefab_unloaded;
    });
    report_.missing_prefabs.assign(missing_.begin(), missing_.end());
    return std::move(report_);
  }

 private:
  enum class State : std::uint8_t { enabled, disabled_from_above, disabled };

  bool is_live(std::uint32_t number) const { return number != 0 && number <= tables_.live.size(); }

  /// By number.
  std::vector<State> link_entities() {
    std::vector<State> states(handles_.size());
    for (const std::uint32_t number : tables_.disabled) states[number] = State::disabled;
    for (const auto [child, parent] : saved_.flat->links) {
      if (parent == 0) continue;
      require_sound(is_live(child) && is_live(parent), "a dead entity has a parent or a child");
      Forest::append(structure_.entities.hierarchy.data(), handles_[child].index,
                     handles_[parent].index);
      if (states[parent] != State::enabled)
        states[child] = std::max(states[child], State::disabled_from_above);
    }
    return states;
  }

  /// In the order of their numbers, which was that of their rows.
  void place_entities(const std::vector<State>& states) {
    Archetypes& archetypes = structure_.archetypes;
    Words archetype_of(handles_.size());
    for (const FlatBlock& block : saved_.flat->blocks) {
      std::vector<Store*> stores;
      for (const FlatColumn& column : block.columns) {
        if (column.type->storage != Storage::gapped)
          stores.push_back(&archetypes.store(*column.type));
      }
      const std::uint32_t id = archetypes.with(std::move(stores)).id;
      for (const std::uint32_t number : block.entities) {
        require_sound(is_live(number) || block.columns.empty(), "a dead entity has components");
        archetype_of[number] =
            states[number] == State::enabled ? id : archetypes.toggle(id, archetypes.disabled());
      }
    }
    for (std::uint32_t number = 1; is_live(number); ++number) {
      Archetype& archetype = archetypes[archetype_of[number]];
      structure_.reserve_rows(archetype, 1);
      archetype.entities[archetype.size] = handles_[number];
      structure_.entities.slots()[handles_[number].index].place(archetype.id, archetype.size++);
      if (states[number] != State::enabled)
        store(structure_.find(handles_[number], archetypes.disabled()),
              states[number] == State::disabled);
    }
  }

  void write_components() {
    for (const FlatBlock& block : saved_.flat->blocks) {
      for (const FlatColumn& column : block.columns) {
        Store& store = structure_.archetypes.store(*column.type);
        for (std::size_t row = 0; row < block.entities.size(); ++row) {
          const Entity entity = handles_[block.entities[row]];
          decode(*column.type, column.at(row),
                 store.is_gapped ? structure_.archetypes.insert_gapped(store, entity.index)
                                 : structure_.find(entity, store));
        }
      }
    }
  }

  Entity handle_for(Entity stand_in) const {
    require_sound(stand_in.index < handles_.size(), "it refers to an entity that is not there");
    return handles_[stand_in.index];
  }

  void decode(const Type& type, const std::byte* from, std::byte* to) {
    copy_bytes(to, from, type.size);
    for_each_entity(type, to, [&](std::uint32_t offset) {
      store(to + offset, handle_for(load<Entity>(to + offset)));
    });
    note_prefabs_in(type, to);
  }

  void note_prefabs_in(const Type& type, const std::byte* value) {
    walk(type, value, has_handle, [&](const Type& part, std::uint32_t offset) {
      if (part.kind == Kind::prefab) note_prefab(load<PrefabRef>(value + offset));
      if (part.kind != Kind::list && part.kind != Kind::map) return;
      const Items items = items_of(part, value + offset);
      if (!has(*part.item, has_handle) || !lists_seen_.emplace(&part, items.first).second) return;
      for (std::size_t index = 0; index < items.count; ++index)
        note_prefabs_in(*part.item, items[index] + (part.kind == Kind::map ? map_value_offset : 0));
    });
  }

  void note_prefab(Prefab prefab) {
    if (prefab && prefabs_seen_.insert(slot_of(prefab)).second && !prefab.buffer())
      missing_.emplace(prefab.name());
  }

  void queue(EventQueue& events, const Type& type, const std::byte* value, Entity source) {
    decode(type, value, events.push_uninitialized(type.detail.key, source, type.size, true));
  }

  void read_details() {
    Entity bound;
    for (const Command& command : details_) {
      if (command.operation == Operation::bind) {
        bound = command.entity;
      } else if (command.operation == Operation::raise) {
        queue(events_.next_frame, *command.type, command.value.data(), handle_for(bound));
      } else if (command.operation == Operation::argument) {
        std::byte* const value = argument_values_.allocate(command.type->size);
        decode(*command.type, command.value.data(), value);
        arguments_.emplace_back(command.number, value);
      } else if (command.operation == Operation::call) {
        add_instance(*command.callee);
        arguments_.clear();
        argument_values_.clear();
      } else if (command.operation == Operation::extension && command.name == singleton_extension) {
        restore_singleton(*command.type, command.value.data());
      } else if (command.operation == Operation::extension && command.name == prefab_extension) {
        require_sound(command.type->kind == Kind::string, "a prefab's name is no text");
        prefab_ = world_.registry().prefab(load<Text>(command.value.data()).view());
        note_prefab(prefab_);
      }
    }
  }

  /// The loaded version if that is the same as the saved one, since then no instance needs a look.
  PrefabVersion version_for(const Buffer& saved) {
    const std::pair key(slot_of(prefab_), &data_of(saved));
    auto found = versions_.find(key);
    if (found == versions_.end()) {
      const std::uint64_t number = slot_of(prefab_)->version.load(std::memory_order_acquire);
      Result<Buffer> loaded = prefab_.buffer();
      if (loaded) loaded = loaded->flatten();
      const bool is_same = loaded && have_same_contents(*loaded, saved);
      found =
          versions_
              .try_emplace(key, is_same ? number : version_from_a_save, is_same ? *loaded : saved)
              .first;
    }
    return {prefab_, found->second.first, found->second.second};
  }

  void add_instance(const Buffer& saved) {
    const std::size_t size = 2 + std::size_t{saved.entity_count()};
    require_sound(prefab_ && saved.is_flat() && size <= tables_.instances.size() - instances_read_,
                  "its tables do not match its instances");
    const auto row = std::span(tables_.instances)
                         .subspan(std::exchange(instances_read_, instances_read_ + size), size);
    require_sound(!is_relative(row[0]) && std::none_of(row.begin() + 2, row.end(), is_relative),
                  "an instance has a relative handle");
    const PrefabVersion version = version_for(saved);
    const auto seed = std::bit_cast<std::uint64_t>(row[1]);
    Arguments arguments;
    given_.clear();
    values_.clear();
    for (const auto& [parameter, value] : arguments_) {
      arguments.push_back(Argument::one(given_.emplace_back(saved.parameters()[parameter]), value));
      values_.push_back({value, 0});
    }
    sources_.bind(data_of(version.flat), arguments, 1, seed).value();
    structure_.origins->replace(version, row.subspan(2), given_, values_, row[0], seed);
  }

  void restore_singleton(const Type& type, const std::byte* value) {
    const Singletons& singletons = detail::state_of(world_).singletons;
    for (const SingletonCopier& copier : singletons.copiers) {
      if (find_by_key(world_.registry(), copier.key) == &type)
        return decode(type, value, static_cast<std::byte*>(singletons.find(copier.key)));
    }
    note_loss("dropped the singleton " + type.name +
              ", which the world does not include in snapshots");
  }

  void note_loss(std::string text) {
    report_.migration_notes.insert(report_.migration_notes.begin(), {true, std::move(text)});
  }

  void restore_own_singletons() {
    const Singletons& singletons = detail::state_of(world_).singletons;
    for (const auto& saved : tables_.singletons) {
      const auto takes_it = [&](const SingletonCopier& copier) {
        return copier.from_words != nullptr && saved.first == copier.name;
      };
      if (!saved.second.empty() && std::ranges::none_of(singletons.copiers, takes_it))
        note_loss("dropped " + quote(saved.first) + ", since the world lacks the systems for it");
    }
    for (const SingletonCopier& copier : singletons.copiers) {
      if (copier.from_words == nullptr) continue;
      const auto saved = tables_.singletons.find(copier.name);
      copier.from_words(singletons.find(copier.key),
                        saved == tables_.singletons.end() ? Words{} : saved->second);
    }
  }

  /// Queries that watch the same types are paired in the order of their making. If there are now
  /// more or fewer of them, they find everything changed.
  void restore_what_was_seen() const {
    std::map<std::string, std::vector<Changes*>> queries;
    for (const auto& [number, changes] : structure_.queries_for_changes.members) {
      changes->start_afresh();
      queries[changes->watched_names()].push_back(changes);
    }
    for (const auto& [names, alike] : queries) {
      const auto saved = tables_.seen.find(names);
      if (saved == tables_.seen.end() || saved->second.size() != alike.size()) continue;
      for (std::size_t query = 0; query < alike.size(); ++query) {
        const Words& bits = saved->second[query];
        for (const std::uint32_t slot : tables_.live) {
          if (slot / 32 < bits.size() && (bits[slot / 32] >> slot % 32 & 1U) != 0)
            alike[query]->take_as_seen(structure_.entities.at(slot));
        }
      }
    }
  }

  World& world_;
  Structure& structure_;
  Buffer details_;
  const BufferData& saved_;
  SaveTables tables_;
  LoadReport report_;
  std::vector<Entity> handles_;  ///< By number.
  Dispatcher::Image events_;
  std::set<std::string> missing_;
  std::set<const PrefabSlot*> prefabs_seen_;
  std::set<std::pair<const Type*, const std::byte*>> lists_seen_;

  std::map<std::pair<const PrefabSlot*, const BufferData*>, std::pair<std::uint64_t, Buffer>>
      versions_;
  std::size_t instances_read_ = 0;
  // For the next call:
  Prefab prefab_;
  std::vector<std::pair<std::uint32_t, const std::byte*>> arguments_;
  Arena argument_values_;
  // Kept for their memory.
  std::vector<ParameterId> given_;
  std::vector<BoundArgument> values_;
  BoundSources sources_;
};

}  // namespace
}  // namespace detail

Result<LoadReport> load_world(World& world, std::span<const std::byte> bytes,
                              const LoadOptions& options) {
  return detail::catch_refusal([&] {
    LoadOptions for_a_save = options;
    for_a_save.migrate = true;
    for_a_save.streamed = false;  // The world goes on using the save's texts and lists.
    const detail::Arrival save = detail::read_arrival(world.registry(), bytes, nullptr, for_a_save);
    detail::WorldLoader loader(world, save.checked);
    const Snapshot before{world};
    detail::WorldState& state = detail::state_of(world);
    const bool starts_origins = loader.has_origins() && state.structure.origins == nullptr;
    try {
      if (starts_origins) state.structure.keep_origins();
      LoadReport report = std::move(loader).run();
      if (starts_origins) state.runner.plans.keep_origins();  // Last, since it cannot be undone.
      return report;
    } catch (...) {
      if (starts_origins) state.structure.origins.reset();
      before.restore();  // The world's memory has not shrunk meanwhile, so this needs none.
      throw;
    }
  });
}

Result<LoadReport> load_world(World& world, const std::filesystem::path& path,
                              const LoadOptions& options) {
  return detail::catching_bad_alloc([&]() -> Result<LoadReport> {
    const Result<std::string> file = detail::read_file(path, detail::most_to_read(options));
    if (!file) return file.error();
    Result<LoadReport> report = load_world(world, std::as_bytes(std::span(*file)), options);
    if (report) return report;
    return detail::cannot_load(detail::quote(detail::to_utf8(path)), report.error());
  });
}

}  // namespace prefab
