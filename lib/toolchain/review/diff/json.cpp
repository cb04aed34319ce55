#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include <toolchain/review/diff/output.hpp>

namespace prefab::review {
namespace {

constexpr std::array<std::string_view, 4> kind_names{"added", "removed", "changed", "moved"};
constexpr ValueStyle as_dumped{.notation = Notation::json, .fills_parameters = true};

void add_member(std::string& out, std::string_view key, std::string_view json) {
  out.append(", \"").append(key).append("\": ").append(json);
}

void add_subject(std::string& out, const Change& change) {
  const Delta& delta = *change.delta;
  const bool is_parameter = delta.subject == Subject::parameter;
  if (!change.path.empty()) add_member(out, "path", json_string(change.path));
  if (is_parameter) add_member(out, "section", "\"params\"");
  if (delta.subject == Subject::component) add_member(out, "component", json_string(delta.name));
  if (delta.subject == Subject::event) {
    add_member(out, "section", "\"events\"");
    add_member(out, "event", json_string(delta.name));
  }
  std::string field = is_parameter ? json_string(delta.name) : "";
  for (const std::string_view step : delta.field) append_item(field, json_string(step));
  if (!field.empty()) add_member(out, "field", "[" + field + "]");
}

void add_values(std::string& out, const Delta& delta) {
  if (delta.aspect == Aspect::name)
    return add_member(out, "renamed_from", json_string(delta.before));
  const bool is_type = delta.aspect == Aspect::type;
  if (delta.aspect != Aspect::value) add_member(out, "aspect", is_type ? "\"type\"" : "\"range\"");
  if (!delta.before.empty())
    add_member(out, "old", is_type ? json_string(delta.before) : delta.before);
  if (!delta.after.empty())
    add_member(out, "new", is_type ? json_string(delta.after) : delta.after);
}

std::string cause_json(const Diff& diff, const Cause& cause) {
  const Project& side = diff.side_of(cause);
  return fmt::format(R"({{"file": {}, "line": {}{}}})",
                     json_string(side.source_of(cause.where).name), side.line_of(cause.where),
                     cause.is_old ? R"(, "side": "old")" : "");
}

/// Writes the `entities` and the `events` of all at or below a place.
class TreeWriter {
 public:
  TreeWriter(std::string& out, const Sink& sink) : out_(out), sink_(sink) {}

  void write(const Place& top) {
    out_ += "{\"entities\": [";
    write_entity(top);
    out_.append("], \"events\": [").append(events_).append("]}");
  }

 private:
  void write_entity(const Place& place) {
    const std::string path = json_string(place.path());
    std::string components;
    for (const ResolvedComponent* one : place.entity->components_by_name())
      append_item(components,
                  json_string(one->type->name) + ": " + value_text(*one->value, place, as_dumped));
    out_ += fmt::format(R"({}{{"path": {}, "components": {{{}}}}})",
                        std::exchange(separator_, ", "), path, components);
    drain(out_, sink_);
    for (const ResolvedEvent* event : place.entity->events) {
      append_item(events_, fmt::format(R"({{"type": {}, "source": {}, "fields": {}}})",
                                       json_string(event->value->type->name), path,
                                       value_text(*event->value, place, as_dumped)));
    }
    for (const ResolvedChild* child : place.entity->children_in_order())
      write_entity(place.below(*child));
  }

