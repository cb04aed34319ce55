#pragma once

#include <cstdint>
#include <deque>

#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <prefab/core/result.hpp>
#include <prefab/schema/detail/type_spec.hpp>

namespace prefab::detail {

/// Owns a registry's types, and turns names and expressions into them.
class TypeTable {
 public:
  /// `keys` gains each named type, under its own key and those of the C++ types bound to it.
  explicit TypeTable(KeyMap<const Type>& keys);

  /// Checks and lays out a schema's types. Called once, before the table is shared.
  Result<> add(const SchemaSpec& schema);

  /// Sorted by name, which is also the order of their ids.
  std::span<const Type* const> named() const { return named_; }

  /// Thread-safe. Makes a container type the first time that it is asked for.
  Result<const Type*> find(std::string_view expression);

  Type& edit(const Type& type) { return entries_[type.detail.id].type; }

 private:
  enum class State : std::uint8_t { declared, in_progress, complete };
  struct Entry {
    Type type;
    State state = State::declared;
  };

  Type& create(std::string name, Kind kind);
  void add_built_ins();
  Result<> add_disabled();
  Result<> declare(const TypeSpec& spec);
  Result<> add_key(const Binding& binding);
  Result<> define(Type& type, const TypeSpec& spec);
  Result<const Type*> resolve(std::string_view expression, std::uint32_t depth);
  Result<> complete(const Type& type, std::uint32_t depth);
  Result<> complete_parts(const Type& type, std::uint32_t depth);
  Result<> complete_shared_items(const Type& type);

  KeyMap<const Type>& keys_;
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, const Type*> by_name_;
  std::vector<const Type*> named_;
  std::mutex mutex_;
};

}  // namespace prefab::detail
