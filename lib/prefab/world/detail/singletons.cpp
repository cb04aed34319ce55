#include <prefab/world/detail/singletons.hpp>

#include <algorithm>
#include <string>

#include <prefab/core/error.hpp>

namespace prefab::detail {

void Singletons::clear() noexcept {
  for (auto holder = holders_.rbegin(); holder != holders_.rend(); ++holder) (*holder)->reset();
}

void* Singletons::get(TypeKey key, std::string_view cpp_name) const {
  void* object = find(key);
  if (object == nullptr) {
    throw_error({ErrorCode::not_found, "the world has no singleton " + std::string(cpp_name)});
  }
  return object;
}

void Singletons::set(TypeKey key, std::shared_ptr<void> object) {
  Holder* holder = by_key_.find(key);
  if (holder == nullptr) {
    holder = holders_.emplace_back(std::make_unique<Holder>()).get();
    by_key_.insert(key, holder);
  }
  if (object == nullptr)
    std::erase_if(copiers, [key](const SingletonCopier& copier) { return copier.key == key; });
  *holder = std::move(object);
}

void Singletons::add_copier(const SingletonCopier& copier) {
  const auto is_it = [&](const SingletonCopier& known) { return known.key == copier.key; };
  if (std::none_of(copiers.begin(), copiers.end(), is_it)) copiers.push_back(copier);
}

}  // namespace prefab::detail
