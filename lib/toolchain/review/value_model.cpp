#include <toolchain/review/value_model.hpp>

#include <bit>

#include <prefab/schema/detail/layout.hpp>

namespace prefab::review {

using prefab::detail::load;

const TypeModel& ValueModeller::model_of(const Type& type) {
  const TypeModel*& known = models_[&type];
  if (known == nullptr) known = schema_.find(type.name);
  if (known != nullptr) return *known;
  TypeModel& model = schema_.storage.emplace_back();
  known = &model;
  model.name = type.name;
  model.kind = type.kind;
  model.role = type.role;
  model.storage = type.storage;
  model.count = type.count;
  if (type.item != nullptr) model.item = &model_of(*type.item);
  for (const Field& field : type.fields) {
    model.members.emplace(field.name, model.fields.size());
    model.fields.push_back(
        {{field.name}, field.type == nullptr ? nullptr : &model_of(*field.type), field.range});
  }
  for (const Enumerator& one : type.enumerators) {
    model.members.emplace(one.name, model.enumerators.size());
    model.by_value.emplace(one.value, model.enumerators.size());
    model.enumerators.push_back({{one.name}, one.value});
  }
  return model;
}

const Value* ValueModeller::value_of(const Type& type, const std::byte* bytes,
                                     const Substitute& substitute) {
  if (const Value* other = substitute ? substitute(type, bytes) : nullptr) return other;
  if (type.kind == Kind::list || type.kind == Kind::map) return shared_value_of(type, bytes);
  const Value* value = arena_.make(read(type, bytes, substitute));
  // A bundle has no schema defaults, so an array's items start from the first one that was seen.
  if (value->type->default_value == nullptr) value->type->default_value = value;
  return value;
}

const Value* ValueModeller::shared_value_of(const Type& type, const std::byte* bytes) {
  const Value*& known = shared_[{&type, prefab::detail::items_of(type, bytes).first}];
  if (known != nullptr) return known;
  Value value;
  value.type = &model_of(type);
  read_shared_items(type, bytes, value);
  return known = arena_.make(value);
}

Value ValueModeller::read(const Type& type, const std::byte* bytes, const Substitute& substitute) {
  Value value;
  value.type = &model_of(type);
  if (type.kind == Kind::string || type.kind == Kind::asset || type.kind == Kind::prefab) {
    const std::string_view text =
        type.kind == Kind::prefab ? load<PrefabRef>(bytes).name() : load<Text>(bytes).view();
    value.set_text(text);
  } else if (type.kind == Kind::f32 || type.kind == Kind::f64) {
    value.bits = std::bit_cast<std::uint64_t>(type.kind == Kind::f32 ? load<float>(bytes)
                                                                     : load<double>(bytes));
  } else if (type.kind >= Kind::structure || prefab::detail::is_vector(type.kind)) {
    read_parts(type, bytes, substitute, value);
  } else if (type.kind != Kind::entity) {
    value.bits = type.kind == Kind::boolean ? load<std::uint8_t>(bytes)
                                            : prefab::detail::read_integer(type, bytes);
  }
  return value;
}

void ValueModeller::read_parts(const Type& type, const std::byte* bytes,
                               const Substitute& substitute, Value& value) {
  std::vector<const Value*> parts;
  prefab::detail::for_each_part(
      type, bytes, [&](const Type& part, std::uint32_t offset, const Field*) {
        value.include(*parts.emplace_back(value_of(part, bytes + offset, substitute)));
      });
  if (type.kind == Kind::variant) {
    value.set_tag(load<std::uint32_t>(bytes));
    value.payload = parts.empty() ? nullptr : parts.front();
  } else if (type.kind == Kind::inline_list) {
    toolchain::SharedList<Value> items;
    for (const Value* part : parts) items.push_back(part, arena_);
    value.list = arena_.make(items);
  } else {
    value.weight = 1;
    value.set_items(arena_.copy<const Value*>(parts));
  }
}

void ValueModeller::read_shared_items(const Type& type, const std::byte* bytes, Value& value) {
  const bool is_map = type.kind == Kind::map;
  const prefab::detail::Items stored = prefab::detail::items_of(type, bytes);
  toolchain::SharedList<Value> items;
  toolchain::SharedMap<const Value*> entries;
  for (std::size_t index = 0; index < stored.count; ++index) {
    const Value* item =
        value_of(*type.item, stored[index] + (is_map ? prefab::detail::map_value_offset : 0));
    value.include(*item);
    is_map ? entries.set(load<Text>(stored[index]).view(), item, arena_, 0)
           : items.push_back(item, arena_);
  }
  if (is_map) {
    value.map = arena_.make(entries);
  } else {
    value.list = arena_.make(items);
  }
}

}  // namespace prefab::review
