// What a game can add to the conversion of old data, where the rules of docs/migration.md do not
// know enough:
//
//   // `seconds`, a float, has become `frames`.
//   const auto hook = prefab::migration_hook<Fuse>([](const prefab::OldValue& old, Fuse& fuse) {
//     if (old.has("seconds")) fuse.frames = static_cast<int>(old.take("seconds").number() * 60);
//   });
//   library.load("mod.pfb", {.migrate = true, .migration_hooks = {hook}});
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

namespace detail {
class Converter;
}

/// A value as the old schema had it, by its old names. Valid until the hook returns. A member that
/// does not suit the value's type throws `Exception`, which fails the migration.
class OldValue {
 public:
  const Type& type() const { return *type_; }

  /// Whether it has this field, lane or key, or is a union with this case.
  bool has(std::string_view name) const;
  OldValue operator[](std::string_view name) const;
  /// As `[]`, and makes that field the hook's own business: it is then no failure, and no loss, if
  /// the rules cannot convert it. Only for the value that the hook is given.
  OldValue take(std::string_view field) const;

  /// The items of an array or a list, or the entries of a map.
  std::size_t size() const;
  OldValue item(std::size_t index) const;
  std::string_view key(std::size_t index) const;

  /// A number, or a bool as 0 or 1. An integer that a double cannot hold is rounded.
  double number() const;
  /// A string, an asset's path, or the name of a prefab, an enum's value or a union's case.
  std::string_view text() const;

 private:
  friend class detail::Converter;
  OldValue(const Type& type, const std::byte* bytes, std::vector<bool>* taken = nullptr)
      : type_(&type), bytes_(bytes), taken_(taken) {}

  const Type* type_;
  const std::byte* bytes_;
  std::vector<bool>* taken_;  // By field.
};

/// Made by `migration_hook`.
struct MigrationHook {
  /// This may change in any release.
  struct Internal {
    detail::TypeKey key;
    std::string_view cpp_name;
    std::function<void(const OldValue&, std::byte*)> call;
  } detail;
};

/// `hook(const OldValue&, T&)` is called for each old value of the struct, component or event `T`,
/// once the rules have converted what they can of it. What it leaves must lie within the ranges.
template <class T, class Hook>
MigrationHook migration_hook(Hook hook) {
  return {{detail::type_key<T>, detail::type_name<T>(),
           [hook = std::move(hook)](const OldValue& old, std::byte* bytes) mutable {
             T value{};
             if constexpr (!std::is_empty_v<T>) value = detail::load<T>(bytes);
             hook(old, value);
             if constexpr (!std::is_empty_v<T>) detail::store(bytes, value);
           }}};
}

/// One thing that a migration did, told once however many values it touched.
struct MigrationNote {
  bool is_loss = false;  ///< Some of the old data is gone.
  std::string text;      ///< Such as "dropped the field Health.armour". Its wording may change.
};

}  // namespace prefab
