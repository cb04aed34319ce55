#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <prefab/core/detail/type_key.hpp>
#include <prefab/world/snapshot.hpp>

namespace prefab::detail {

/// At most one object of each C++ type. They end in the reverse of the order in which they came.
class Singletons {
 public:
  Singletons() = default;
  Singletons(const Singletons&) = delete;
  Singletons& operator=(const Singletons&) = delete;
  ~Singletons() { clear(); }

  /// An object that ends can still use those that came before it.
  void clear() noexcept;

  void* find(TypeKey key) const {
    const Holder* holder = by_key_.find(key);
    return holder == nullptr ? nullptr : holder->get();
  }
  /// Throws `Exception` if there is none.
  void* get(TypeKey key, std::string_view cpp_name) const;
  void set(TypeKey key, std::shared_ptr<void> object);

  /// For those that snapshots hold. Removing a singleton drops its copier.
  void add_copier(const SingletonCopier& copier);
  std::vector<SingletonCopier> copiers;

 private:
  using Holder = std::shared_ptr<void>;
  KeyMap<Holder> by_key_;
  std::vector<std::unique_ptr<Holder>> holders_;
};

}  // namespace prefab::detail
