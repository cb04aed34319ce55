#include <prefab/schema/migration.hpp>

#include <fmt/format.h>

#include <optional>

#include <prefab/core/result.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/printer.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {
namespace {

[[noreturn]] void lacks(const Type& type, std::string_view what) {
  detail::throw_error(
      {ErrorCode::stale_bundle,
       fmt::format("a hook asks for {}, which the old {} does not have", what, type.name)});
}

/// A null type stands for a case that has no fields.
std::optional<std::pair<const Type*, const std::byte*>> find_named_part(const Type& type,
                                                                        const std::byte* bytes,
                                                                        std::string_view name) {
  if (type.kind == Kind::map) {
    const detail::Items entries = detail::items_of(type, bytes);
    for (std::size_t index = 0; index < entries.count; ++index) {
      if (detail::load<Text>(entries[index]).view() == name)
        return {{type.item, entries[index] + detail::map_value_offset}};
    }
  }
  for (const Field& field : type.fields) {
    if (field.name == name &&
        (type.kind != Kind::variant || &field == detail::active_case(type, bytes)))
      return {{field.type, bytes + field.offset}};
  }
  return std::nullopt;
}

}  // namespace

bool OldValue::has(std::string_view name) const {
  return find_named_part(*type_, bytes_, name).has_value();
}

OldValue OldValue::operator[](std::string_view name) const {
  const auto part = find_named_part(*type_, bytes_, name);
  if (!part || part->first == nullptr) lacks(*type_, detail::quote(name));
  return {*part->first, part->second};
}

OldValue OldValue::take(std::string_view field) const {
  detail::expect(taken_ != nullptr,
                 "take() is for the value that the hook is given, and not its parts");
  for (std::size_t index = 0; index < type_->fields.size(); ++index) {
    if (type_->fields[index].name == field) (*taken_)[index] = true;
  }
  return (*this)[field];
}

std::size_t OldValue::size() const {
  if (!detail::is_sequence(type_->kind) && type_->kind != Kind::map) lacks(*type_, "items");
  return detail::items_of(*type_, bytes_).count;
}

OldValue OldValue::item(std::size_t index) const {
  if (index >= size()) lacks(*type_, fmt::format("item {}", index));
  return {*type_->item, detail::items_of(*type_, bytes_)[index] +
                            (type_->kind == Kind::map ? detail::map_value_offset : 0)};
}

std::string_view OldValue::key(std::size_t index) const {
  if (type_->kind != Kind::map || index >= size()) lacks(*type_, fmt::format("key {}", index));
  return detail::load<Text>(detail::items_of(*type_, bytes_)[index]).view();
}

double OldValue::number() const {
  if (type_->kind == Kind::boolean) return detail::load<std::uint8_t>(bytes_);
  if (!detail::is_number(type_->kind)) lacks(*type_, "a number");
  return std::visit([](auto number) { return static_cast<double>(number); },
                    detail::read_number(*type_, bytes_).value);
}

std::string_view OldValue::text() const {
  const detail::BytesView::Options plain;
  const detail::BytesView view(*type_, bytes_, plain);
  if (type_->kind >= Kind::string && type_->kind <= Kind::prefab) return view.text();
  if (type_->kind != Kind::enumeration && type_->kind != Kind::variant) lacks(*type_, "text");
  const std::vector<std::string_view> names = view.names();
  return names.empty() ? std::string_view() : names.front();
}

}  // namespace prefab
