#include <prefab/schema/detail/lay_out.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/type_spec.hpp>

namespace prefab::detail {
namespace {

constexpr std::uint32_t tag_size = 4;

void absorb(Type& type, const Type& part) {
  type.alignment = std::max(type.alignment, part.alignment);
  type.detail.traits |= part.detail.traits;
  type.detail.depth = std::max(type.detail.depth, part.detail.depth + 1);
}

std::uint64_t lay_out_structure(Type& type) {
  if (type.fields.empty() && type.role != Role::value) return 0;
  std::uint64_t end = 0;
  std::uint64_t filled = 0;
  for (Field& field : type.fields) {
    absorb(type, *field.type);
    if (field.range) type.detail.traits |= has_range;
    end = align_up(end, field.type->alignment);
    field.offset = static_cast<std::uint32_t>(end);
    end += field.type->size;
    filled += field.type->size;
  }
  const std::uint64_t size = std::max<std::uint64_t>(1, align_up(end, type.alignment));
  if (size != filled) type.detail.traits |= has_padding;
  return size;
}

std::uint64_t lay_out_variant(Type& type) {
  type.alignment = tag_size;
  type.detail.traits |= has_tag | has_padding;
  std::uint32_t widest = 0;
  for (const Field& field : type.fields) {
    if (field.type == nullptr) continue;
    absorb(type, *field.type);
    widest = std::max(widest, field.type->size);
  }
  for (Field& field : type.fields) field.offset = type.alignment;
  return align_up(type.alignment + widest, type.alignment);
}

std::uint64_t lay_out_items(Type& type) {
  if (type.kind == Kind::inline_list) {
    type.alignment = tag_size;
    type.detail.traits |= has_tag | has_padding;
  }
  absorb(type, *type.item);
  return align_up(items_offset(type) + std::uint64_t{type.count} * type.item->size, type.alignment);
}

std::uint64_t size_after_layout(Type& type) {
  switch (type.kind) {
    case Kind::structure: return lay_out_structure(type);
    case Kind::variant: return lay_out_variant(type);
    case Kind::array:
    case Kind::inline_list: return lay_out_items(type);
    case Kind::list:
    case Kind::map:
      type.alignment = sizeof(Text);
      type.detail.traits = has_handle | has_shared_items | has_number;
      return sizeof(Text);
    case Kind::enumeration:
    case Kind::flags:
      type.alignment = type.item->alignment;
      type.detail.traits = has_choice;
      return type.item->size;
    default: return type.size;
  }
}

}  // namespace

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
