#include <toolchain/emit/default_text.hpp>

#include <algorithm>
#include <map>

#include <prefab/schema/detail/equality.hpp>
#include <prefab/schema/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::load;

std::string yaml_afresh(const Type& type, const std::byte* value) {
  return yaml_over(type, value, implied_bytes(type).data());
}

std::string yaml_text(std::string_view text) {
  return json_string((text.starts_with('$') ? "$" : "") + std::string(text));
}

std::string yaml_changed_fields(const Type& type, const std::byte* value, const std::byte* base) {
  std::string items;
  for (const auto& [name, part, offset, range] : type.fields) {
    if (prefab::detail::same_value(*part, value + offset, base + offset)) continue;
    append_item(items, name + ": " + yaml_over(*part, value + offset, base + offset));
  }
  return "{" + items + "}";
}

std::string yaml_case(const Type& type, const std::byte* value, const std::byte* base) {
  const Field* active = prefab::detail::active_case(type, value);
  if (active == nullptr) return "null";
  if (active->type == nullptr) return json_string(active->name);
  const std::byte* fields = value + active->offset;
  return "{" + active->name + ": " +
         (active == prefab::detail::active_case(type, base)
              ? yaml_over(*active->type, fields, base + active->offset)
              : yaml_afresh(*active->type, fields)) +
         "}";
}

std::string yaml_sequence(const Type& type, const std::byte* value) {
  std::string items;
  const prefab::detail::Items all = prefab::detail::items_of(type, value);
  for (std::size_t index = 0; index < all.count; ++index)
    append_item(items, yaml_afresh(*type.item, all[index]));
  return "[" + items + "]";
}

std::string yaml_lanes(const Type& type, const std::byte* value) {
  std::string items;
  for (const Field& lane : type.fields)
    append_item(items, yaml_afresh(*lane.type, value + lane.offset));
  return "[" + items + "]";
}

std::map<std::string_view, const std::byte*> entries_by_key(const Type& type,
                                                            const std::byte* value) {
  std::map<std::string_view, const std::byte*> entries;
  const prefab::detail::Items all = prefab::detail::items_of(type, value);
  for (std::size_t index = 0; index < all.count; ++index) {
    entries.emplace(load<Text>(all[index]).view(), all[index] + prefab::detail::map_value_offset);
  }
  return entries;
}

std::string yaml_entries(const Type& type, const std::byte* value, const std::byte* base) {
  std::string items;
  auto inherited = entries_by_key(type, base);
  for (const auto& [key, entry] : entries_by_key(type, value)) {
    const auto before = inherited.extract(key);
    append_item(items, json_string(key) + ": " +
                           (before ? yaml_over(*type.item, entry, before.mapped())
                                   : yaml_afresh(*type.item, entry)));
  }
  for (const auto& [key, entry] : inherited) append_item(items, json_string(key) + ": null");
  return "{" + items + "}";
}

}  // namespace

std::vector<std::byte> implied_bytes(const Type& type) {
  if (type.kind == Kind::structure && !type.detail.default_value.empty())
    return type.detail.default_value;
  std::vector<std::byte> bytes(type.size);
  if (type.kind == Kind::quat) prefab::detail::store(bytes.data(), Quat{});
  if (type.kind == Kind::color) prefab::detail::store(bytes.data(), Color{});
  if (type.kind == Kind::enumeration)
    std::memcpy(bytes.data(), &type.enumerators.front().value, type.size);
  if (type.kind != Kind::structure && type.kind != Kind::array) return bytes;
  prefab::detail::for_each_part(
      type, bytes.data(), [&](const Type& part, std::uint32_t offset, const Field*) {
        std::copy_n(implied_bytes(part).data(), part.size, &bytes[offset]);
      });
  return bytes;
}

std::string yaml_over(const Type& type, const std::byte* value, const std::byte* base) {
  if (prefab::detail::is_vector(type.kind)) return yaml_lanes(type, value);
  switch (type.kind) {
    case Kind::f32: return yaml_float(load<float>(value));
    case Kind::f64: return yaml_float(load<double>(value));
    case Kind::string: return yaml_text(load<Text>(value).view());
    case Kind::asset: return load<Asset>(value) ? yaml_text(load<Asset>(value).view()) : "null";
    case Kind::prefab:
      return load<PrefabRef>(value) ? yaml_text(load<PrefabRef>(value).name()) : "null";
    case Kind::structure: return yaml_changed_fields(type, value, base);
    case Kind::variant: return yaml_case(type, value, base);
    case Kind::array:
    case Kind::inline_list:
    case Kind::list: return yaml_sequence(type, value);
    case Kind::map: return yaml_entries(type, value, base);
    default: return prefab::detail::value_to_string(type, value);
  }
}

std::string yaml_number(const Number& number) {
  const double* real = std::get_if<double>(&number.value);
  return real != nullptr ? yaml_float(*real) : prefab::detail::number_to_string(number);
}

}  // namespace prefab::toolchain
