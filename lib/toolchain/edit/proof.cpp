#include <toolchain/edit/proof.hpp>

#include <fmt/format.h>

#include <unordered_set>

namespace prefab::toolchain {
namespace {

/// Throws `Difference`.
class Prover {
 public:
  Prover(const Project& before, const Project& after, const review::Named* renamed,
         std::string_view new_name)
      : before_(before), after_(after), renamed_(renamed), new_name_(new_name) {}

  void run() {
    require(before_.prefabs.size() == after_.prefabs.size() &&
                before_.schema.definitions.size() == after_.schema.definitions.size(),
            {}, "the number of definitions");
    for (const TypeModel* type : before_.schema.definitions) {
      const TypeModel* partner = after_.schema.find(name_after(NameKind::type, *type));
      require(partner != nullptr, type->where, "the name of this type");
      compare(*type, *partner);
    }
    for (const ResolvedPrefab* prefab : before_.dependency_order) {
      const ResolvedPrefab* partner = after_.find_prefab(name_after(NameKind::prefab, *prefab));
      require(partner != nullptr && partner->doc == prefab->doc &&
                  partner->is_abstract == prefab->is_abstract,
              prefab->where, "this prefab");
      prefab_ = prefab;
      compare(Place{prefab->root}, Place{partner->root});
    }
  }

 private:
  static void require(bool holds, Location where, std::string_view what) {
    if (!holds) throw Difference{where, std::string(what)};
  }

  /// Aliases can give several owners a member that is written once, so the owner must match too.
  std::string_view name_after(NameKind kind, const Definition& one,
                              const Definition* owner = nullptr) const {
    const bool is_it = renamed_ != nullptr && kind == renamed_->kind &&
                       one.where == renamed_->definition.where &&
                       one.name == renamed_->definition.name &&
                       (owner == nullptr || owner->where == renamed_->owner->name.where ||
                        owner == renamed_->owner->definition);
    return is_it ? new_name_ : one.name;
  }

  void compare(const TypeModel& was, const TypeModel& is) {
    require(was.doc == is.doc && was.fields.size() == is.fields.size() &&
                was.enumerators.size() == is.enumerators.size(),
            was.where, "this type");
    const std::string member = "a member of " + quote(was.name);
    for (std::size_t index = 0; index < was.enumerators.size(); ++index) {
      const EnumeratorModel& one = was.enumerators[index];
      require(
          name_after(NameKind::value, {one.text, one.where}, &was) == is.enumerators[index].text,
          one.where, member);
    }
    for (std::size_t index = 0; index < was.fields.size(); ++index) {
      const FieldModel& field = was.fields[index];
      const FieldModel& partner = is.fields[index];
      const NameKind kind = was.kind == Kind::variant ? NameKind::value : NameKind::field;
      require(name_after(kind, field, &was) == partner.name && field.doc == partner.doc,
              field.where, member);
      if (field.default_value != nullptr)
        compare(*field.default_value, *partner.default_value, {}, {});
    }
  }

  void compare(const Place& before, const Place& after) {
    const ResolvedEntity& was = *before.entity;
    const ResolvedEntity& is = *after.entity;
    if (!seen_.emplace(&was, &is).second) return;
    const auto for_pairs = [&](const auto& old_ones, const auto& new_ones, const auto& visit) {
      require(old_ones.size() == new_ones.size(), prefab_->where, "this prefab");
      for (std::size_t index = 0; index < old_ones.size(); ++index)
        visit(*old_ones[index], *new_ones[index]);
    };
    for_pairs(was.parameters_in_order(), is.parameters_in_order(),
              [&](const ResolvedParameter& one, const ResolvedParameter& other) {
                require(
                    name_after(NameKind::parameter, *one.declaration) == other.declaration->name,
                    one.declaration->where, "this parameter");
                compare(*one.value, *other.value, before, after);
              });
    for_pairs(was.components_by_name(), is.components_by_name(),
              [&](const ResolvedComponent& one, const ResolvedComponent&) {
                const ResolvedComponent* other =
                    is.find_component(name_after(NameKind::type, *one.type));
                require(other != nullptr, one.where, "this component");
                compare(*one.value, *other->value, before, after);
              });
    for_pairs(was.events.items(), is.events.items(),
              [&](const ResolvedEvent& one, const ResolvedEvent& other) {
                compare(*one.value, *other.value, before, after);
              });
    for_pairs(was.children_in_order(), is.children_in_order(),
              [&](const ResolvedChild& one, const ResolvedChild& other) {
                require(
                    name_after(NameKind::child, {one.name, one.where}, one.writer) == other.name,
                    one.where, "the name of a child of " + quote(one.writer->name));
                compare(before.below(one), after.below(other));
              });
  }

