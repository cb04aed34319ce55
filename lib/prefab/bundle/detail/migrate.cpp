#include <prefab/bundle/detail/migrate.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <prefab/bundle/detail/assets.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/bundle/detail/source_migrator.hpp>
#include <prefab/bundle/detail/type_records.hpp>
#include <prefab/command/detail/draft.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/command/recorder.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// By the old buffer.
using Migrated = std::unordered_map<const BufferData*, Buffer>;

/// As `Buffer::paths` has it. All paths together can take the square of the buffer's size, which is
/// too much for a refusal that may only lead to another try.
std::string path_of(const Flat& flat, std::uint32_t entity) {
  const std::vector<std::string_view> names = split_names(flat);
  std::vector<std::string> steps;
  // A parent's link comes before its children's.
  for (auto link = flat.links.rbegin(); link != flat.links.rend(); ++link) {
    if (link->child != entity) continue;
    steps.push_back(names[entity].empty() ? fmt::format("@{}", entity)
                                          : std::string(names[entity]));
    entity = link->parent;
  }
  return fmt::format("/{}", fmt::join(steps.rbegin(), steps.rend(), "/"));
}

/// Records one buffer again. Those that it calls must be among `migrated`.
class BufferMigrator {
 public:
  BufferMigrator(const Buffer& old, const Registry& registry, Converter& converter,
                 const Migrated& migrated)
      : old_(old),
        converter_(converter),
        migrated_(migrated),
        recorder_(registry),
        sources_(old, converter, recording_of(recorder_)) {}

  Buffer run() {
    recording_of(recorder_).old_names() = data_of(old_).old_names;
    sources_.declare_all([&](const PatchedCommand& one) {
      const std::optional<Part> target = target_of(one);
      return target ? target->type : nullptr;
    });
    visit_commands(old_, [&](const PatchedCommand& one) {
      within([&] { return place_of(one); }, [&] { record(one); });
    });
    Result<Buffer> buffer = std::move(recorder_).seal();
    if (buffer && old_.is_flat()) buffer = buffer->flatten();
    if (buffer) return std::move(*buffer);
    refuse(buffer.error().code == ErrorCode::limit ? ErrorCode::limit : ErrorCode::stale_bundle,
           buffer.error().message);
  }

 private:
  using Part = Converter::Part;

  std::string place_of(const PatchedCommand& one) const {
    if (one.command.operation == Operation::argument)
      return "an argument for " + quote(one.callee->parameters()[one.command.number].name.view());
    if (!one.entity) return "with no entity";
    const Result<Buffer> flat = old_.flatten();
    return "at " + (flat ? quote(path_of(*data_of(*flat).flat, one.entity.index))
                         : entity_to_string(one.entity));
  }

  /// The parameter of the converted callee that an argument is for. Null if it is gone.
  const ParameterInfo* receiver(const PatchedCommand& argument) const {
    const std::span<const ParameterInfo> parameters =
        migrated_.at(&data_of(*argument.callee)).parameters();
    const std::string_view name =
        argument.callee->parameters()[argument.command.number].name.view();
    // Parameters are only ever dropped, so it is at most that far along.
    for (std::size_t index = std::min<std::size_t>(argument.command.number + 1, parameters.size());
         index-- > 0;) {
      if (parameters[index].name == name) return &parameters[index];
    }
    return nullptr;
  }

  /// What the value of a command becomes, and for a `set` where that lies. Nothing if it is
  /// dropped.
  std::optional<Part> target_of(const PatchedCommand& one) {
    const Command& command = one.command;
    if (command.operation == Operation::argument) {
      const ParameterInfo* parameter = receiver(one);
      return parameter == nullptr ? std::nullopt : std::optional(Part{0, parameter->type});
    }
    if (command.operation == Operation::extension) {
      if (const Type* type = converter_.counterpart(*command.type)) return Part{0, type};
      refuse(ErrorCode::stale_bundle, fmt::format("the extension {} takes {}, which is gone",
                                                  quote(command.name), command.type->name));
    }
    const Type* type = converter_.successor(*command.type);
    if (type == nullptr) return std::nullopt;
    if (command.operation != Operation::set) return Part{0, type};
    try {
      return converter_.locate(*command.type, nullptr, {command.offset, command.part}, *type);
    } catch (const Exception& refusal) {
      refuse(refusal.error().code, refusal.error().message + only_if_flat);
    }
  }

