#include <toolchain/review/explain/provenance.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/print.hpp>

namespace prefab::review {
namespace {

/// What a list overrode can be as long as the list, at every level of a deep chain of bases.
constexpr std::size_t most_overridden_items = 12;

std::string label_below(const std::string& label, std::string_view name) {
  return label.empty() ? std::string(name) : fmt::format("{}.{}", label, name);
}

bool lies_in(std::string_view inner, std::string_view outer) {
  return outer.empty() ||
         (inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '.'));
}

/// Whether the lanes of a vector come from different lines.
bool is_patchwork(const Value& vector) {
  const Value* earlier = vector.overrode;
  for (std::size_t index = 0; index < vector.items().size(); ++index) {
    const Value* lane = vector.items()[index];
    if (lane->form != Form::literal) return true;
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
  const bool is_wanted = lies_in(label, wanted_);
  if (!is_wanted) other_labels.insert(label);
  if (!is_wanted && !lies_in(wanted_, label)) return;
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
  if (lies_in(label, wanted_)) {
    add(0, fmt::format("{} = {}", label, case_name(value)), value)
        .is("value", label)
        .with("value", json_of(value, place));
    for (const Value* earlier = value.overrode; earlier != nullptr; earlier = earlier->overrode) {
      add_override(earlier->tag() == value.tag() ? std::string(case_name(value))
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
  } else if (value.form == Form::literal) {
    add(0, fmt::format("{} = {}", label, value_text(value, place)), value)
        .is("value", label)
        .with("value", json_of(value, place));
    if (is_sequence(value.type->kind)) add_items(value, place);
  } else {
    const Bound bound = follow(value, place);
    add(0,
        fmt::format("{} = {}, from {}", label, value_text(*bound.value, *bound.place),
                    written_text(value, place)),
        value)
        .is("value", label)
        .with("value", json_of(value, place))
        .with("written", json_string(written_text(value, place)));
    add_argument(value, place);
  }
  add_overridden(value, place);
}

void Provenance::add_argument(const Value& use, const Place& place) {
  const Value* whole = &use;
  while (whole->form == Form::part) whole = whole->whole;
  const Place& owner = place.above(whole->up);
  const std::string_view name = whole->parameter->name;
  Provenance(rows_, {}, depth_ + 1)
      .explain(fmt::format("${}", name), *owner.entity->parameters.find(name)->value, owner);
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
    add_override(written_text(*later->overrode, place), *later->overrode, place);
  }
}

}  // namespace prefab::review
