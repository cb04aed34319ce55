// Fills a struct of any layout from a schema type's fields, one member for each.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/entt/handles.hpp>
#include <prefab/schema/detail/binding.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab::detail {

template <class Member, class Handle>
struct MemberReader {
  static bool fits(const Registry& registry, const Type& type) {
    if constexpr (std::is_same_v<Member, Handle>) {
      return type.kind == Kind::entity;
    } else if constexpr (std::is_same_v<Member, std::string>) {
      return type.kind == Kind::string || type.kind == Kind::asset;
    } else {
      static_assert(std::is_trivially_copyable_v<Member>,
                    "this member cannot be filled from a field; give a conversion hook instead");
      return can_stand_for(registry, expression_of<Member>(), sizeof(Member), type);
    }
  }

  static void read(const Type& /*type*/, const std::byte* field, Member& member) {
    if constexpr (std::is_same_v<Member, Handle>) {
      member = to_entt<Handle>(load<Entity>(field));
    } else if constexpr (std::is_same_v<Member, std::string>) {
      member = load<Text>(field).view();
    } else {
      std::memcpy(static_cast<void*>(&member), field, sizeof(Member));
    }
  }
};

template <class Item, class Handle>
struct MemberReader<std::vector<Item>, Handle> {
  static bool fits(const Registry& registry, const Type& type) {
    return is_sequence(type.kind) && MemberReader<Item, Handle>::fits(registry, *type.item);
  }

  static void read(const Type& type, const std::byte* field, std::vector<Item>& member) {
    const Items items = items_of(type, field);
    member.clear();
    member.reserve(items.count);
    for (std::size_t index = 0; index < items.count; ++index) {
      Item item{};
      MemberReader<Item, Handle>::read(*type.item, items[index], item);
      member.push_back(std::move(item));
    }
  }
};

[[noreturn]] inline void throw_unfit(std::string_view cpp_name, const Type& type,
                                     const std::string& how) {
  throw_error({ErrorCode::invalid_schema,
               std::string(cpp_name) + " does not match " + type.name + ": " + how});
}

template <class Object, class Member, class Owner, class Handle>
auto member_filler(const Registry& registry, const Type& type, const Field& field,
                   Member Owner::* member, Handle) {
  if (!MemberReader<Member, Handle>::fits(registry, *field.type)) {
    throw_unfit(type_name<Object>(), type,
                "the field '" + field.name + "' is " + field.type->name + ", but its member is " +
                    std::string(type_name<Member>()));
  }
  return
      [member, part = field.type, offset = field.offset](const std::byte* value, Object& object) {
        MemberReader<Member, Handle>::read(*part, value + offset, object.*member);
      };
}

/// A function from the bytes of a `type` to an `Object`. Throws `Exception` if they do not match.
template <class Object, class Handle, std::size_t... Index, class... Members>
auto member_by_member(const Registry& registry, const Type& type,
                      std::index_sequence<Index...> /*fields*/, Members... members) {
  if (type.fields.size() > sizeof...(members)) {
    throw_unfit(type_name<Object>(), type,
                "no member is given for the field '" + type.fields[sizeof...(members)].name + "'");
  }
  if (type.fields.size() < sizeof...(members))
    throw_unfit(type_name<Object>(), type, "there are more members than fields");
  const std::tuple fillers{
      member_filler<Object>(registry, type, type.fields[Index], members, Handle{})...};
  return [fillers]([[maybe_unused]] const std::byte* value) {
    Object object{};
    (std::get<Index>(fillers)(value, object), ...);
    return object;
  };
}

}  // namespace prefab::detail
