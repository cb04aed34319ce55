#include <toolchain/review/explain/provenance.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

/// What a list overrode can be as long as the list, at every level of a deep chain of bases.
constexpr std::size_t most_overridden_items = 12;

std::string label_below(const std::string& label, std::string_view name) {
  return label.empty() ? std::string(name) : fmt::format("{}.{}", label, name);
}

bool is_within(std::string_view inner, std::string_view outer) {
  return outer.empty() ||
         (inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '.'));
}

/// Whether the lanes of a vector come from different lines.
bool is_patchwork(const Value& vector) {
  const Value* earlier = vector.overrode;
  for (std::size_t index = 0; index < vector.items().size(); ++index) {
    const Value* lane = vector.items()[index];
    if (lane->form != Form::literal && (lane->form != Form::computed || vector.working == nullptr))
      return true;
    if (earlier != nullptr && earlier->form == Form::literal && earlier->items()[index] == lane) {
      return true;
    }
  }
  return false;
}

std::string_view case_name(const Value& value) {
  return value.active_case() == nullptr ? "null" : value.active_case()->name;
}

std::string json_of(const Value& value, const Place& place) {
  return value_text(value, place, {.notation = Notation::json, .fills_parameters = true});
}

std::string written_text(const Value& value, const Place& place) {
  if (value.form == Form::removed) return "a deletion";
  if (is_sequence(value.type->kind) && value.form == Form::literal &&
      value.items().size() > most_overridden_items) {
    return fmt::format("a list of {} items", value.items().size());
  }
  return value_text(value, place, {.is_as_written = true});
}

/// The line as it is written, if that or any of its lanes used templating.
std::string formula_of(const Value& value) {
  if (value.working != nullptr && !value.working->text.empty())
    return std::string(value.working->text);
  if (value.is_dynamic) return {};
  const auto has_working = [](const Value* lane) {
    return lane->working != nullptr && !lane->working->text.empty();
  };
  if (value.form != Form::literal || !prefab::detail::is_vector(value.type->kind) ||
      std::ranges::none_of(value.items(), has_working)) {
    return {};
  }
  std::string lanes;
  for (const Value* lane : value.items())
    append_item(lanes,
                has_working(lane) ? std::string(lane->working->text) : value_text(Bound{lane}));
  return '[' + lanes + ']';
}

}  // namespace

ExplainRow& Provenance::add(std::size_t below, std::string text, const Value& source) {
  return rows_.emplace_back(
      ExplainRow{depth_ + below, std::move(text), source.where, source.is_default});
}

/// What was overridden may name a child or a parameter that is gone, so it is never followed.
void Provenance::add_override(std::string text, const Value& earlier, const Place& place) {
  ExplainRow& row = add(1, "overrides " + std::move(text), earlier).is("overridden");
  row.with("written", json_string(written_text(earlier, place)));
  if (earlier.form == Form::literal && !earlier.is_dynamic &&
      earlier.items().size() <= most_overridden_items)
    row.with("value", json_of(earlier, place));
}

void Provenance::explain(const std::string& label, const Value& value, const Place& place) {
  const bool is_wanted = is_within(label, wanted_);
  if (!is_wanted) other_labels.insert(label);
  if (!is_wanted && !is_within(wanted_, label)) return;
  const Kind kind = value.type->kind;
  if (value.form != Form::literal) {
    const std::string_view part = is_wanted ? "" : wanted_.substr(label.size() + 1);
    if (is_wanted || value.type->members.contains(part.substr(0, part.find('.'))))
      explain_whole(label, value, place);
  } else if ((kind == Kind::structure && (label.empty() || !value.items().empty())) ||
             (prefab::detail::is_vector(kind) && (!is_wanted || is_patchwork(value)))) {
    explain_parts(label, value, place);
  } else if (kind == Kind::variant) {
    explain_union(label, value, place);
  } else if (kind == Kind::map && value.map != nullptr && !value.map->empty()) {
    explain_entries(label, value, place);
  } else if (is_wanted) {
    explain_whole(label, value, place);
  }
}

void Provenance::explain_parts(const std::string& label, const Value& value, const Place& place) {
  in_vector_ = prefab::detail::is_vector(value.type->kind);
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    explain(label_below(label, value.type->fields[index].name), *value.items()[index], place);
  }
  in_vector_ = false;
}

void Provenance::explain_entries(const std::string& label, const Value& map, const Place& place) {
  for (const auto& [key, item] : map.map->sorted()) explain(label_below(label, key), *item, place);
}

void Provenance::explain_union(const std::string& label, const Value& value, const Place& place) {
  if (is_within(label, wanted_)) {
    add(0, fmt::format("{} = {}", label, case_name(value)), value)
        .is("value", label)
        .with("value", json_of(value, place));
    add_working(value, place);
    for (const Value* earlier = value.overrode; earlier != nullptr; earlier = earlier->overrode) {
      add_override(earlier->form == Form::literal && earlier->tag() == value.tag()
                       ? std::string(case_name(value))
                       : written_text(*earlier, place),
                   *earlier, place);
    }
  }
  if (value.payload != nullptr)
    explain(label_below(label, case_name(value)), *value.payload, place);
}

