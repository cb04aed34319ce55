#include <toolchain/review/dump.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <prefab/command/detail/buffer_data.hpp>
#include <toolchain/review/argument.hpp>
#include <toolchain/review/dumped_instance.hpp>
#include <toolchain/review/value_model.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

class InstanceWriter {
 public:
  InstanceWriter(DumpedInstance& instance, Notation notation, std::string& out, const Sink& sink)
      : instance_(instance),
        notation_(notation),
        style_{[&instance](Entity entity) { return instance.path_of(entity); }},
        saved_style_{
            [&instance](Entity entity) { return instance.path_of(instance.spawned_for(entity)); }},
        out_(out),
        sink_(sink) {}

  void write_json(std::string_view name) {
    out_ += fmt::format("\n  {}: {{\n    \"entities\": [", json_string(name));
    for (const DumpedInstance::Member& member : instance_.members) {
      out_ += fmt::format("{}\n      {{\"path\": {}, \"components\": {{", comma(),
                          json_string(instance_.path_of(member.entity)));
      for (const Type* type : instance_.world->components(member.entity)) {
        out_ += fmt::format("{}\n        {}: ", out_.ends_with('{') ? "" : ",",
                            json_string(type->name));
        out_ += text_of(*type, instance_.world->try_get(member.entity, *type));
      }
      out_ += instance_.is_disabled(member.entity) ? "}, \"disabled\": true}" : "}}";
      drain(out_, sink_);
    }
    out_ += "],\n    \"events\": [";
    each_event([&](const Type& type, Entity source, const std::byte* payload) {
      write_json_event(type, source, text_of(type, payload));
    });
    if (!instance_.saved.next_events.empty()) out_ += "],\n    \"next_events\": [";
    for (const SaveDetails::Item& event : instance_.saved.next_events)
      write_json_event(*event.type, instance_.spawned_for(event.source), text_of(event));
    if (!instance_.saved.singletons.empty()) out_ += "],\n    \"singletons\": [";
    for (const SaveDetails::Item& one : instance_.saved.singletons) {
      out_ += fmt::format("{}\n      {{\"type\": {}, \"fields\": {}}}", comma(),
                          json_string(one.type->name), text_of(one));
    }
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
      out_ += indent + printable(member.depth == 0 ? name : instance_.path_of(member.entity)) +
              (instance_.is_disabled(member.entity) ? " (disabled)\n" : "\n");
      for (const Type* type : instance_.world->components(member.entity)) {
        out_ += fmt::format("{}  {}", indent, type->name);
        write_fields(*type, instance_.world->try_get(member.entity, *type));
      }
      drain(out_, sink_);
    }
    each_event([&](const Type& type, Entity source, const std::byte* payload) {
      out_ += "  event " + event_text(type, source);
      write_fields(type, payload);
    });
    for (const SaveDetails::Item& event : instance_.saved.next_events) {
      out_ +=
          fmt::format("  next frame's event {}: {}\n",
                      event_text(*event.type, instance_.spawned_for(event.source)), text_of(event));
    }
    for (const SaveDetails::Item& one : instance_.saved.singletons)
      out_ += fmt::format("  singleton {}: {}\n", one.type->name, text_of(one));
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

  std::string text_of(const SaveDetails::Item& item) const {
    return value_text(*item.type, item.bytes, notation_, saved_style_);
  }

  std::string event_text(const Type& type, Entity source) const {
    return type.name + (source ? " from " + printable(instance_.path_of(source)) : "");
  }

  void write_json_event(const Type& type, Entity source, std::string_view fields) {
    out_ += fmt::format("{}\n      {{\"type\": {}, \"source\": {}, \"fields\": {}}}", comma(),
                        json_string(type.name), json_path(source), fields);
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
    instance_.for_each_event([&](const Type& type, Entity source, const std::byte* payload) {
      visit(type, source, payload);
      drain(out_, sink_);
    });
  }

  DumpedInstance& instance_;
  Notation notation_;
  BytesStyle style_;
  BytesStyle saved_style_;
  std::string& out_;
  const Sink& sink_;
};

/// Writes an instance as a prefab with no bases and no parameters, and with every field.
class SourceWriter {
 public:
  SourceWriter(DumpedInstance& instance, const SchemaModel* schemas, std::string& out,
               const Sink& sink)
      : instance_(instance), style_{.read_by = schemas}, out_(out), sink_(sink) {}