  void record(const PatchedCommand& one) {
    const Command& command = one.command;
    EntityRecorder entity = recorder_.on(one.entity);
    switch (command.operation) {
      case Operation::reserve: recorder_.reserve(command.number); break;
      case Operation::name: entity.name(command.name); break;
      case Operation::destroy: entity.destroy(); break;
      case Operation::set_parent: entity.set_parent(command.entity); break;
      case Operation::remove:
        if (const Type* type = converter_.successor(*command.type)) entity.remove(*type);
        break;
      case Operation::call:
        recording_of(recorder_).call(migrated_.at(&data_of(*one.callee)), command.number,
                                     command.entity, Arguments(std::move(arguments_)),
                                     std::exchange(forwards_, {}), one.seed);
        argument_bytes_.clear();
        break;
      default:
        if (const std::optional<Part> target = target_of(one)) record_value(one, *target);
    }
  }

  /// A copy, since converting the patches may convert the choices of a pick.
  const std::byte* convert_value(const PatchedCommand& one, Part target) {
    const Command& command = one.command;
    const std::byte* value =
        command.operation == Operation::set
            ? converter_.convert_part(*command.part, command.value.data(),
                                      *converter_.successor(*command.type), target)
            : converter_.convert(*command.type, command.value.data(), *target.type);
    value_.resize(std::max<std::size_t>(target.type->size, 1));
    std::copy_n(value, target.type->size, value_.begin());
    return value_.data();
  }

  void record_value(const PatchedCommand& one, Part target) {
    const Command& command = one.command;
    const Type& type = *target.type;
    const std::byte* value = convert_value(one, target);
    // After the value, since a hook shows which fields it takes only by running.
    const std::vector<ParameterPatch> patches = sources_.convert_patches(one, type);
    if (command.operation == Operation::argument) {
      const ParameterId parameter = *receiver(one);
      arguments_.push_back(
          Argument::one(parameter, argument_bytes_.emplace_back(value, value + type.size).data()));
      // After a mistake the recording may lack the parameter, and sealing will tell of that.
      const std::vector<ParameterInfo>& own = recording_of(recorder_).data().parameters;
      for (const ParameterPatch& patch : patches) {
        if (patch.parameter < own.size())
          forwards_.push_back(
              {parameter, own[patch.parameter], patch.part, patch.offset, patch.from});
      }
      return;
    }
    EntityRecorder entity = recorder_.on(one.entity);
    if (command.operation == Operation::add) entity.add(type, value);
    if (command.operation == Operation::raise) entity.raise(type, value);
    if (command.operation == Operation::extension)
      recording_of(recorder_).extension(one.entity, command.name, &type, value);
    if (command.operation == Operation::set) {
      const Type& component = *converter_.successor(*command.type);
      if (const Problem problem =
              check_ranges_around(component, nullptr, target.offset, type, value))
        refuse(ErrorCode::stale_bundle, component.name + *problem);
      entity.set(component, target.offset, type, value);
    }
    for (const ParameterPatch& patch : patches)
      recording_of(recorder_).patch_source(patch.offset, patch.parameter, patch.part, patch.from);
  }

  const Buffer& old_;
  Converter& converter_;
  const Migrated& migrated_;
  Recorder recorder_;
  SourceMigrator sources_;
  std::vector<std::byte> value_;
  // For the next call:
  Arguments arguments_;
  std::vector<Forward> forwards_;
  std::deque<std::vector<std::byte>> argument_bytes_;
};