void Provenance::explain_whole(const std::string& label, const Value& value, const Place& place) {
  if (value.form == Form::removed) {
    add(0, label + " is deleted", value).is("removed", label);
  } else {
    const std::string result = value_text(value, place, {.fills_parameters = true});
    const bool is_name = value.form == Form::parameter || value.form == Form::part;
    const std::string written = is_name ? written_text(value, place) : formula_of(value);
    const bool has_more = !written.empty() && written != result;
    ExplainRow& row =
        add(0,
            fmt::format("{} = {}{}", label,
                        value.form == Form::literal ? value_text(value, place) : result,
                        has_more ? ", from " + written : ""),
            value);
    row.is("value", label).with("value", json_of(value, place));
    if (has_more) row.with("written", json_string(written));
    if (is_name) add_argument(value, place);
    add_working(value, place);
    if (value.form == Form::literal && is_sequence(value.type->kind)) add_items(value, place);
  }
  add_overridden(value, place);
}

/// The operands of the line, and of each lane's if it is a vector.
void Provenance::add_working(const Value& value, const Place& place) {
  std::set<std::pair<std::string_view, Location>> shown;
  add_operands(value.working, place, 1, shown);
  if (value.form != Form::literal || !prefab::detail::is_vector(value.type->kind)) return;
  for (const Value* lane : value.items()) add_operands(lane->working, place, 1, shown);
}

void Provenance::add_operands(const Working* working, const Place& place, std::size_t below,
                              std::set<std::pair<std::string_view, Location>>& shown) {
  if (working == nullptr) return;
  for (const Operand& operand : working->operands) {
    if (!shown.emplace(operand.name, operand.where).second) continue;
    if (operand.value != nullptr && operand.name != "base") {
      add_argument(*operand.value, place);
    } else if (operand.value != nullptr) {
      add(below, "base = " + value_text(*operand.value, place, {.fills_parameters = true}),
          *operand.value)
          .is("operand", operand.name)
          .with("value", json_of(*operand.value, place));
    } else {
      const bool is_spelt_out =
          operand.name.starts_with('$') || leading_word(operand.name) == "base";
      const std::string name = fmt::format("{}{}", is_spelt_out ? "" : "$", operand.name);
      const std::string_view formula = operand.working == nullptr ? "" : operand.working->text;
      const bool has_formula = !formula.empty() && formula != operand.text;
      rows_
          .emplace_back(ExplainRow{
              depth_ + below,
              fmt::format("{} = {}{}{}", name, operand.text.empty() ? "''" : operand.text,
                          has_formula ? ", from " : "", has_formula ? formula : ""),
              operand.where})
          .is("operand", name)
          .with("written", json_string(has_formula ? formula : operand.text));
      add_operands(operand.working, place, below + 1, shown);
    }
  }
}

void Provenance::add_argument(const Value& use, const Place& place) {
  const Value* whole = &use;
  while (whole->form == Form::part) whole = whole->whole;
  const Place& owner = place.above(whole->up);
  const std::string_view name = whole->parameter->name;
  const Value& given = *owner.entity->parameters.find(name)->value;
  // Formulas that each use two parameters of the last would else be shown over and over.
  std::set<const Value*> own;
  std::set<const Value*>& shown = shown_arguments_ == nullptr ? own : *shown_arguments_;
  if (given.form == Form::computed && !shown.insert(&given).second) return;
  Provenance inner(rows_, {}, depth_ + 1);
  inner.shown_arguments_ = &shown;
  inner.explain(fmt::format("${}", name), given, owner);
}

/// Only for a list that has been edited, so that its items come from several lines.
void Provenance::add_items(const Value& list, const Place& place) {
  const Value* earlier = list.overrode;
  if (earlier == nullptr || earlier->form != Form::literal || list.items().empty() ||
      std::find(earlier->items().begin(), earlier->items().end(), list.items().front()) ==
          earlier->items().end()) {
    return;
  }
  for (std::size_t index = 0; index < list.items().size(); ++index) {
    const Value& item = *list.items()[index];
    add(1, fmt::format("[{}] = {}", index, value_text(item, place)), item)
        .is("item")
        .with("index", std::to_string(index))
        .with("value", json_of(item, place));
  }
}

void Provenance::add_overridden(const Value& value, const Place& place) {
  for (const Value* later = &value; later->overrode != nullptr; later = later->overrode) {
    // Under a lane's default lies only the zero that nobody wrote.
    if (in_vector_ && later->is_default) return;
    const Value& earlier = *later->overrode;
    const bool is_settled = earlier.form == Form::literal && !earlier.is_dynamic;
    const std::string formula = is_settled ? formula_of(earlier) : "";
    add_override(written_text(earlier, place) + (formula.empty() ? "" : ", from " + formula),
                 earlier, place);
  }
}

}  // namespace prefab::review
