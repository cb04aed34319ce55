#include <toolchain/language/model/resolved.hpp>

#include <algorithm>

#include <toolchain/language/model/computation.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

const ResolvedComponent* ResolvedEntity::find_component(std::string_view name) const {
  const auto* found = components.find(name);
  return found != nullptr && (*found)->value != nullptr ? *found : nullptr;
}

const ResolvedChild* ResolvedEntity::find_child(std::string_view name) const {
  const auto* found = children.find(name);
  if (found != nullptr && (*found)->entity != nullptr) return *found;
  const std::string_view* present = renamed_children.find(name);
  found = present == nullptr ? nullptr : children.find(*present);
  return found != nullptr && (*found)->entity != nullptr ? *found : nullptr;
}

std::vector<const ResolvedComponent*> ResolvedEntity::components_by_name() const {
  std::vector<const ResolvedComponent*> sorted;
  components.for_each([&](std::string_view, const ResolvedComponent* component) {
    if (component->value != nullptr) sorted.push_back(component);
  });
  std::sort(sorted.begin(), sorted.end(),
            [](const auto* a, const auto* b) { return a->type->name < b->type->name; });
  return sorted;
}

std::vector<const ResolvedChild*> ResolvedEntity::children_in_order() const {
  if (children.empty()) return {};
  std::vector<const ResolvedChild*> sorted(next_order);
  children.for_each([&](std::string_view, const ResolvedChild* child) {
    if (child->entity != nullptr) sorted[child->order] = child;
  });
  std::erase(sorted, nullptr);
  return sorted;
}

std::vector<const ResolvedParameter*> ResolvedEntity::parameters_in_order() const {
  std::vector<const ResolvedParameter*> sorted;
  parameters.for_each([&](std::string_view name, const ResolvedParameter& parameter) {
    if (name == parameter.declaration->name) sorted.push_back(&parameter);
  });
  std::sort(sorted.begin(), sorted.end(),
            [](const auto* a, const auto* b) { return a->order < b->order; });
  return sorted;
}

const Place& Place::above(std::size_t levels) const {
  const Place* place = this;
  while (levels-- > 0) place = place->parent;
  return *place;
}

std::string Place::path() const {
  if (parent == nullptr) return "/";
  return (parent->parent == nullptr ? "" : parent->path()).append("/").append(child->name);
}

namespace {

Bound item_before_computing(const Bound& whole, std::size_t index) {
  const Value& inner = *whole.value->items()[index];
  if (whole.open == nullptr) return follow_parameters(inner, *whole.place);
  Bound result{&inner, whole.place, whole.open, whole.part};
  result.part.push_back(static_cast<std::uint32_t>(index));
  return result;
}

Bound with_result(Bound bound) {
  if (bound.value->form != Form::computed) return bound;
  const Program program = program_of(*bound.value, *bound.place);
  bound.is_computed = program.varies && bound.open == nullptr;
  bound.sampled = bound.value;
  bound.value = &sample_of(*bound.value, program);
  return bound;
}

}  // namespace

Bound Bound::item(std::size_t index) const {
  return with_result(item_before_computing(*this, index));
}

std::string Bound::open_name() const {
  std::string name(open->name);
  const TypeModel* type = open->type;
  for (const std::uint32_t index : part) {
    const bool is_item = type->kind == Kind::array;
    name.append(".").append(is_item ? std::to_string(index)
                                    : std::string(type->fields[index].name));
    type = is_item ? type->item : type->fields[index].type;
  }
  return name;
}

std::optional<std::string> Bound::target() const {
  if (!value->is_path) return std::nullopt;
  const Place& start = place->above(value->up);
  std::string path = start.path();
  const ResolvedEntity* entity = start.entity;
  for (std::string_view rest = value->text(); !rest.empty();) {
    const std::string_view name = take_until(rest, '/');
    const ResolvedChild* child = entity == nullptr ? nullptr : entity->find_child(name);
    entity = child == nullptr ? nullptr : child->entity;
    path.append(path.size() > 1 ? "/" : "").append(child == nullptr ? name : child->name);
  }
  return path;
}

Bound follow(const Value& value, const Place& place) {
  return with_result(follow_parameters(value, place));
}

Bound follow_parameters(const Value& value, const Place& place) {
  if (value.form == Form::part)
    return item_before_computing(follow_parameters(*value.whole, place), value.part_index());
  if (value.form != Form::parameter) return {&value, &place};
  const Place& owner = place.above(value.up);
  const ResolvedParameter* parameter = owner.entity->parameters.find(value.parameter->name);
  // After an error, another parameter may have taken the name.
  const bool intact = parameter != nullptr && parameter->declaration == value.parameter;
  const Value& given = intact ? *parameter->value : *value.parameter->default_value;
  const bool is_open = owner.parent == nullptr && stays_open(given);
  return is_open ? Bound{&given, &owner, value.parameter} : follow_parameters(given, owner);
}

}  // namespace prefab::toolchain
