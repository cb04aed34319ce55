#include <prefab/review/detail/dump.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <prefab/compiler/detail/reporter.hpp>
#include <prefab/compiler/detail/suggest.hpp>
#include <prefab/compiler/detail/text.hpp>
#include <prefab/review/detail/argument.hpp>
#include <prefab/world/world.hpp>

namespace prefab::review::detail {
namespace {

using compiler::detail::add_error;
using compiler::detail::json_string;
using compiler::detail::printable;
using compiler::detail::quote;
using EventTypes = std::unordered_map<prefab::detail::TypeKey, const Type*>;

/// A prefab spawned into a world of its own. Of the bundle only the names of entities are used:
/// the hierarchy and all values are read back from the world.
class Instance {
 public:
  struct Member {
    Entity entity;
    std::size_t depth;
  };

  Instance(const Library& library, Prefab prefab, const Arguments& arguments) : world(library) {
    const Buffer buffer = prefab.buffer().value();
    std::vector<Entity> entities(buffer.entity_count());
    const SpawnOptions options{.args = arguments, .entities = entities};
    world.spawn(prefab, options).value();
    std::vector<std::string> baked = buffer.paths().value();
    for (std::size_t number = 0; number < entities.size(); ++number) {
      paths_.resize(std::max<std::size_t>(paths_.size(), entities[number].index + 1));
      paths_[entities[number].index] = std::move(baked[number]);
    }
    for (const Entity entity : entities) {
      if (!world.parent(entity)) visit(entity);
    }
  }

  std::string_view path_of(Entity entity) const { return paths_[entity.index]; }
  std::string_view name_of(Entity entity) const {
    return path_of(entity).substr(path_of(entity).rfind('/') + 1);
  }

  World world;
  std::vector<Member> members;  // In pre-order.

 private:
  void visit(Entity root) {
    for (std::vector<Member> pending{{root, 0}}; !pending.empty();) {
      const Member member = members.emplace_back(pending.back());
      pending.pop_back();
      const std::ptrdiff_t first = std::ssize(pending);
      const std::string_view above = member.depth == 0 ? "" : path_of(member.entity);
      for (const Entity child : world.children(member.entity)) {
        paths_[child.index] = fmt::format("{}/{}", above, name_of(child));
        pending.push_back({child, member.depth + 1});
      }
      std::reverse(pending.begin() + first, pending.end());
    }
  }

  std::vector<std::string> paths_;  // By entity index.
};

class InstanceWriter {
 public:
  InstanceWriter(Instance& instance, Notation notation, const EventTypes& event_types,
                 std::string& out, const Sink& sink)
      : instance_(instance),
        values_{notation, [&instance](Entity entity) { return instance.path_of(entity); }},
        event_types_(event_types),
        out_(out),
        sink_(sink) {}

  void write_json(std::string_view name) {
    out_ += fmt::format("\n  {}: {{\n    \"entities\": [", json_string(name));
    for (const Instance::Member& member : instance_.members) {
      out_ += fmt::format("{}\n      {{\"path\": {}, \"components\": {{", comma(),
                          json_string(instance_.path_of(member.entity)));
      for (const Type* type : instance_.world.components(member.entity)) {
        out_ += fmt::format("{}\n        {}: ", out_.ends_with('{') ? "" : ",",
                            json_string(type->name));
        values_.write(*type, instance_.world.try_get(member.entity, *type), out_);
      }
      out_ += "}}";
      drain(out_, sink_);
    }
    out_ += "],\n    \"events\": [";
    each_event([&](const Type& type, Entity source, const std::byte* payload) {
      out_ += fmt::format("{}\n      {{\"type\": {}, \"source\": {}, \"fields\": ", comma(),
                          json_string(type.name),
                          source ? json_string(instance_.path_of(source)) : "null");
      values_.write(type, payload, out_);
      out_ += '}';
    });
    out_ += "]}";
  }

