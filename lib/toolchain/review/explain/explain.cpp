#include <toolchain/review/explain/explain.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <toolchain/review/alignment.hpp>
#include <toolchain/review/explain/provenance.hpp>
#include <toolchain/review/uses.hpp>
#include <toolchain/syntax/suggest.hpp>

namespace prefab::review {
namespace {

using toolchain::Suggestion;

[[noreturn]] void nothing_to_explain(const std::string& message, const Suggestion& suggestion) {
  throw Exception(suggestion.not_found(message));
}

std::string extends_text(const EntitySyntax& entity) {
  std::string text;
  for (const Name& base : entity.bases)
    text.append(text.empty() ? " extends " : ", ").append(base.text);
  return text;
}

class Explainer {
 public:
  Explainer(const Project& project, const ExplainOptions& options)
      : project_(project), options_(options), component_(options.component), field_(options.field) {
    const std::string_view first = field_.substr(0, field_.find('.'));
    const TypeModel* type = project.schema.find(first);
    if (type != nullptr && type->role != Role::value && first != field_ &&
        (component_.empty() || component_ == first)) {
      component_ = first;
      field_.remove_prefix(first.size() + 1);
    }
    if (const TypeModel* present = project.schema.find(component_)) component_ = present->name;
  }

  std::vector<ExplainRow> explain() {
    prefab_ = &require_prefab(project_, options_.prefab);
    rows_.push_back({0,
                     fmt::format("{}{}{}", prefab_->is_abstract ? "abstract " : "", prefab_->name,
                                 extends_text(*prefab_->syntax)),
                     prefab_->where});
    rows_.back()
        .is("entity", "/")
        .with("extends", json_names_of(prefab_->bases))
        .with("abstract", prefab_->is_abstract ? "true" : "false");
    add_variables(prefab_->syntax->round);
    for (const PrefabPatch& patch : prefab_->patches) {
      rows_.push_back({1, "is patched by a layer", patch.syntax->name.where});
      rows_.back().is("patch", prefab_->name);
    }
    const std::size_t heading = rows_.size();
    const Place root{prefab_->root};
    options_.entity.empty() ? explain_tree(root) : explain_at(root, options_.entity);
    if (rows_.size() == heading && is_narrowed()) report_no_match();
    return std::move(rows_);
  }

 private:
  void add_variables(const Round* round) {
    if (round == nullptr) return;
    add_variables(round->outer);
    const std::string text = outline_of(round->value);
    rows_.push_back(
        {1, fmt::format("for {} = {}", round->variable.text, text), round->value.where});
    rows_.back().is("variable", round->variable.text).with("written", json_string(text));
  }

  bool is_narrowed() const { return !component_.empty() || !field_.empty(); }

  [[noreturn]] void report_no_match() const {
    const std::string who =
        quote(prefab_->name) + (options_.entity.empty() ? "" : " at " + quote(options_.entity));
    if (!component_.empty() && !seen_types_.contains(component_)) {
      nothing_to_explain(fmt::format("{} has no component {}", who, quote(component_)),
                         Suggestion(component_).offer_all(seen_types_));
    }
    nothing_to_explain(fmt::format("{} has no field {}{}", who, quote(field_),
                                   component_.empty() ? "" : " in " + quote(component_)),
                       Suggestion(field_).offer_all(seen_fields_));
  }

  void explain_at(const Place& place, std::string_view path) {
    if (path.empty()) return explain_entity(place);
    const std::string_view name = take_until(path, '/');
    if (name.empty() || name == ".") return explain_at(place, path);
    if (const auto* child = place.entity->children.find(name)) {
      if ((*child)->entity != nullptr) return explain_at(place.below(**child), path);
      return explain_removed_child(place, **child);
    }
    Suggestion suggestion(name);
    for (const ResolvedChild* child : place.entity->children_in_order())
      suggestion.offer(child->name);
    nothing_to_explain(fmt::format("{} has no child {} under {}", quote(prefab_->name), quote(name),
                                   quote(place.path())),
                       suggestion);
  }

  void explain_tree(const Place& place) {
    explain_entity(place);
    for (const ResolvedChild* child : place.entity->children_in_order())
      explain_tree(place.below(*child));
    if (is_narrowed()) return;
    for (const auto& [name, child] : place.entity->children.sorted()) {
      if (child->entity == nullptr) explain_removed_child(place, *child);
    }
  }

  void explain_removed_child(const Place& parent, const ResolvedChild& marker) {
    rows_.push_back({0, parent.below(marker).path() + " is removed", marker.where});
    rows_.back().is("removed", parent.below(marker).path());
    rows_.push_back({1, "was declared", marker.overrode->where});
  }

  void explain_entity(const Place& place) {
    const ResolvedEntity& entity = *place.entity;
    const std::size_t start = rows_.size();
    if (place.child != nullptr) {
      rows_.push_back({0, place.path() + extends_text(*entity.declaration), place.child->where});
      rows_.back()
          .is("entity", place.path())
          .with("extends", json_names_of(bases_in(*entity.declaration, project_)));
      const EntitySyntax& declared = *entity.declaration;
      if (!declared.loop.empty() || !options_.entity.empty()) add_variables(declared.round);
      if (place.child->overrode != nullptr && !is_narrowed()) {
        rows_.push_back({1, "replaces a child that was removed", place.child->overrode->where});
      }
    }
    const std::size_t first_own = rows_.size();
    if (!is_narrowed()) {
      for (const ResolvedParameter* parameter : entity.parameters_in_order()) {
        Provenance(rows_, {}, 1)
            .explain(fmt::format("${}", parameter->declaration->name), *parameter->value, place);
      }
    }
    for (const auto& [name, component] : entity.components.sorted())
      explain_component(*component, place);
    for (const ResolvedEvent* event : entity.events) {
      if (!is_selected(*event->value->type)) continue;
      const std::string_view name = event->value->type->name;
      explain_fields({ExplainRow{1, fmt::format("event {}", name), event->where}.is("event", name)},
                     *event->value, place);
    }
    for (const ResolvedEvent* event : entity.removed_events) {
      explain_removal(*event->value->type, event->removed, event->where);
    }
    if (is_narrowed() && rows_.size() == first_own) rows_.resize(start);
  }

