#include <toolchain/review/list.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <toolchain/language/formula/formula.hpp>
#include <toolchain/review/alignment.hpp>
#include <toolchain/review/uses.hpp>

namespace prefab::review {
namespace {

using PrefabList = std::vector<const ResolvedPrefab*>;

const TypeModel& require_component(const Project& project, std::string_view name) {
  const TypeModel& type = require_type(project, name);
  if (type.role == Role::component) return type;
  throw Exception({ErrorCode::not_found, quote(name) + " is not a component"});
}

/// `Collider.shape.circle.radius`: the way down from a root to one of its values.
class FieldPath {
 public:
  FieldPath(const Project& project, std::string_view path)
      : text(path), component_(&require_component(project, take_until(path, '.'))) {
    for (const TypeModel* type = component_; !path.empty();) {
      const std::string_view step = steps_.emplace_back(take_until(path, '.'));
      if (type == nullptr)
        throw Exception({ErrorCode::not_found,
                         fmt::format("{} goes below a case that has no fields", quote(text))});
      type = type->kind == Kind::map ? type->item : require_field(*type, step).type;
    }
  }

  /// Nothing if the root lacks the component, or a key or a case on the way. An open parameter
  /// counts as its default.
  std::optional<Bound> find(const Place& root) const {
    const ResolvedComponent* component = root.entity->find_component(component_->name);
    if (component == nullptr) return std::nullopt;
    Bound bound = follow(*component->value, root);
    for (const std::string_view step : steps_) {
      const Value& value = *bound.value;
      if (value.type->kind != Kind::map && value.type->kind != Kind::variant) {
        bound = bound.item(value.type->members.at(step));
        continue;
      }
      const bool is_map = value.type->kind == Kind::map;
      const Value* part = is_map                                            ? value.find_entry(step)
                          : value.tag() == value.type->members.at(step) + 1 ? value.payload
                                                                            : nullptr;
      if (part == nullptr) return std::nullopt;
      bound = follow(*part, *bound.place);
    }
    return bound;
  }

  std::string_view text;

 private:
  const TypeModel* component_;
  std::vector<std::string_view> steps_;
};

/// A value as the text that it is, if it is text or a name.
std::optional<std::string> plain_text(const Bound& bound) {
  const Value& value = *bound.value;
  if (value.form != Form::literal) return std::nullopt;
  switch (value.type->kind) {
    case Kind::string:
    case Kind::asset:
    case Kind::prefab: return std::string(value.text());
    case Kind::entity: return bound.target().value_or("");
    case Kind::enumeration: return std::string(enumerator_names(value).front());
    default: return std::nullopt;
  }
}

class Condition {
 public:
  Condition(const Project& project, std::string_view text)
      : formula_(parse_formula(text, Names::may_be_bare)) {
    if (formula_.error) refuse(*formula_.error);
    for (const std::string_view name : formula_.names) fields_.emplace_back(project, name);
  }

  bool holds(const ResolvedPrefab& prefab) {
    const Place root{prefab.root};
    std::vector<Quantity> operands;
    for (const FieldPath& field : fields_) {
      const std::optional<Bound> bound = field.find(root);
      if (!bound || bound->value->form != Form::literal) return false;
      operands.push_back(quantity_of(*bound));
    }
    const Evaluation evaluation = evaluate(formula_, operands, arena_);
    if (evaluation.error) refuse(*evaluation.error, " for " + quote(prefab.name));
    if (evaluation.result.type != Quantity::Type::boolean)
      refuse({.message = "it is neither true nor false", .help = "compare it, as in '> 0'"});
    return evaluation.result.number != 0;
  }

 private:
  [[noreturn]] void refuse(const FormulaError& error, std::string_view place = {}) const {
    throw Exception({ErrorCode::invalid_argument,
                     fmt::format("cannot work out {}{}: {}{}{}", quote(formula_.text), place,
                                 error.message, error.help.empty() ? "" : "; ", error.help)});
  }

