#include <toolchain/review/diff/value_diff.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/review/diff/item_diff.hpp>

namespace prefab::review {
namespace {

/// One step along `$name` and `with`, for a value that is not literal.
Held source_of(const Held& use) {
  if (use.value->form == Form::part) return {use.value->whole, use.place};
  const Place& owner = use.place->above(use.value->up);
  return {owner.entity->parameters.find(use.value->parameter->name)->value, &owner};
}

/// Where two values part ways on their road through parameters, if they do.
std::optional<std::pair<const Value*, const Value*>> fork_of(Held before, Held after) {
  const auto is_name = [](const Held& held) {
    return held.value->form == Form::parameter || held.value->form == Form::part;
  };
  while (is_name(before) || is_name(after)) {
    if (before.value->form != after.value->form ||
        (after.value->form == Form::parameter &&
         before.value->parameter->name != after.value->parameter->name)) {
      return std::pair(before.value, after.value);
    }
    before = source_of(before);
    after = source_of(after);
  }
  return std::nullopt;
}

Held held_item(const Bound& whole, std::size_t index) {
  return {whole.value->items()[index], whole.place};
}

/// The line that deleted a key which the map does not have, if one did.
Location deletion_of(std::string_view key, const Value& map) {
  const Value* const* marker = map.map == nullptr ? nullptr : map.map->find(key);
  return marker == nullptr ? Location{} : (*marker)->where;
}

/// To a thousandth, since the same move rounds differently at each position. Empty if it is less.
std::string offset_between(const Bound& before, const Bound& after) {
  std::string lanes;
  bool has_moved = false;
  for (std::size_t index = 0; index < after.value->items().size(); ++index) {
    const Bound was = before.item(index);
    const Bound is = after.item(index);
    if (was.varies() || is.varies() || was.value->form != Form::literal ||
        is.value->form != Form::literal)
      return {};
    const double distance =
        std::bit_cast<double>(is.value->bits) - std::bit_cast<double>(was.value->bits);
    if (!std::isfinite(distance)) return {};
    const double rounded = std::round(distance * 1000) / 1000 + 0.0;
    has_moved = has_moved || rounded != 0;
    append_item(lanes, number_text(rounded, Kind::f64, Notation::yaml));
  }
  return has_moved ? '[' + lanes + ']' : "";
}

}  // namespace

std::vector<const Delta*> ValueDiffer::compare(const Held& before, const Held& after, Delta head) {
  head_ = std::move(head);
  descend(before, after);
  return std::exchange(found_, {});
}

Delta& ValueDiffer::report(ChangeKind kind, Location old_line, Location new_line) {
  Delta& delta = storage_.emplace_back(head_);
  found_.push_back(&delta);
  delta.kind = kind;
  delta.old_line = old_line;
  delta.new_line = new_line;
  return delta;
}

void ValueDiffer::descend(const Held& before, const Held& after) {
  constexpr std::uint32_t least_weight_to_share = 16;
  const bool is_small = !head_.field.empty() &&
                        std::max(before.value->weight, after.value->weight) < least_weight_to_share;
  if (is_small || rewired_ || before.value->is_dynamic || after.value->is_dynamic)
    return compare_parts(before, after);
  const auto [known, is_new] =
      known_.try_emplace({{before.value, after.value}, head_.subject, head_.name, head_.field});
  if (!is_new) {
    found_.insert(found_.end(), known->second.begin(), known->second.end());
    return;
  }
  const std::ptrdiff_t first = std::ssize(found_);
  compare_parts(before, after);
  known->second.assign(found_.begin() + first, found_.end());
}

void ValueDiffer::compare_parts(const Held& before, const Held& after) {
  const Bound was = before.bound();
  const Bound is = after.bound();
  const Likeness likeness = judge_.likeness(was, is);
  if (likeness == Likeness::identical) return;
  const std::optional<Pair> outer = rewired_;
  if (!rewired_) rewired_ = fork_of(before, after);
  const bool is_open = was.varies() || is.varies();
  const auto both_are = [&](Kind kind) {
    return !is_open && was.value->type->kind == kind && is.value->type->kind == kind;
  };
  if (both_are(Kind::structure)) {
    compare_fields(was, is);
  } else if (both_are(Kind::map)) {
    compare_entries(was, is);
  } else if (!is_open && Judge::have_matching_payloads(*was.value, *is.value)) {
    head_.field.push_back(is.value->active_case()->name);
    descend({was.value->payload, was.place}, {is.value->payload, is.place});
    head_.field.pop_back();
  } else if (likeness == Likeness::different) {
    report_whole(was, is);
  } else if (!is_open) {
    find_renames_in_items(was, is);
  }
  rewired_ = outer;
}

void ValueDiffer::compare_fields(const Bound& before, const Bound& after) {
  const std::vector<FieldModel>& old_fields = before.value->type->fields;
  const std::vector<FieldModel>& new_fields = after.value->type->fields;
  const Alignment& alignment = judge_.align_fields(*before.value->type, *after.value->type);
  for (std::size_t index = 0; index < old_fields.size(); ++index) {
    if (alignment.new_of[index] != unpaired) continue;
    Delta& delta = report(ChangeKind::removed, old_fields[index].where, {});
    delta.field.push_back(old_fields[index].name);
    delta.before = value_text(before.item(index), {notation_});
    delta.is_direct = true;
  }
  for (std::size_t index = 0; index < new_fields.size(); ++index) {
    const std::size_t partner = alignment.old_of[index];
    head_.field.push_back(new_fields[index].name);
    if (partner == unpaired) {
      Delta& delta = report(ChangeKind::added, {}, after.value->items()[index]->where);
      delta.after = value_text(after.item(index), {notation_});
      delta.is_direct = true;
    } else {
      if (old_fields[partner].name != new_fields[index].name) {
        found_.push_back(
            &storage_.emplace_back(renaming(head_, old_fields[partner], new_fields[index])));
      }
      descend(held_item(before, partner), held_item(after, index));
    }
    head_.field.pop_back();
  }
}

void ValueDiffer::compare_entries(const Bound& before, const Bound& after) {
  for (const std::string_view key : judge_.unequal_keys(before, after)) {
    const Value* was = before.value->find_entry(key);
    const Value* is = after.value->find_entry(key);
    head_.field.push_back(key);
    if (is == nullptr) {
      report(ChangeKind::removed, was->where, deletion_of(key, *after.value)).before =
          value_text(*was, *before.place, {notation_});
    } else if (was == nullptr) {
      report(ChangeKind::added, deletion_of(key, *before.value), is->where).after =
          value_text(*is, *after.place, {notation_});
    } else {
      descend({was, before.place}, {is, after.place});
    }
    if ((was == nullptr || is == nullptr) && !blame_.is_edited_after(storage_.back().new_line))
      blame_.trace_to_operand(storage_.back(), before.value->working, after.value->working);
    head_.field.pop_back();
  }
}

/// For lists that differ in nothing else. A rename is reported once, however many items show it.
void ValueDiffer::find_renames_in_items(const Bound& before, const Bound& after) {
  const std::ptrdiff_t first = std::ssize(found_);
  for (std::size_t index = 0; index < after.value->items().size(); ++index) {
    const std::ptrdiff_t known = std::ssize(found_);
    descend(held_item(before, index), held_item(after, index));
    const auto is_known = [&](const Delta* delta) {
      return std::any_of(found_.begin() + first, found_.begin() + known, [&](const Delta* other) {
        return other->before == delta->before && other->after == delta->after;
      });
    };
    found_.erase(std::remove_if(found_.begin() + known, found_.end(), is_known), found_.end());
  }
}

void ValueDiffer::report_whole(const Bound& before, const Bound& after) {
  Delta& delta = report(ChangeKind::changed, {}, {});
  delta.before = value_text(before, {notation_});
  delta.after = value_text(after, {notation_});
  const Kind kind = after.value->type->kind;
  const Kind old_kind = before.value->type->kind;
  const bool is_open = before.varies() || after.varies();
  const bool is_list = !is_open && is_sequence(kind) && is_sequence(old_kind);
  const bool is_set = !is_open && kind == Kind::flags && old_kind == Kind::flags;
  if (!is_open && kind == old_kind && kind >= Kind::vec2 && kind <= Kind::vec4)
    delta.offset = offset_between(before, after);
  if (is_set) list_flags(*before.value, *after.value, delta);
  const auto differing =
      is_list ? list_items(judge_, before, after, delta) : std::pair(before, after);

  Pair lines = rewired_.value_or(Pair(before.value, after.value));
  if (!rewired_ && (is_list || is_set)) lines = writes_that_differ(before, after);
  delta.written = lines.second;
  if (!rewired_ && differing && !is_set) {
    const auto [was, is] = first_difference(differing->first, differing->second);
    const bool is_in_schema = was->is_default && is->is_default;
    if (!is_list || is_in_schema || blame_.is_edited_after(is->where)) lines = {was, is};
    if (!is_list && is->where) delta.written = is;
  }
  delta.was_default =
      before.value->is_default && before.value->overrode == nullptr && before.open == nullptr;
  delta.old_line = lines.first->where;
  delta.new_line = lines.second->where;
  delta.is_direct = lines.first->is_default && lines.second->is_default;
  // An item's implied default has no position.
  if (!delta.new_line) delta.new_line = delta.written->where;
  if (!blame_.is_edited_after(delta.new_line) && !blame_.is_edited_before(delta.old_line))
    trace_working(before, after, delta);
}

/// A line that nobody edited may give another value because of what it uses: a constant, a cell,
/// `base` or a parameter. This follows those to the edit.
void ValueDiffer::trace_working(Bound before, Bound after, Delta& delta) {
  for (bool is_operand = false;;) {
    if (is_operand) {
      delta.old_line = before.value->where;
      if (after.value->where) delta.new_line = after.value->where;
      delta.is_direct = before.value->is_default && after.value->is_default;
      if (blame_.is_edited_after(delta.new_line) || blame_.is_edited_before(delta.old_line)) return;
    }
    if (blame_.trace_to_operand(delta, before.value->working, after.value->working)) return;
    if (auto operands = differing_operands(before, after)) {
      is_operand = true;
      std::tie(before, after) = std::move(*operands);
    } else if (const auto parts = differing_parts(before, after)) {
      before = parts->first.bound();
      after = parts->second.bound();
    } else {
      return;
    }
  }
}

std::optional<std::pair<Bound, Bound>> ValueDiffer::differing_operands(const Bound& before,
                                                                       const Bound& after) {
  if (before.value->working == nullptr || after.value->working == nullptr) return std::nullopt;
  const std::span<const Operand> old_ones = before.value->working->operands;
  for (const Operand& operand : after.value->working->operands) {
    const auto partner = std::ranges::find(old_ones, operand.name, &Operand::name);
    if (operand.value == nullptr || partner == old_ones.end() || partner->value == nullptr)
      continue;
    std::pair both(follow(*partner->value, *before.place), follow(*operand.value, *after.place));
    if (judge_.likeness(both.first, both.second) == Likeness::different) return both;
  }
  return std::nullopt;
}

/// One step down: the payloads of the same case, or else the first items that differ.
std::optional<std::pair<Held, Held>> ValueDiffer::differing_parts(const Bound& before,
                                                                  const Bound& after) {
  if (before.varies() || after.varies()) return std::nullopt;
  if (Judge::have_matching_payloads(*before.value, *after.value))
    return std::pair(Held{before.value->payload, before.place},
                     Held{after.value->payload, after.place});
  const std::size_t count = std::min(before.value->items().size(), after.value->items().size());
  for (std::size_t index = 0; index < count; ++index) {
    if (judge_.likeness(before.item(index), after.item(index)) == Likeness::different)
      return std::pair(held_item(before, index), held_item(after, index));
  }
  return std::nullopt;
}

/// The innermost parts in which two values first differ, or the values themselves.
ValueDiffer::Pair ValueDiffer::first_difference(const Bound& before, const Bound& after) {
  const auto parts = differing_parts(before, after);
  if (!parts) return {before.value, after.value};
  const std::optional<Pair> fork = fork_of(parts->first, parts->second);
  return fork ? *fork : first_difference(parts->first.bound(), parts->second.bound());
}

/// A list or a set of flags may be a pile of edits. This looks down it for the one that changed.
ValueDiffer::Pair ValueDiffer::writes_that_differ(const Bound& before, const Bound& after) {
  const auto is_inherited = [&](const Pair& writes) {
    const Value* was = writes.first->overrode;
    const Value* is = writes.second->overrode;
    return was != nullptr && is != nullptr && was->form == Form::literal &&
           is->form == Form::literal && !blame_.is_edited_before(writes.first->where) &&
           !blame_.is_edited_after(writes.second->where) &&
           judge_.likeness({was, before.place}, {is, after.place}) == Likeness::different;
  };
  std::vector<Pair> passed;
  Pair writes(before.value, after.value);
  for (; !writes_.contains(writes) && is_inherited(writes);
       writes = {writes.first->overrode, writes.second->overrode}) {
    passed.push_back(writes);
  }
  if (const auto known = writes_.find(writes); known != writes_.end()) writes = known->second;
  for (const Pair& above : passed) writes_.emplace(above, writes);
  return writes;
}

Delta renaming(Delta head, const Definition& before, const Definition& after) {
  head.aspect = Aspect::name;
  head.before = before.name;
  head.after = after.name;
  head.new_line = after.where;
  head.is_direct = true;
  return head;
}

}  // namespace prefab::review