  void write(std::string_view name) {
    check_form(name);
    std::unordered_map<std::uint32_t, std::vector<std::string>> events;  // By the source's index.
    instance_.for_each_event([&](const Type& type, Entity source, const std::byte* payload) {
      events[(source ? source : instance_.members.front().entity).index].push_back(
          entry_text(type, payload));
    });
    for (const DumpedInstance::Member& member : instance_.members) {
      const std::string indent(2 + member.depth * 4, ' ');
      const std::string_view path = instance_.path_of(member.entity);
      const std::string key =
          name_text(member.depth == 0 ? name : path.substr(path.rfind('/') + 1), Notation::yaml);
      // YAML limits the length of a key that has no '?' before it.
      out_ +=
          key.size() > 1000 ? fmt::format("{0}? {1}\n{0}:\n", indent, key) : indent + key + ":\n";
      const std::vector<const Type*> types = instance_.world->components(member.entity);
      if (!types.empty()) out_ += indent + "  components:\n";
      for (const Type* type : types)
        out_ += indent + "    " + entry_text(*type, instance_.world->try_get(member.entity, *type));
      if (const auto own = events.find(member.entity.index); own != events.end()) {
        out_ += indent + "  events:\n";
        for (const std::string& event : own->second)
          out_.append(indent).append("    - ").append(event);
      }
      const Children children = instance_.world->children(member.entity);
      if (children.begin() != children.end()) out_ += indent + "  children:\n";
      drain(out_, sink_);
    }
  }

 private:
  /// Only a buffer that a game recorded itself can be refused here.
  void check_form(std::string_view name) const {
    const auto roots =
        std::ranges::count(instance_.members, std::size_t{0}, &DumpedInstance::Member::depth);
    if (roots == 1 && instance_.extension_calls.empty()) return;
    throw Exception(
        {ErrorCode::invalid_argument,
         fmt::format("{} cannot be written as YAML: it {}", quote(name),
                     roots == 1 ? "runs extensions" : "does not have exactly one root")});
  }

  std::string entry_text(const Type& type, const std::byte* bytes) {
    const Value* value = values_.value_of(type, bytes, [&](const Type& part, const std::byte* at) {
      return part.kind == Kind::entity ? path_value(part, prefab::detail::load<Entity>(at))
                                       : nullptr;
    });
    return fmt::format("{}: {}\n", name_text(type.name, Notation::yaml),
                       value_text(*value, Place{}, style_));
  }

  const Value* path_value(const Type& type, Entity entity) {
    if (!instance_.world->is_alive(entity)) return nullptr;
    const std::string_view path = instance_.path_of(entity).substr(1);
    Value value;
    value.type = &values_.model_of(type);
    value.is_path = true;
    value.set_text(path);
    return arena_.make(value);
  }

  DumpedInstance& instance_;
  ValueStyle style_;
  SchemaModel models_;
  Arena arena_;
  ValueModeller values_{models_, arena_};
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
  DumpedInstance instance(file.library);
  // Only a spawn knows all the ranges that an argument must fit, and whether a formula fails, so
  // try those first.
  for (std::size_t index = 0; index < prefabs->size(); ++index) {
    const Buffer buffer = (*prefabs)[index].buffer().value();
    const prefab::detail::BufferData& data = data_of(buffer);
    if (arguments[index].empty() && data.formulas.empty() && !data.calls_formulas) continue;
    try {
      instance.spawn((*prefabs)[index], arguments[index], options.seed);
    } catch (const Exception& refused) {
      return refusal(refused.error());
    }
  }

  const bool is_json = options.format == DumpFormat::json;
  std::string out = is_json                              ? "{\"prefabs\": {"
                    : options.format == DumpFormat::yaml ? "prefabs:\n"
                                                         : "";
  InstanceWriter writer(instance, is_json ? Notation::json : Notation::yaml, out, sink);
  SourceWriter source_writer(instance, options.schemas, out, sink);
  for (std::size_t index = 0; index < prefabs->size(); ++index) {
    if (index != 0) out += is_json ? ',' : '\n';
    const Prefab prefab = (*prefabs)[index];
    instance.spawn(prefab, arguments[index], options.seed);
    switch (options.format) {
      case DumpFormat::tree: writer.write_tree(prefab.name()); break;
      case DumpFormat::json: writer.write_json(prefab.name()); break;
      case DumpFormat::yaml: source_writer.write(prefab.name()); break;
    }
    if (options.format == DumpFormat::yaml && !instance.saved.empty()) {
      report.diagnostics.push_back(
          {.severity = Severity::warning,
           .message = "the YAML leaves out this save's singletons, what is disabled, and the next "
                      "frame's events, since no prefab can hold those",
           .help = "without --yaml they are shown"});
    }
  }
  sink(is_json ? out + "}}\n" : out);
  return report;
}

}  // namespace prefab::review
