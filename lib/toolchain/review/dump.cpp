#include <toolchain/review/dump.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <toolchain/review/argument.hpp>
#include <toolchain/review/dumped_instance.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

using EventTypes = std::unordered_map<prefab::detail::TypeKey, const Type*>;

class InstanceWriter {
 public:
  InstanceWriter(DumpedInstance& instance, Notation notation, const EventTypes& event_types,
                 std::string& out, const Sink& sink)
      : instance_(instance),
        notation_(notation),
        style_{[&instance](Entity entity) { return instance.path_of(entity); }},
        event_types_(event_types),
        out_(out),
        sink_(sink) {}

  void write_json(std::string_view name) {
    out_ += fmt::format("\n  {}: {{\n    \"entities\": [", json_string(name));
    for (const DumpedInstance::Member& member : instance_.members) {
      out_ += fmt::format("{}\n      {{\"path\": {}, \"components\": {{", comma(),
                          json_string(instance_.path_of(member.entity)));
      for (const Type* type : instance_.world.components(member.entity)) {
        out_ += fmt::format("{}\n        {}: ", out_.ends_with('{') ? "" : ",",
                            json_string(type->name));
        out_ += text_of(*type, instance_.world.try_get(member.entity, *type));
      }
      out_ += "}}";
      drain(out_, sink_);
    }
    out_ += "],\n    \"events\": [";
    each_event([&](const Type& type, Entity source, const std::byte* payload) {
      out_ += fmt::format("{}\n      {{\"type\": {}, \"source\": {}, \"fields\": ", comma(),
                          json_string(type.name), json_path(source));
      out_ += text_of(type, payload);
      out_ += '}';
    });
    if (!instance_.extension_calls.empty()) out_ += "],\n    \"extensions\": [";
    for (const DumpedInstance::ExtensionCall& call : instance_.extension_calls) {
      out_ += fmt::format("{}\n      {{\"name\": {}, \"entity\": {}, \"fields\": ", comma(),
                          json_string(call.name), json_path(call.entity));
      out_ += text_of(*call.type, call.payload.data());
      out_ += '}';
    }
    out_ += "]}";
  }

  void write_tree(std::string_view name) {
    for (const DumpedInstance::Member& member : instance_.members) {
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
    for (const DumpedInstance::ExtensionCall& call : instance_.extension_calls) {
      out_ += fmt::format("  extension {}{}", printable(call.name),
                          call.entity ? " on " + printable(instance_.path_of(call.entity)) : "");
      out_ += ": " + text_of(*call.type, call.payload.data());
      out_ += '\n';
    }
  }

 private:
  std::string_view comma() const { return out_.ends_with('[') ? "" : ","; }

  std::string text_of(const Type& type, const std::byte* value) const {
    return value_text(type, value, notation_, style_);
  }

  std::string json_path(Entity entity) const {
    return entity ? json_string(instance_.path_of(entity)) : "null";
  }

  void write_fields(const Type& type, const std::byte* value) {
    if (!type.fields.empty()) out_ += ": " + text_of(type, value);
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

  DumpedInstance& instance_;
  Notation notation_;
  BytesStyle style_;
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
    toolchain::Suggestion suggestion(one.name);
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
    try {
      const DumpedInstance trial(file.library, (*prefabs)[index], arguments[index]);
    } catch (const Exception& refused) {
      return refusal(refused.error());
    }
  }

  EventTypes event_types;
  for (const Type* type : file.library.registry().types())
    event_types.emplace(type->detail.key, type);
  const bool is_json = options.notation == Notation::json;
  std::string out = is_json ? "{\"prefabs\": {" : "";
  for (std::size_t index = 0; index < prefabs->size(); ++index) {
    if (index != 0) out += is_json ? ',' : '\n';
    const Prefab prefab = (*prefabs)[index];
    DumpedInstance instance(file.library, prefab, arguments[index]);
    InstanceWriter writer(instance, options.notation, event_types, out, sink);
    is_json ? writer.write_json(prefab.name()) : writer.write_tree(prefab.name());
  }
  sink(is_json ? out + "}}\n" : out);
  return report;
}

}  // namespace prefab::review
