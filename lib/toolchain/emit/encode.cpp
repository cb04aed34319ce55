#include <toolchain/emit/encode.hpp>

#include <bit>

#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <toolchain/language/model/computation.hpp>

namespace prefab::toolchain {

using prefab::detail::item_stride;
using prefab::detail::store;

Schema to_schema(const SchemaModel& model) {
  prefab::detail::SchemaSpec schema;
  for (const TypeModel* type : model.definitions) {
    prefab::detail::TypeSpec spec{std::string(type->name), type->kind, type->role, type->storage};
    for (const FieldModel& field : type->fields) {
      spec.fields.push_back({std::string(field.name),
                             std::string(field.type == nullptr ? "" : field.type->name),
                             field.range});
    }
    if (type->item != nullptr) spec.integer = type->item->name;
    for (const EnumeratorModel& one : type->enumerators)
      spec.enumerators.push_back({std::string(one.text), one.value});
    schema.types.push_back(std::move(spec));
  }
  return Schema(std::move(schema));
}

Schema to_full_schema(const SchemaModel& model) {
  prefab::detail::SchemaSpec schema = spec_of(to_schema(model));
  for (std::size_t index = 0; index < model.definitions.size(); ++index) {
    const TypeModel& type = *model.definitions[index];
    schema.types[index].old_names = old_names_of(type);
    if (type.kind != Kind::structure) continue;
    schema.types[index].defaults.emplace_back([&type](const Registry& registry, std::byte* to) {
      Encoded encoded;
      Encoder(registry, {}).encode(*type.default_value, {}, encoded);
      std::copy(encoded.bytes.begin(), encoded.bytes.end(), to);
    });
  }
  return Schema(std::move(schema));
}

std::vector<prefab::detail::OldName> old_names_of(const TypeModel& type) {
  std::vector<prefab::detail::OldName> names;
  const auto add = [&](std::span<const Name> was, std::string_view member) {
    for (const Name& old : was) names.push_back({std::string(old.text), std::string(member)});
  };
  add(type.was, {});
  for (const FieldModel& field : type.fields) add(field.was, field.name);
  for (const EnumeratorModel& one : type.enumerators) add(one.was, one.text);
  return names;
}

const Type& Encoder::type_of(const TypeModel& type) {
  const Type*& known = types_[&type];
  if (known == nullptr) known = registry_.find(type.name).value();
  return *known;
}

std::uint32_t Encoder::offset_in_parameter(const Bound& open) {
  std::uint32_t offset = 0;
  const Type* type = &type_of(*open.open->type);
  for (const std::uint32_t index : open.part) {
    const bool is_item = type->kind == Kind::array;
    offset += is_item ? index * type->item->size : type->fields[index].offset;
    type = is_item ? type->item : type->fields[index].type;
  }
  return offset;
}

void Encoder::encode(const Value& value, const Place& place, Encoded& out,
                     std::uint64_t positions) {
  positions_ = positions;
  out_ = &out;
  out.type = &type_of(*value.type);
  out.bytes.assign(out.type->size, std::byte{});
  out.open.clear();
  write(value, place, *out.type, out.bytes.data());
}

void Encoder::write(const Value& value, const Place& place, const Type& type, std::byte* to) {
  if (value.form == Form::literal) return write_literal(value, place, type, to);
  write_bound(follow(value, place), type, to);
}

void Encoder::write_bound(const Bound& bound, const Type& type, std::byte* to) {
  // An argument whose default is drawn in some of its parts comes part by part.
  if (bound.open != nullptr && bound.value->is_dynamic) {
    for (std::size_t index = 0; index < bound.value->items().size(); ++index) {
      const bool is_item = type.kind == Kind::array;
      write_bound(bound.item(index), is_item ? *type.item : *type.fields[index].type,
                  to + (is_item ? index * type.item->size : type.fields[index].offset));
    }
    return;
  }
  // Nothing shared varies, so `to` lies in the outermost value.
  if (bound.varies())
    out_->open.push_back(
        {static_cast<std::uint32_t>(to - out_->bytes.data()), &type, bound, positions_});
  write_literal(*bound.value, *bound.place, type, to);
}

void Encoder::write_literal(const Value& value, const Place& place, const Type& type,
                            std::byte* to) {
  switch (type.kind) {
    case Kind::f32: return store(to, static_cast<float>(std::bit_cast<double>(value.bits)));
    case Kind::string:
    case Kind::asset:
      return store(to, value.text().empty() ? Text() : registry_.text(value.text()));
    case Kind::prefab:
      return store(to, value.text().empty() ? PrefabRef() : registry_.prefab(value.text()));
    case Kind::entity: return store(to, value.is_path ? locate_({&value, &place}) : Entity());
    case Kind::list:
    case Kind::map: return store(to, List<std::byte>(share(value, place, type)));
    case Kind::variant:
      store(to, value.tag());
      if (value.payload != nullptr) {
        const Field& active = type.fields[value.tag() - 1];
        write(*value.payload, place, *active.type, to + active.offset);
      }
      return;
    case Kind::inline_list:
      store(to, static_cast<std::uint32_t>(value.items().size()));
      [[fallthrough]];
    case Kind::array:
      return write_items(value, place, type, to + prefab::detail::items_offset(type));
    default: break;
  }
  if (type.kind != Kind::structure && !prefab::detail::is_vector(type.kind)) {
    return prefab::detail::copy_bytes(to, prefab::detail::bytes_of(value.bits), type.size);
  }
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    write(*value.fixed[index], place, *type.fields[index].type, to + type.fields[index].offset);
  }
}

void Encoder::write_items(const Value& value, const Place& place, const Type& type, std::byte* to) {
  const std::uint64_t outer = positions_;
  std::uint64_t position = 0;
  for (const Value* item : value.items()) {
    if (type.kind == Kind::inline_list) positions_ = key_below(outer, position++);
    write(*item, place, *type.item, to);
    to += type.item->size;
  }
  positions_ = outer;
}

const prefab::detail::Blob* Encoder::share(const Value& value, const Place& place,
                                           const Type& type) {
  if (value.weight == 1 && type.kind == Kind::list) return nullptr;
  if (const auto known = shared_.find(&value); known != shared_.end()) return known->second;
  const std::size_t stride = item_stride(type);
  std::vector<std::byte> bytes(value.items().size() * stride);
  if (type.kind == Kind::list) {
    write_items(value, place, type, bytes.data());
  } else {
    for (const auto& [key, item] : value.entries()) {
      bytes.resize(bytes.size() + stride);
      std::byte* entry = bytes.data() + bytes.size() - stride;
      store(entry, registry_.text(key));
      write(*item, place, *type.item, entry + prefab::detail::map_value_offset);
    }
  }
  return shared_[&value] =
             bytes.empty() ? nullptr : pool_of(registry_).intern(bytes, bytes.size() / stride);
}

}  // namespace prefab::toolchain
