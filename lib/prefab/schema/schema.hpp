// A game's types, described for a `Library`. `prefabc generate` writes a function that returns
// one; a game can add to that, or describe all its types itself:
//
//   prefab::Schema schema;
//   schema.enumeration<Faction>("Faction").value("neutral", Faction::neutral);
//   schema.component<Health>("Health")
//       .field("current", &Health::current, {.min = 0})
//       .field("max", &Health::max);
//
// Order does not matter, and nothing is checked until a library is made from the schema.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <prefab/schema/detail/cpp_types.hpp>
#include <prefab/schema/detail/type_spec.hpp>

namespace prefab {

struct FieldOptions {
  /// Overrides the type that the member suggests: `quat` for a `glm::quat`, which looks like a
  /// `vec4`, or a flags type for an integer.
  std::string_view type{};
  std::optional<Number> min{};
  std::optional<Number> max{};
};

namespace detail {
/// The part of `TypeBuilder` that is compiled once.
class SpecEditor {
 public:
  SpecEditor(SchemaSpec& schema, Binding binding, Kind kind, Role role, Storage storage);
  void add_field(std::string_view name, CppMember member, const FieldOptions& options);
  void add_case(std::string_view name, std::string_view type);
  void add_enumerator(std::string_view name, std::uint64_t value);
  void add_old_name(std::string_view name, std::string_view member);
  void set_default(const std::byte* value, std::size_t size);
  void add_defaults(void (*call)(void (*)(), const Registry&, std::byte*), void (*function)());
  TypeSpec& spec() { return schema_->types[type_]; }

 private:
  SchemaSpec* schema_;
  std::size_t type_;
  std::size_t binding_;
};
}  // namespace detail

/// Fills in one type of a `Schema`. Valid until that schema is moved or ends.
template <class T>
class TypeBuilder {
 public:
  /// Adds a struct's next field. Every member must be named, in order. Its default is its value
  /// in `T{}`.
  template <class Member, class Owner>
  TypeBuilder& field(std::string_view name, Member Owner::* member,
                     const FieldOptions& options = {}) {
    editor_.add_field(name, detail::member_of<T>(member), options);
    return *this;
  }

  /// Sets the defaults that `T{}` cannot hold because they need a registry: prefabs, shared lists
  /// and maps. `Registry::defaults` gives the result.
  TypeBuilder& defaults(void (*fill)(const Registry&, T&)) {
    editor_.add_defaults(
        [](void (*erased)(), const Registry& registry, std::byte* bytes) {
          reinterpret_cast<decltype(fill)>(erased)(registry, *detail::objects_at<T>(bytes));
        },
        reinterpret_cast<void (*)()>(fill));
    return *this;
  }

  /// Adds a value to an enum, whose first is its default, or one bit to flags.
  TypeBuilder& value(std::string_view name, T value)
    requires std::is_enum_v<T>
  {
    editor_.add_enumerator(name, static_cast<std::uint64_t>(value));
    return *this;
  }

  /// Adds a union's next case: the struct called `type`, or with none a case that has no fields.
  TypeBuilder& alternative(std::string_view name, std::string_view type = {}) {
    editor_.add_case(name, type);
    return *this;
  }

  /// Says what the type was called before, so that a migration can follow. The oldest comes first.
  TypeBuilder& was(std::string_view old_name) {
    editor_.add_old_name(old_name, {});
    return *this;
  }
  /// The same for one of its fields, cases or values.
  TypeBuilder& renamed(std::string_view old_name, std::string_view member) {
    editor_.add_old_name(old_name, member);
    return *this;
  }

 private:
  friend class Schema;
  explicit TypeBuilder(detail::SpecEditor editor) : editor_(editor) {}

  detail::SpecEditor editor_;
};

class Schema {
 public:
  Schema() = default;
  explicit Schema(detail::SchemaSpec spec) : spec_(std::move(spec)) {}

  template <class T>
  TypeBuilder<T> component(std::string_view name, Storage storage = Storage::archetype) {
    return add<T>(name, Kind::structure, Role::component, storage);
  }
  template <class T>
  TypeBuilder<T> event(std::string_view name) {
    return add<T>(name, Kind::structure, Role::event);
  }
  template <class T>
  TypeBuilder<T> structure(std::string_view name) {
    return add<T>(name, Kind::structure);
  }
  /// A union. `T` is a u32 tag followed by a C++ union of the cases' structs.
  template <class T>
  TypeBuilder<T> variant(std::string_view name) {
    return add<T>(name, Kind::variant);
  }
  template <class T>
  TypeBuilder<T> enumeration(std::string_view name) {
    return add<T>(name, Kind::enumeration);
  }
  template <class T>
  TypeBuilder<T> flags(std::string_view name) {
    return add<T>(name, Kind::flags);
  }

  /// Registers a type without describing its fields. Worlds and recorders take it, but it cannot
  /// be baked, and an `Entity` inside it is patched only by `patch_entity`.
  template <class T>
  void opaque(Role role = Role::component, Storage storage = Storage::archetype) {
    add<T>(opaque_name(detail::type_name<T>(), detail::find_type_key<T>()), Kind::opaque, role,
           storage);
  }

  /// Lets the game's own struct stand for the schema's type `name`, beside any generated struct:
  ///
  ///   schema.bind<Pose>("Transform", &Pose::position, &Pose::rotation, &Pose::scale);
  ///
  /// Name one member for each field, in the schema's order. Size, alignment, and each member's
  /// offset and type are checked, and a mismatch is reported by field.
  template <class T, class... Members>
  void bind(std::string_view name, Members... members) {
    detail::Binding binding = detail::binding_of<T>(name);
    binding.members = {detail::member_of<T>(members)...};
    spec_.bindings.push_back(std::move(binding));
  }

 private:
  friend const detail::SchemaSpec& spec_of(const Schema& schema) { return schema.spec_; }

  /// `cpp_name`, with a number behind it if another C++ type is spelt the same.
  std::string opaque_name(std::string_view cpp_name, detail::TypeKey key) const;

  template <class T>
  TypeBuilder<T> add(std::string_view name, Kind kind, Role role = Role::value,
                     Storage storage = Storage::archetype) {
    detail::SpecEditor editor(spec_, detail::binding_of<T>(name), kind, role, storage);
    if constexpr (std::is_enum_v<T>) {
      editor.spec().integer = detail::expression_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_default_constructible_v<T>) {
      const T value{};
      editor.set_default(detail::bytes_of(value), detail::data_size<T>);
    }
    return TypeBuilder<T>(editor);
  }

  detail::SchemaSpec spec_;
};

}  // namespace prefab