  Quantity quantity_of(const Bound& bound) {
    using Sort = Quantity::Type;
    const Value& value = *bound.value;
    const Kind kind = value.type->kind;
    if (kind == Kind::boolean) return {Sort::boolean, static_cast<double>(value.bits)};
    if (kind == Kind::enumeration)
      return {.number = formula_number(value), .enumeration = value.type};
    // An f32 counts as the number that is printed for it, so that `== 0.1` can hold.
    if (prefab::detail::is_number(kind))
      return Quantity::of_number(
          kind == Kind::f32
              ? Quantity::of_literal(number_text(value.number(), kind, Notation::yaml)).number
              : formula_number(value));
    if (kind == Kind::variant)
      return {.type = Sort::text,
              .text = value.active_case() == nullptr ? "" : value.active_case()->name};
    if (const std::optional<std::string> text = plain_text(bound))
      return {.type = Sort::text, .text = arena_.keep(*text)};
    return {.type = Sort::other,
            .text = arena_.keep("of the type " + std::string(value.type->name))};
  }

  toolchain::Formula formula_;
  std::vector<FieldPath> fields_;
  Arena arena_;
};

PrefabList select(const Project& project, const ListOptions& options) {
  PrefabList prefabs = project.prefabs;
  const auto keep = [&](const auto& passes) {
    std::erase_if(prefabs, [&](const ResolvedPrefab* prefab) { return !passes(*prefab); });
  };
  for (const std::string& name : options.extends) {
    const ResolvedPrefab* ancestor = &require_prefab(project, name);
    std::vector<bool> descends(project.dependency_order.size());
    for (const ResolvedPrefab* prefab : project.dependency_order)
      descends[prefab->rank] = std::ranges::any_of(prefab->bases, [&](const auto* base) {
        return base == ancestor || descends[base->rank];
      });
    keep([&](const ResolvedPrefab& prefab) -> bool { return descends[prefab.rank]; });
  }
  for (const std::string& name : options.has) {
    const TypeModel& type = require_component(project, name);
    keep([&](const ResolvedPrefab& prefab) {
      return prefab.root->find_component(type.name) != nullptr;
    });
  }
  for (const std::string& text : options.where) {
    Condition condition(project, text);
    keep([&](const ResolvedPrefab& prefab) { return condition.holds(prefab); });
  }
  return prefabs;
}

/// The prefabs that another definition extends, nests or names.
std::set<std::pair<Location, std::string_view>> used_prefabs(const Projects& projects) {
  std::set<std::pair<Location, std::string_view>> used;
  for (const Project& project : projects) {
    for (const Use& use : project.uses) {
      const DefinitionSyntax* user = project.owner_of(use.where);
      const bool is_own =
          user != nullptr && user->name.where == use.target && user->name.text == use.name;
      if (use.kind == NameKind::prefab && !is_own) used.emplace(use.target, use.name);
    }
  }
  return used;
}

/// A name may be known to only some of the layers. It is an error if `visit` finds it in none.
template <class Visit>
void in_those_that_know(const Projects& projects, const Visit& visit) {
  std::vector<Error> errors;
  for (const Project& project : projects) {
    try {
      visit(project);
    } catch (const Exception& exception) {
      if (exception.error().code != ErrorCode::not_found) throw;
      errors.push_back(exception.error());
    }
  }
  if (errors.size() == projects.size()) throw Exception(errors.front());
}

/// In quotes. A spreadsheet would run it as a formula if it started like one.
std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_risky =
      first != std::string_view::npos &&
      (first != 0 || std::string_view("=+-@").find(text[0]) != std::string_view::npos);
  return fmt::format("\"{}{}\"", is_risky ? "'" : "", replace_all(text, "\"", "\"\""));
}

std::string dot_label(std::string_view name) {
  return '"' +
         replace_all(replace_all(replace_all(printable(name), "\\", "\\\\"), "\"", "\\\""), "&",
                     "&amp;") +
         '"';
}

class ListWriter {
 public:
  ListWriter(const Projects& projects, const ListOptions& options) : projects_(projects) {
    for (const std::string& list : options.show) {
      for (std::string_view rest = list; !rest.empty();) {
        Column& column = columns_.emplace_back(Column{trim(take_until(rest, ',')), {}});
        in_those_that_know(projects, [&](const Project& project) {
          column.paths.emplace(&project, FieldPath(project, column.text));
        });
      }
    }
    const auto used = used_prefabs(projects);
    in_those_that_know(projects, [&](const Project& project) {
      for (const ResolvedPrefab* prefab : select(project, options)) {
        if (&home_of(*prefab) == &project &&
            !(options.is_unused && used.contains({prefab->where, prefab->name})))
          prefabs_.push_back(prefab);
      }
    });
    std::ranges::sort(prefabs_, {},
                      [](const auto* one) { return std::pair(one->name, one->where); });
  }

