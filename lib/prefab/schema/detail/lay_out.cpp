#include <prefab/schema/detail/lay_out.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/type_spec.hpp>

namespace prefab::detail {
namespace {

std::uint64_t lay_out_parts(Type& type) {
  if (type.kind == Kind::structure && type.fields.empty() && type.role != Role::value) return 0;
  Layout layout(type.kind);
  std::uint64_t filled = 0;
  const auto add = [&](const Type& part, std::uint64_t count) {
    type.detail.traits |= part.detail.traits;
    type.detail.depth = std::max(type.detail.depth, part.detail.depth + 1);
    filled += count * part.size;
    return static_cast<std::uint32_t>(layout.add(count * part.size, part.alignment));
  };
  if (type.item != nullptr) add(*type.item, type.count);
  for (Field& field : type.fields) {
    field.offset = field.type == nullptr ? 0 : add(*field.type, 1);
    if (field.range && type.kind == Kind::structure) type.detail.traits |= has_range;
  }
  for (Field& field : type.fields) field.offset += layout.start();
  if (layout.start() != 0) type.detail.traits |= has_tag | has_padding;
  if (layout.size() != filled) type.detail.traits |= has_padding;
  type.alignment = layout.alignment();
  return layout.size();
}

std::uint64_t size_after_layout(Type& type) {
  switch (type.kind) {
    case Kind::structure:
    case Kind::variant:
    case Kind::array:
    case Kind::inline_list: return lay_out_parts(type);
    case Kind::list:
    case Kind::map:
      type.alignment = handle_size;
      type.detail.traits = has_handle | has_shared_items | has_number;
      return handle_size;
    case Kind::enumeration:
    case Kind::flags:
      type.alignment = type.item->alignment;
      type.detail.traits = has_choice;
      return type.item->size;
    default: return type.size;
  }
}

}  // namespace

void write_implied(const Type& type, std::byte* value, bool as_declared) {
  if (const std::vector<std::byte>& declared = type.detail.default_value;
      as_declared && type.kind == Kind::structure && !declared.empty()) {
    return copy_bytes(value, declared.data(), type.size);
  }
  if (is_vector(type.kind)) {
    for (std::size_t lane = 0; lane < type.fields.size(); ++lane)
      store(value + type.fields[lane].offset, implied_lane(type.kind, lane));
  } else if (const std::uint64_t bits = implied_bits(type); bits != 0) {
    std::memcpy(value, &bits, std::min<std::size_t>(type.size, sizeof bits));
  } else {
    for_each_part(type, value, [&](const Type& part, std::uint32_t offset, const Field*) {
      write_implied(part, value + offset, as_declared);
    });
  }
}

Result<> check_as_part(const Type& part) {
  if (part.kind != Kind::opaque && part.size != 0) return {};
  return Error{ErrorCode::invalid_schema,
               fmt::format("{} has no {}, so it cannot lie inside another type", part.name,
                           part.kind == Kind::opaque ? "schema" : "data")};
}

Result<> lay_out(Type& type) {
  if (type.kind == Kind::array || type.kind == Kind::inline_list) {
    if (Result<> fits = check_as_part(*type.item); !fits) return fits;
  }
  for (const Field& field : type.fields) {
    if (field.type == nullptr) continue;
    if (Result<> fits = check_as_part(*field.type); !fits) return fits;
    if (type.kind == Kind::variant && field.type->kind != Kind::structure) {
      return Error{ErrorCode::invalid_schema,
                   fmt::format("the case {}.{} is not a struct", type.name, field.name)};
    }
  }
  const std::uint64_t size = size_after_layout(type);
  if (size > max_type_size) {
    return Error{ErrorCode::invalid_schema,
                 fmt::format("{} takes {} bytes, past the limit of 64 KiB", type.name, size)};
  }
  type.size = static_cast<std::uint32_t>(size);
  return {};
}

}  // namespace prefab::detail
