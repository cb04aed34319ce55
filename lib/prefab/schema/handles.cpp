#include <prefab/schema/handles.hpp>

#include <ostream>

#include <prefab/schema/detail/prefab_slot.hpp>

namespace prefab {

std::string_view PrefabRef::name() const { return slot_ == nullptr ? "" : slot_->name.view(); }

std::ostream& operator<<(std::ostream& out, Text text) { return out << text.view(); }

std::ostream& operator<<(std::ostream& out, PrefabRef prefab) { return out << prefab.name(); }

}  // namespace prefab
