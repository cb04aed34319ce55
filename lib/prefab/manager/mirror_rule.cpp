#include <prefab/manager/mirror_rule.hpp>

#include <prefab/manager/detail/mirror.hpp>

namespace prefab {

void MirrorRule::add_copy(const Type& component) { mirror_->add_copy(component); }

void MirrorRule::add_route(const detail::EventInfo& event) { mirror_->add_route(event); }

}  // namespace prefab