  std::string text() const {
    std::vector<std::vector<std::string>> rows;
    if (!columns_.empty()) {
      rows.push_back({"prefab"});
      for (const Column& column : columns_) rows.back().push_back(printable(column.text));
    }
    for (const ResolvedPrefab* prefab : prefabs_) {
      rows.push_back(cells(*prefab, "-", [](const Bound& bound) {
        return value_text(bound, {.fills_parameters = true});
      }));
      rows.back().insert(rows.back().begin(),
                         printable(prefab->name) + (prefab->is_abstract ? " (abstract)" : ""));
    }
    // A longer cell pushes only its own row to the right.
    constexpr std::size_t widest_column = 48;
    std::vector<std::size_t> widths(columns_.size());
    for (const std::vector<std::string>& row : rows) {
      for (std::size_t index = 0; index < widths.size(); ++index)
        widths[index] = std::max(widths[index], std::min(display_width(row[index]), widest_column));
    }
    std::string out;
    for (const std::vector<std::string>& row : rows) {
      for (std::size_t index = 0; index < widths.size(); ++index)
        out.append(row[index])
            .append(widths[index] - std::min(widths[index], display_width(row[index])) + 2, ' ');
      out.append(row.back()) += '\n';
    }
    return out;
  }

  std::string json() const {
    std::string out;
    for (const ResolvedPrefab* prefab : prefabs_) {
      const std::vector<std::string> own = cells(*prefab, "null", [](const Bound& bound) {
        return value_text(bound, {.notation = Notation::json, .fills_parameters = true});
      });
      std::string values;
      for (std::size_t index = 0; index < own.size(); ++index)
        append_item(values, json_string(columns_[index].text) + ": " + own[index]);
      out += fmt::format(
          R"({}  {{"name": {}, "abstract": {}, "file": {}, "line": {}, "extends": {}, "values": {{{}}}}})",
          out.empty() ? "\n" : ",\n", json_string(prefab->name), prefab->is_abstract,
          json_string(home_of(*prefab).source_of(prefab->where).name),
          home_of(*prefab).line_of(prefab->where), json_names_of(prefab->bases), values);
    }
    return "{\"prefabs\": [" + out + "]}\n";
  }

  std::string csv() const {
    const auto cell = [](const Bound& bound) {
      if (const std::optional<std::string> text = plain_text(bound)) return csv_text(*text);
      const std::string text = value_text(bound, {.fills_parameters = true});
      return text.find_first_not_of("0123456789+-.e") == std::string::npos ||
                     bound.value->type->kind == Kind::boolean
                 ? text
                 : csv_text(text);
    };
    std::string out = "name,abstract,file,line,extends";
    for (const Column& column : columns_) out += ',' + csv_text(column.text);
    for (const ResolvedPrefab* prefab : prefabs_) {
      out +=
          fmt::format("\r\n{},{},{},{},{}", csv_text(prefab->name), prefab->is_abstract,
                      csv_text(home_of(*prefab).source_of(prefab->where).name),
                      home_of(*prefab).line_of(prefab->where), csv_text(names_of(prefab->bases)));
      for (const std::string& text : cells(*prefab, "", cell)) out += ',' + text;
    }
    // Excel takes a file for UTF-8 only by this mark, and a script is better off without it.
    const bool is_ascii = std::ranges::all_of(
        out, [](char letter) { return static_cast<unsigned char>(letter) < 0x80; });
    return std::string(is_ascii ? "" : byte_order_mark) + out + "\r\n";
  }

