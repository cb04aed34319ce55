#pragma once

#include <cstdint>
#include <string_view>

#include <prefab/command/buffer.hpp>
#include <prefab/schema/handles.hpp>

namespace prefab {

namespace detail {
Error about_prefab(std::string_view name, const Error& error);
}

/// Names a prefab of a library: look it up once, and spawn it often. It follows reloads, and may be
/// used from any thread. While that prefab is not loaded, all that needs its contents fails.
class Prefab : public PrefabRef {
 public:
  Prefab() = default;
  Prefab(PrefabRef reference) : PrefabRef(reference) {}

  /// The version that is loaded now. The buffer stays good after an unload or a reload.
  Result<Buffer> buffer() const;

  /// As `Buffer::find`: an index into the entities that a spawn hands back.
  Result<std::uint32_t> find(std::string_view path) const;

  template <class T>
  Result<Parameter<T>> parameter(std::string_view name) const {
    const Result<Buffer> current = buffer();
    if (!current) return current.error();
    Result<Parameter<T>> found = current->template parameter<T>(name);
    if (!found) return detail::about_prefab(this->name(), found.error());
    return found;
  }
};

namespace detail {
/// The prefab that is loaded with this one's name among its old ones, if this is not; else this.
Prefab present_prefab(Prefab prefab);
}  // namespace detail

}  // namespace prefab