  void compare(const Value& was, const Value& is, const Place& before, const Place& after) {
    if (was.weight > 1 && !seen_.emplace(&was, &is).second) return;
    const Kind kind = was.type->kind;
    const auto expect = [&](bool holds) { require(holds, was.where, "this value"); };
    expect(was.form == is.form && kind == is.type->kind && was.is_path == is.is_path &&
           was.up == is.up);
    if (was.form != Form::literal) {
      const ValueStyle style{.is_as_written = true};
      return expect(without_names(value_text(was, before, style)) ==
                    without_names(value_text(is, after, style)));
    }
    switch (kind) {
      case Kind::string:
      case Kind::asset: return expect(was.text() == is.text());
      case Kind::prefab:
        return expect(is.text() ==
                      (was.text().empty()
                           ? ""
                           : name_after(NameKind::prefab, *before_.find_prefab(was.text()))));
      case Kind::entity:
        return expect(!was.is_path || without_names(std::string(was.text())) ==
                                          without_names(std::string(is.text())));
      case Kind::map:
        expect(std::ranges::equal(was.entries(), is.entries(),
                                  [](const auto& a, const auto& b) { return a.first == b.first; }));
        break;
      case Kind::variant: expect(was.tag() == is.tag()); break;
      default:
        if (kind < Kind::structure && !prefab::detail::is_vector(kind))
          return expect(was.bits == is.bits);
        expect(was.items().size() == is.items().size());
    }
    std::vector<const Value*> parts;
    for_each_part(is, [&](const Value& part, const FieldModel*) { parts.push_back(&part); });
    std::size_t next = 0;
    for_each_part(was, [&](const Value& part, const FieldModel*) {
      compare(part, *parts[next++], before, after);
    });
  }

  /// A path or a formula with both names made one. What each name in it stands for is checked
  /// apart.
  std::string without_names(const std::string& text) const {
    if (renamed_ == nullptr) return text;
    const std::string_view old_name = renamed_->definition.name;
    const auto [shorter, longer] =
        std::minmax(old_name, new_name_,
                    [](std::string_view a, std::string_view b) { return a.size() < b.size(); });
    return replace_all(replace_all(text, longer, "\1"), shorter, "\1");
  }

  const Project& before_;
  const Project& after_;
  const review::Named* renamed_;
  std::string_view new_name_;
  const ResolvedPrefab* prefab_ = nullptr;
  std::unordered_set<std::pair<const void*, const void*>, review::PairHash> seen_;
};

/// The new name may have caught uses that meant something else, or text that meant nothing. The old
/// one in a `renamed` may have come or gone, so the uses in a value's own type do not count.
void compare_uses(const Project& before, const Project& after, const review::Named& renamed,
                  std::string_view new_name) {
  const auto outside = [&](const Project& project) {
    std::vector<const Use*> uses;
    for (const Use& use : project.uses) {
      const DefinitionSyntax* owner = project.owner_of(use.where);
      const bool is_inside =
          use.kind == NameKind::value && owner != nullptr && owner == project.owner_of(use.target);
      if (!is_inside && (uses.empty() || uses.back()->where != use.where)) uses.push_back(&use);
    }
    return uses;
  };
  const std::vector<const Use*> was = outside(before);
  const std::vector<const Use*> is = outside(after);
  for (std::size_t index = 0; index < std::max(was.size(), is.size()); ++index) {
    if (index == was.size()) throw Difference{{}, "what some text means"};
    const Use& use = *was[index];
    const bool is_it = use.kind == renamed.kind && use.target == renamed.definition.where &&
                       use.name == renamed.definition.name;
    const bool is_same = index < is.size() && is[index]->kind == use.kind &&
                         is[index]->target.file == use.target.file &&
                         (!use.is_verbatim || is[index]->name == (is_it ? new_name : use.name));
    if (!is_same) throw Difference{use.where, "what this name, or text before it, stands for"};
  }
}

}  // namespace

std::optional<Difference> find_difference(const Project& before, const Project& after,
                                          const review::Named* renamed, std::string_view new_name) {
  try {
    Prover(before, after, renamed, new_name).run();
    if (renamed != nullptr) compare_uses(before, after, *renamed, new_name);
    return std::nullopt;
  } catch (const Difference& difference) {
    return difference;
  }
}

}  // namespace prefab::toolchain