  /// An arrow leads from each prefab to each of its bases, which is grey if it is not listed
  /// itself.
  std::string dot() const {
    std::string nodes;
    std::string arrows;
    std::set<std::size_t> drawn;
    const auto draw = [&](const ResolvedPrefab& prefab, const std::string& label,
                          std::string_view color) {
      if (!drawn.insert(number_of(prefab)).second) return;
      nodes += fmt::format("  p{} [label={}{}{}];\n", number_of(prefab), label,
                           prefab.is_abstract ? ", style=dashed" : "", color);
    };
    for (const ResolvedPrefab* prefab : prefabs_) {
      std::string label = dot_label(prefab->name);
      const std::vector<std::string> own = cells(*prefab, "", [](const Bound& bound) {
        return value_text(bound, {.fills_parameters = true});
      });
      for (std::size_t index = 0; index < own.size(); ++index) {
        if (!own[index].empty())
          label.replace(
              label.size() - 1, 1,
              "\\n" + dot_label(std::string(columns_[index].text) + ": " + own[index]).substr(1));
      }
      draw(*prefab, label, "");
    }
    for (const ResolvedPrefab* prefab : prefabs_) {
      for (const ResolvedPrefab* base : prefab->bases) {
        draw(*base, dot_label(base->name), ", color=gray, fontcolor=gray");
        arrows += fmt::format("  p{} -> p{};\n", number_of(*prefab), number_of(*base));
      }
    }
    return "digraph prefabs {\n  rankdir=RL;\n  node [shape=box];\n" + nodes + arrows + "}\n";
  }

 private:
  struct Column {
    std::string_view text;
    std::map<const Project*, FieldPath> paths;  // In each project that has its types.
  };

  const Project& home_of(const ResolvedPrefab& prefab) const {
    return toolchain::home_of(projects_, prefab.name, prefab.where);
  }

  /// The same for a prefab of the project and for a layer's copy of it.
  std::size_t number_of(const ResolvedPrefab& prefab) const {
    const Project& home = home_of(prefab);
    std::size_t before = 0;
    for (auto other = projects_.begin(); &*other != &home; ++other)
      before += other->dependency_order.size();
    return before + home.find_prefab(prefab.name)->rank;
  }

  template <class Print>
  std::vector<std::string> cells(const ResolvedPrefab& prefab, const char* absent,
                                 const Print& print) const {
    const Place root{prefab.root};
    return keys_of<std::string>(columns_, [&](const Column& column) {
      const auto path = column.paths.find(&home_of(prefab));
      if (path == column.paths.end()) return std::string(absent);
      const std::optional<Bound> bound = path->second.find(root);
      return bound ? print(*bound) : std::string(absent);
    });
  }

  const Projects& projects_;
  std::vector<Column> columns_;
  PrefabList prefabs_;
};

}  // namespace

Result<std::string> list_prefabs(const Projects& projects, const ListOptions& options) {
  try {
    const ListWriter writer(projects, options);
    switch (options.format) {
      case ListFormat::json: return writer.json();
      case ListFormat::csv: return writer.csv();
      case ListFormat::dot: return writer.dot();
      case ListFormat::text: break;
    }
    return writer.text();
  } catch (const Exception& exception) {
    return exception.error();
  }
}

}  // namespace prefab::review
