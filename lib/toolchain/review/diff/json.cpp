#include <fmt/format.h>

#include <array>

#include <toolchain/review/diff/output.hpp>

namespace prefab::review {
namespace {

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

}  // namespace

void write_diff_json(const Diff& diff, const Sink& sink) {
  constexpr std::array<std::string_view, 4> kinds{"added", "removed", "changed", "moved"};
  std::string out = "{\"changes\": [";
  for (const Change& change : diff.changes) {
    if (&change != &diff.changes.front()) out += ',';
    out.append("\n  {\"prefab\": ").append(json_string(change.prefab));
    add_subject(out, change);
    add_member(out, "kind", json_string(kinds[static_cast<std::size_t>(change.delta->kind)]));
    add_values(out, *change.delta);
    if (diff.has_causes) {
      const Cause cause = change.delta->cause();
      add_member(out, "cause", cause_json(diff, cause));
      if (change.edit.where != cause.where || change.edit.is_old != cause.is_old) {
        add_member(out, "edit", cause_json(diff, change.edit));
      }
    }
    out += '}';
    drain(out, sink);
  }
  sink(out + "]}\n");
}

}  // namespace prefab::review