  bool is_selected(const TypeModel& type) {
    seen_types_.insert(type.name);
    return component_.empty() || component_ == type.name;
  }

  void explain_removal(const TypeModel& type, Location removed, Location added) {
    if (!is_selected(type) || (component_.empty() && !field_.empty())) return;
    rows_.push_back(
        {1, fmt::format("{}{} is removed", type.role == Role::event ? "event " : "", type.name),
         removed});
    rows_.back().is("removed", type.name);
    rows_.push_back({2, "was added", added});
  }

  void explain_component(const ResolvedComponent& component, const Place& place) {
    if (component.value == nullptr)
      return explain_removal(*component.type, component.where, component.added);
    if (!is_selected(*component.type)) return;
    std::vector<ExplainRow> heading{{1, std::string(component.type->name), component.added}};
    heading.back().is("component", component.type->name);
    const ResolvedComponent* earlier = component.overrode;
    while (earlier != nullptr && earlier->value != nullptr) earlier = earlier->overrode;
    if (earlier != nullptr) heading.push_back({2, "starts afresh after a removal", earlier->where});
    explain_fields(heading, *component.value, place);
  }

  void explain_fields(const std::vector<ExplainRow>& heading, const Value& value,
                      const Place& place) {
    const std::size_t start = rows_.size();
    rows_.insert(rows_.end(), heading.begin(), heading.end());
    Provenance provenance(rows_, field_, 2);
    provenance.explain({}, value, place);
    provenance.other_labels.erase("");
    seen_fields_.merge(provenance.other_labels);
    if (!field_.empty() && rows_.size() == start + heading.size()) rows_.resize(start);
  }

  const Project& project_;
  const ExplainOptions& options_;
  std::string_view component_;
  std::string_view field_;
  const ResolvedPrefab* prefab_ = nullptr;
  std::vector<ExplainRow> rows_;
  std::set<std::string_view> seen_types_;
  std::set<std::string> seen_fields_;
};

std::string source_text(const ExplainRow& row, const Project& project) {
  if (!row.where) return "(default)";
  const DefinitionSyntax& owner = *project.owner_of(row.where);
  return fmt::format("{} ({}{})", line_text(project, row.where),
                     owner.is_patch   ? "patch of "
                     : row.is_default ? "default in "
                                      : "",
                     printable(owner.name.text));
}

/// Two columns. A long statement pushes only its own source to the right.
std::string lay_out_rows(const std::vector<ExplainRow>& rows, const Project& project) {
  constexpr std::size_t widest_column = 48;
  const std::vector<std::string> statements = keys_of<std::string>(rows, [](const ExplainRow& row) {
    return std::string(2 * row.depth, ' ') + printable(row.text);
  });
  std::size_t column = 0;
  for (const std::string& statement : statements) {
    const std::size_t width = toolchain::display_width(statement);
    if (width <= widest_column) column = std::max(column, width);
  }
  std::string text;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::size_t width = toolchain::display_width(statements[index]);
    text.append(statements[index]).append(column - std::min(column, width) + 2, ' ');
    text.append(source_text(rows[index], project)) += '\n';
  }
  return text;
}

/// A row holds those that are indented under it.
std::string rows_as_json(const std::vector<ExplainRow>& rows, const Project& project,
                         std::string_view prefab) {
  std::string out = fmt::format(R"({{"prefab": {}, "facts": [)", json_string(prefab));
  std::vector<std::size_t> open;  // The depths of the rows whose details may go on.
  for (const ExplainRow& row : rows) {
    for (; !open.empty() && open.back() >= row.depth; open.pop_back()) out += "]}";
    open.push_back(row.depth);
    out += fmt::format(R"({}{}{}{{"kind": "{}")", out.ends_with('[') ? "" : ",", '\n',
                       std::string(2 * open.size(), ' '), row.kind);
    for (const auto& [key, json] : row.facts) out += fmt::format(R"(, "{}": {})", key, json);
    if (row.where) {
      out += fmt::format(R"(, "file": {}, "line": {}, "owner": {})",
                         json_string(project.source_of(row.where).name), project.line_of(row.where),
                         json_string(project.owner_of(row.where)->name.text));
    }
    out += fmt::format(R"(, "default": {}, "text": {}, "details": [)", row.is_default || !row.where,
                       json_string(row.text));
  }
  for (; !open.empty(); open.pop_back()) out += "]}";
  return out + "]}\n";
}

}  // namespace

Result<std::string> explain(const Project& project, const ExplainOptions& options) {
  try {
    const std::vector<ExplainRow> rows = Explainer(project, options).explain();
    return options.is_json ? rows_as_json(rows, project, project.find_prefab(options.prefab)->name)
                           : lay_out_rows(rows, project);
  } catch (const Exception& exception) {
    return exception.error();
  }
}

}  // namespace prefab::review
