#include <toolchain/language/read/shapes.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include <prefab/schema/detail/built_ins.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::Layout;
using prefab::detail::max_type_depth;
using prefab::detail::max_type_size;

void absorb(TypeModel::Shape& whole, const TypeModel::Shape& part) {
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.has_entity |= part.has_entity;
  whole.has_range |= part.has_range;
  whole.varies |= part.varies;
}

bool may_hold_number(const TypeModel& outer) {
  std::vector<const TypeModel*> pending{&outer};
  std::unordered_set<const TypeModel*> seen;
  while (!pending.empty()) {
    const TypeModel* type = pending.back();
    pending.pop_back();
    if (type == nullptr || !seen.insert(type).second) continue;
    if (prefab::detail::is_number(type->kind) || type->kind == Kind::opaque) return true;
    if (type->is_shared() || type->is_inline_container()) pending.push_back(type->item);
    for (const FieldModel& field : type->fields) pending.push_back(field.type);
  }
  return false;
}

}  // namespace

void ShapeChecker::lay_out(std::span<TypeModel* const> types) {
  for (TypeModel* type : types) unmeasured_.emplace(type, type);
  for (TypeModel* type : types) {
    if (unmeasured_.erase(type) != 0) measure_fields(*type);
  }
}

bool ShapeChecker::check_size(const TypeModel& type, Location where) {
  if (type.shape.size <= max_type_size) return true;
  reporter_
      .error(where, fmt::format("{} takes {} bytes or more, over the limit of 64 KiB for a type",
                                quote(type.name), type.shape.size))
      .help("a list with no 'capacity' keeps its items outside the type");
  return false;
}

/// Returns false if `holder` cannot have this type inline.
bool ShapeChecker::measure(const TypeModel& type, const FieldModel& holder) {
  if (type.is_inline_container()) {
    if (!measure(*type.item, holder)) return false;
    Layout layout(type.kind);
    layout.add(type.count * type.item->shape.size, type.item->shape.alignment);
    type.shape = {layout.size(), layout.alignment()};
    type.shape.varies = type.kind != Kind::array;
    absorb(type.shape, type.item->shape);
    if (!check_size(type, holder.where)) return false;
  }
  const auto again = std::find_if(measuring_.begin(), measuring_.end(),
                                  [&](const auto& step) { return step.first == &type; });
  if (again != measuring_.end()) {
    std::string cycle;
    for (auto step = again; step != measuring_.end(); ++step) {
      cycle += fmt::format("{}.{} -> ", step->first->name, step->second->name);
    }
    reporter_
        .error(holder.where,
               fmt::format("{} holds itself, in a cycle: {}{}", quote(type.name), cycle, type.name))
        .help("a type may hold itself only through a map, or a list with no 'capacity'");
    return false;
  }
  if (measuring_.size() < max_type_depth) {
    if (auto waiting = unmeasured_.extract(&type)) measure_fields(*waiting.mapped());
    if (type.shape.depth < max_type_depth) return true;
  }
  report_deep_types(reporter_, holder.where);
  return false;
}

void ShapeChecker::measure_fields(TypeModel& type) {
  TypeModel::Shape shape{.varies = type.kind == Kind::variant};
  Layout layout(type.kind);
  for (FieldModel& field : type.fields) {
    if (field.type == nullptr) continue;
    measuring_.emplace_back(&type, &field);
    if (!measure(*field.type, field)) field.type = invalid_;
    measuring_.pop_back();
    const TypeModel::Shape& part = field.type->shape;
    absorb(shape, part);
    shape.has_range |= static_cast<bool>(field.range);
    layout.add(part.size, part.alignment);
  }
  shape.size = layout.size();
  shape.alignment = layout.alignment();
  type.shape = shape;
  // Whatever holds a type that is too large is not to blame for it.
  if (!check_size(type, type.where)) type.shape.size = 1;
}

bool ShapeChecker::check_shared_items(const FieldModel& field) {
  for (const TypeModel* type = field.type; type->is_shared() || type->is_inline_container();
       type = type->item) {
    if (!type->is_shared()) continue;
    if (!measure(*type->item, field)) return false;
    if (!type->item->shape.has_entity) continue;
    reporter_
        .error(field.where,
               fmt::format("{} is shared by all instances, so it cannot hold an entity",
                           quote(type->name)))
        .help("give each instance its own list with a capacity: {type: list<T>, capacity: 8}");
    return false;
  }
  return true;
}

void ShapeChecker::check_field(FieldModel& field) {
  if (!measure(*field.type, field) || !check_shared_items(field)) field.type = invalid_;
  if (field.range && !may_hold_number(*field.type)) {
    reporter_.error(field.where, fmt::format("'min' and 'max' are for numbers, and {} has none",
                                             quote(field.type->name)));
    field.range = {};
  }
}

void report_deep_types(Reporter& reporter, Location where) {
  reporter.error(
      where, fmt::format("types are nested deeper than the limit of {} levels", max_type_depth));
}

}  // namespace prefab::toolchain