/// Converts each of a bundle's buffers once.
///
/// Commands hold more than what they build: values that are written over, a `set` that does not
/// say which case of a union it is for, a parameter that a call needs in one type. Any of those may
/// have no conversion though the result has one, so a buffer that is refused is tried again flat.
class BundleMigrator {
 public:
  BundleMigrator(const Registry& registry, Converter& converter, const LoadOptions& options)
      : registry_(registry), converter_(converter), options_(options) {}

  const Buffer& migrate(const Buffer& old) {
    const BufferData& data = data_of(old);
    if (const auto known = done_.find(&data); known != done_.end()) return known->second;
    if (const auto known = refused_.find(&data); known != refused_.end())
      throw_error(known->second);
    try {
      return done_.emplace(&data, record_as_it_is_or_flat(old)).first->second;
    } catch (const Exception& refusal) {
      refused_.emplace(&data, refusal.error());
      throw;
    }
  }

 private:
  Buffer record_as_it_is_or_flat(const Buffer& old) {
    try {
      return record_again(old);
    } catch (const Exception& refusal) {
      const BufferData& data = data_of(old);
      if (refusal.error().code != ErrorCode::stale_bundle || old.is_flat() || data.first_effect)
        throw;
      converter_.spend(data.expanded_size);
      const Result<Buffer> flat = old.flatten();
      if (!flat) throw;
      return record_again(*flat);
    }
  }

  Buffer record_again(const Buffer& old) {
    for (const Call& call : data_of(old).calls) migrate(call.callee);
    Buffer buffer = BufferMigrator(old, registry_, converter_, done_).run();
    const BufferData& data = data_of(buffer);
    check_limits(data, options_);
    if (has_sets_in_unions(data)) converter_.spend(data.expanded_size);
    if (const Problem problem = check_sets_in_unions(data))
      refuse(ErrorCode::stale_bundle, *problem);
    return buffer;
  }

  const Registry& registry_;
  Converter& converter_;
  const LoadOptions& options_;
  Migrated done_;
  std::unordered_map<const BufferData*, Error> refused_;  // Their callers may yet migrate flat.
};

}  // namespace

CheckedBundle migrate_bundle(const Registry& registry, const Body& body,
                             const LoadOptions& options) {
  Budget budget(options.max_bytes);
  const Result<std::unique_ptr<Registry>> old_registry =
      make_registry(schema_from(read_metadata(body.metadata, body.header.version, budget).types));
  if (!old_registry) damaged("in its table of types, " + old_registry.error().message);
  const CheckedBundle old = read_bundle(**old_registry, body, options);

  Converter converter(**old_registry, registry, options.migration_hooks, options.max_bytes);
  BundleMigrator migrator(registry, converter, options);
  CheckedBundle bundle;
  bundle.layer = old.layer;
  std::vector<NamedBuffer> prefabs;
  prefabs.reserve(old.prefabs.size());
  for (const StoredPrefab& prefab : old.prefabs)
    prefabs.push_back({std::string(prefab.name()), buffer_of(prefab.buffer)});
  // Those that others call come first, so that a failure names the prefab that has the value.
  std::ranges::sort(prefabs, {}, [](const NamedBuffer& prefab) {
    return std::tuple(data_of(prefab.buffer).call_depth, prefab.buffer.entity_count(),
                      std::string_view(prefab.name));
  });
  for (const NamedBuffer& named : prefabs) {
    within([&] { return "the prefab " + quote(named.name) + " cannot be migrated"; },
           [&] { migrator.migrate(named.buffer); });
  }
  for (const StoredPrefab& prefab : old.prefabs) {
    const Buffer& buffer = migrator.migrate(buffer_of(prefab.buffer));
    bundle.prefabs.push_back({registry.prefab(prefab.name()), stored(buffer)});
    const std::vector<Asset> assets = find_assets(buffer);
    bundle.assets.insert(bundle.assets.end(), assets.begin(), assets.end());
  }
  bundle.notes = converter.notes();
  if (bundle.notes.empty()) bundle.notes.push_back({false, "laid the values out anew"});
  return bundle;
}

}  // namespace prefab::detail