  std::string& out_;
  const Sink& sink_;
  std::string_view separator_;
  std::string events_;
};

void add_change(std::string& out, const Diff& diff, const Change& change, const Sink& sink);

void add_content(std::string& out, const Diff& diff, const Change& change, const Sink& sink) {
  const Delta& delta = *change.delta;
  const bool is_component = delta.subject == Subject::component && delta.field.empty();
  if (!is_component && delta.addition == nullptr) return;
  const Trail trail(*diff.after->find_prefab(change.prefab)->root, change.path);
  if (is_component) {
    return add_member(
        out, "values",
        value_text(*trail.end().entity->find_component(delta.name)->value, trail.end(), as_dumped));
  }
  if (diff.has_causes) add_member(out, "extends", json_names_of(delta.addition->bases));
  add_member(out, "values", "");
  TreeWriter(out, sink).write(trail.end());
  if (delta.addition->resembles.empty()) return;
  add_member(out, "resembles", json_string(delta.addition->resembles));
  add_member(out, "changes", "[");
  for (const Change& inner : delta.addition->changes) {
    if (&inner != delta.addition->changes.data()) out += ", ";
    add_change(out, diff, inner, sink);
  }
  out += ']';
}

void add_change(std::string& out, const Diff& diff, const Change& change, const Sink& sink) {
  out.append("{\"prefab\": ").append(json_string(change.prefab));
  if (!diff.layer.empty()) add_member(out, "layer", json_string(diff.layer));
  add_subject(out, change);
  add_member(out, "kind", json_string(kind_names[static_cast<std::size_t>(change.delta->kind)]));
  add_values(out, *change.delta);
  if (diff.has_causes) {
    const Cause cause = change.delta->cause();
    add_member(out, "cause", cause_json(diff, cause));
    if (change.edit.where != cause.where || change.edit.is_old != cause.is_old) {
      add_member(out, "edit", cause_json(diff, change.edit));
    }
  }
  if (change.delta->kind == ChangeKind::added) add_content(out, diff, change, sink);
  out += '}';
}

void add_type_change(std::string& out, const Diff& diff, const TypeChange& change) {
  out.append("{\"type\": ").append(json_string(change.type));
  if (!diff.layer.empty()) add_member(out, "layer", json_string(diff.layer));
  if (!change.member.empty()) add_member(out, "member", json_string(change.member));
  add_member(out, "kind", json_string(kind_names[static_cast<std::size_t>(change.kind)]));
  if (change.aspect == "name") {
    add_member(out, "renamed_from", json_string(change.before));
  } else {
    if (!change.aspect.empty()) add_member(out, "aspect", json_string(change.aspect));
    if (!change.before.empty()) add_member(out, "old", json_string(change.before));
    if (!change.after.empty()) add_member(out, "new", json_string(change.after));
  }
  add_member(out, "effect", json_string(migration_names[static_cast<std::size_t>(change.effect)]));
  if (change.cause.where) add_member(out, "cause", cause_json(diff, change.cause));
  out += '}';
}

void add_types_and_skipped(JsonEntries& entries, const Diff& diff) {
  for (const TypeChange& change : diff.types)
    add_type_change(entries.types.emplace_back(), diff, change);
  for (const std::string_view name : diff.skipped) entries.skipped.emplace(name);
}

}  // namespace

void JsonEntries::add(const Diff& diff) {
  for (const Change& change : diff.changes) {
    std::string& whole = changes.emplace(change.prefab, "")->second;
    std::string rest;
    add_change(rest, diff, change, [&](std::string_view piece) { whole += piece; });
    whole += rest;
  }
  add_types_and_skipped(*this, diff);
}

void write_diff_json(std::span<const Diff> diffs, const Sink& sink, JsonEntries more) {
  std::vector<std::tuple<std::string_view, const Diff*, const Change*>> changes;
  for (const Diff& diff : diffs) {
    for (const Change& change : diff.changes) changes.emplace_back(change.prefab, &diff, &change);
  }
  if (diffs.size() > 1) std::sort(changes.begin(), changes.end());
  std::string out = "{\"changes\": [";
  std::string_view separator = "\n  ";
  const auto add_entry = [&](std::string_view entry) {
    drain(out.append(std::exchange(separator, ",\n  ")).append(entry), sink);
  };
  auto next = more.changes.begin();
  for (const auto& [prefab, diff, change] : changes) {
    for (; next != more.changes.end() && next->first < prefab; ++next) add_entry(next->second);
    add_change(out += std::exchange(separator, ",\n  "), *diff, *change, sink);
    drain(out, sink);
  }
  for (; next != more.changes.end(); ++next) add_entry(next->second);
  out += "],\n \"types\": [";
  separator = "\n  ";
  JsonEntries own;
  for (const Diff& diff : diffs) add_types_and_skipped(own, diff);
  for (const std::string& entry : own.types) add_entry(entry);
  for (const std::string& entry : more.types) add_entry(entry);
  own.skipped.merge(more.skipped);
  std::string skipped;
  for (const std::string& name : own.skipped) append_item(skipped, json_string(name));
  sink(out + "],\n \"skipped\": [" + skipped + "]}\n");
}

}  // namespace prefab::review
