#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <prefab/core/result.hpp>
#include <prefab/schema/detail/cpp_types.hpp>
#include <prefab/schema/handles.hpp>
#include <prefab/schema/type.hpp>

namespace prefab {

class Registry;
class Schema;
namespace detail {
class TypeTable;
class Pool;
Result<std::unique_ptr<Registry>> make_registry(const Schema& schema);
}  // namespace detail

/// A schema's types, checked and laid out, and the data behind handles. Its named types never
/// change, and every member may be called from any thread. Whatever it hands out lives as long as
/// it does; equal data is kept once. A game gets one from `Library::registry`.
class Registry {
 public:
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  /// The schema's own types, sorted by name.
  std::span<const Type* const> types() const;
  /// The type with this name or expression, such as `Health` or `array<f32,3>`.
  Result<const Type*> find(std::string_view name) const;
  /// The schema type that `T` was declared as or bound to, or null.
  template <class T>
  const Type* find() const {
    return keys_.find(detail::type_key<T>);
  }

  /// A `T` with all the schema's defaults. Unlike `T{}` it has those of prefabs, shared lists and
  /// maps too. Throws `Exception` if `T` is not in the schema.
  template <class T>
  T defaults() const {
    const Type* type = find<T>();
    if (type == nullptr) detail::throw_error(unknown_type(detail::type_name<T>()));
    if constexpr (std::is_empty_v<T>) {
      return {};
    } else {
      return detail::load<T>(type->detail.default_value.data());
    }
  }

  Text text(std::string_view text) const;
  Asset asset(std::string_view path) const { return Asset(text(path)); }
  /// A handle to the prefab of this name, whether or not it is loaded yet.
  PrefabRef prefab(std::string_view name) const;

  template <class T>
  List<T> list(std::span<const T> items) const {
    return List<T>(intern(std::as_bytes(items), items.size()));
  }
  template <class T>
  List<T> list(std::initializer_list<T> items) const {
    return list(std::span<const T>(items.begin(), items.size()));
  }

  /// Takes the entries in any order. Of those with one key, the last counts.
  template <class T>
  Map<T> map(const std::vector<std::pair<std::string_view, T>>& entries) const {
    std::vector<std::byte> bytes(entries.size() * sizeof(MapEntry<T>));
    std::byte* next = bytes.data();
    for (const auto& [key, value] : entries) {
      detail::store(next, text(key));
      detail::store(next + sizeof(Text), value);
      next += sizeof(MapEntry<T>);
    }
    return Map<T>(intern_map(bytes, sizeof(MapEntry<T>)));
  }

 private:
  friend Result<std::unique_ptr<Registry>> detail::make_registry(const Schema& schema);
  Registry();
  const detail::Blob* intern(std::span<const std::byte> items, std::size_t count) const;
  const detail::Blob* intern_map(std::span<const std::byte> entries, std::size_t stride) const;
  static Error unknown_type(std::string_view cpp_name);

  friend const Type* find_by_key(const Registry& registry, detail::TypeKey key) {
    return registry.keys_.find(key);
  }
  friend Error unknown_type_error(const Registry& /*registry*/, std::string_view cpp_name) {
    return unknown_type(cpp_name);
  }
  friend detail::TypeTable& table_of(const Registry& registry) { return *registry.table_; }
  friend detail::Pool& pool_of(const Registry& registry) { return *registry.pool_; }

  detail::KeyMap<const Type> keys_;
  std::unique_ptr<detail::TypeTable> table_;
  std::unique_ptr<detail::Pool> pool_;
};

}  // namespace prefab
