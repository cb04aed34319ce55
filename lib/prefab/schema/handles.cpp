#include <prefab/schema/handles.hpp>

#include <ostream>

#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab {

void detail::throw_unloaded() {
  throw_error(
      {ErrorCode::not_found,
       "a text or a list was read after its streamed bundle was unloaded; to keep one, keep "
       "the Bundle, or copy it with Registry::text or Registry::list"});
}

std::string_view PrefabRef::name() const { return *this ? slot_.pointer->name.view() : ""; }

std::ostream& operator<<(std::ostream& out, Text text) { return out << text.view(); }

std::ostream& operator<<(std::ostream& out, PrefabRef prefab) { return out << prefab.name(); }

}  // namespace prefab