  void write_tree(std::string_view name) {
    for (const Instance::Member& member : instance_.members) {
      const std::string indent(member.depth * 2, ' ');
      out_ +=
          indent + printable(member.depth == 0 ? name : instance_.path_of(member.entity)) + '\n';
      for (const Type* type : instance_.world.components(member.entity)) {
        out_ += fmt::format("{}  {}", indent, type->name);
        write_fields(*type, instance_.world.try_get(member.entity, *type));
      }
      drain(out_, sink_);
    }
    each_event([&](const Type& type, Entity source, const std::byte* payload) {
      out_ += fmt::format("  event {}{}", type.name,
                          source ? " from " + printable(instance_.path_of(source)) : "");
      write_fields(type, payload);
    });
  }

 private:
  std::string_view comma() const { return out_.ends_with('[') ? "" : ","; }

  void write_fields(const Type& type, const std::byte* value) {
    if (!type.fields.empty()) values_.write(type, value, out_ += ": ");
    out_ += '\n';
  }

  template <class Visit>
  void each_event(const Visit& visit) {
    dispatcher_of(instance_.world.events())
        .this_frame.each([&](const prefab::detail::QueuedEvent& event) {
          visit(*event_types_.at(event.key()), event.source, event.payload());
          drain(out_, sink_);
        });
  }

  Instance& instance_;
  ValueWriter values_;
  const EventTypes& event_types_;
  std::string& out_;
  const Sink& sink_;
};

/// The arguments of each prefab. Large ones point into `storage`.
std::vector<Arguments> read_arguments(const Library& library, std::span<const Prefab> prefabs,
                                      std::span<const WrittenArgument> written,
                                      std::deque<std::vector<std::byte>>& storage,
                                      compiler::Report& report) {
  std::vector<Arguments> arguments(prefabs.size());
  for (const WrittenArgument& one : written) {
    const std::size_t before = storage.size();
    compiler::detail::Suggestion suggestion(one.name);
    for (std::size_t index = 0; index < prefabs.size(); ++index) {
      const Buffer buffer = prefabs[index].buffer().value();
      for (const ParameterInfo& parameter : buffer.parameters()) {
        suggestion.offer(parameter.name.view());
        if (parameter.name != one.name) continue;
        storage.push_back(read_argument(parameter, one.yaml, library, report));
        if (!report) return {};
        arguments[index].push_back(Argument::one(parameter, storage.back().data()));
      }
    }
    if (storage.size() != before) continue;
    const std::string who =
        prefabs.size() == 1 ? quote(prefabs[0].name()) + " has no" : "no prefab has a";
    add_error(report, {ErrorCode::not_found, fmt::format("{} parameter {}", who, quote(one.name))},
              suggestion.help());
    return {};
  }
  return arguments;
}

compiler::Report refusal(const Error& error) {
  compiler::Report report;
  add_error(report, error);
  return report;
}

}  // namespace

compiler::Report dump(const StandaloneBundle& file, const DumpOptions& options, const Sink& sink) {
  const Result<std::vector<Prefab>> prefabs = file.select(options.prefabs);
  if (!prefabs) return refusal(prefabs.error());
  compiler::Report report;
  std::deque<std::vector<std::byte>> storage;
  const std::vector<Arguments> arguments =
      read_arguments(file.library, *prefabs, options.arguments, storage, report);
  if (!report) return report;
  // Only a spawn knows all the ranges that an argument must fit, so try those first.
  for (std::size_t index = 0; index < prefabs->size(); ++index) {
    if (arguments[index].empty()) continue;
    const Result<Entity> spawned =
        World(file.library).spawn((*prefabs)[index], {.args = arguments[index]});
    if (!spawned) return refusal(spawned.error());
  }

  EventTypes event_types;
  for (const Type* type : file.library.registry().types())
    event_types.emplace(type->detail.key, type);
  const bool is_json = options.notation == Notation::json;
  std::string out = is_json ? "{\"prefabs\": {" : "";
  for (std::size_t index = 0; index < prefabs->size(); ++index) {
    if (index != 0) out += is_json ? ',' : '\n';
    const Prefab prefab = (*prefabs)[index];
    Instance instance(file.library, prefab, arguments[index]);
    InstanceWriter writer(instance, options.notation, event_types, out, sink);
    is_json ? writer.write_json(prefab.name()) : writer.write_tree(prefab.name());
  }
  sink(is_json ? out + "}}\n" : out);
  return report;
}

}  // namespace prefab::review::detail
