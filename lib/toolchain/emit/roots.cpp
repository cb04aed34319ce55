#include <toolchain/emit/roots.hpp>

#include <unordered_set>

#include <toolchain/language/model/computation.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

class NeedFinder {
 public:
  NeedFinder(const Project& project, bool follows_fields)
      : project_(project),
        follows_fields_(follows_fields),
        needs_(project.dependency_order.size()) {}

  void want(const ResolvedPrefab& prefab, Need need) {
    if (needs_[prefab.rank] == Need::none) waiting_.push_back(&prefab);
    needs_[prefab.rank] = std::max(needs_[prefab.rank], need);
  }

  std::vector<Need> finish() {
    while (!waiting_.empty()) {
      const ResolvedPrefab& prefab = *waiting_.back();
      waiting_.pop_back();
      visit(*prefab.root);
    }
    return std::move(needs_);
  }

 private:
  void visit(const ResolvedEntity& entity) {
    if (!seen_.insert(&entity).second) return;
    if (entity.instance_of != nullptr) want(*entity.instance_of, Need::nested);
    for (const ResolvedParameter* parameter : entity.parameters_in_order())
      visit(*parameter->value);
    for (const ResolvedComponent* component : entity.components_by_name()) visit(*component->value);
    for (const ResolvedEvent* event : entity.events) visit(*event->value);
    for (const ResolvedChild* child : entity.children_in_order()) visit(*child->entity);
  }

  void visit(const Value& value) {
    if (!follows_fields_) return;
    if (value.form == Form::computed) {
      for (const Value* outcome : value.computation->draw.outcomes) visit(*outcome);
    }
    if (value.form != Form::literal || (value.weight > 1 && !seen_.insert(&value).second)) return;
    if (value.type->kind == Kind::prefab && !value.text().empty())
      want(*project_.find_prefab(value.text()), Need::baked);
    for_each_part(value, [&](const Value& part, const FieldModel*) { visit(part); });
  }

  const Project& project_;
  bool follows_fields_;
  std::vector<Need> needs_;
  std::vector<const ResolvedPrefab*> waiting_;
  std::unordered_set<const void*> seen_;
};

}  // namespace

Result<std::vector<Need>> find_needs(const Project& project, std::span<const std::string> roots) {
  if (roots.empty()) {
    std::vector<Need> needs;
    needs.reserve(project.dependency_order.size());
    for (const ResolvedPrefab* prefab : project.dependency_order)
      needs.push_back(prefab->is_abstract ? Need::none : Need::baked);
    return needs;
  }
  NeedFinder finder(project, true);
  for (const std::string& name : roots) {
    const ResolvedPrefab* root = project.find_prefab(name);
    if (root == nullptr) {
      Suggestion suggestion(name);
      for (const ResolvedPrefab* other : project.prefabs) suggestion.offer(other->name);
      return suggestion.not_found("there is no prefab " + quote(name));
    }
    if (root->is_abstract)
      return Error{ErrorCode::invalid_argument,
                   quote(name) + " is abstract, so it cannot be baked"};
    finder.want(*root, Need::baked);
  }
  return finder.finish();
}

std::vector<Need> find_needs(const Project& project, std::span<const ResolvedPrefab* const> held) {
  NeedFinder finder(project, false);
  for (const ResolvedPrefab* prefab : held) finder.want(*prefab, Need::baked);
  return finder.finish();
}

}  // namespace prefab::toolchain
