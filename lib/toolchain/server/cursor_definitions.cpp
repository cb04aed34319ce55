// What belongs in a type, a prefab or a patch, down to where their values start.
#include <toolchain/server/cursor_reader.hpp>

namespace prefab::server {

void CursorReader::in_file(const Node& root) {
  const Entry* section = enter_value(root, file_keys);
  if (section == nullptr) return;
  if (holds_sections(section->key.text())) return in_patches(section->value);
  const std::optional<Section> which = section_of(section->key.text());
  const Entry* definition = which ? enter_value(section->value) : nullptr;
  if (definition == nullptr) return;
  if (which == Section::prefabs) {
    in_prefab(*definition);
  } else if (which == Section::constants) {
    offer_variables(nullptr);
  } else {
    in_type(*definition, *which);
  }
}

void CursorReader::in_patches(const Node& patches) {
  const Entry* section = enter_value(patches, patched_section_keys);
  if (section == nullptr) return;
  const bool is_of_prefabs = section_of(section->key.text()) == Section::prefabs;
  const Entry* patch = enter(section->value, [&] {
    if (is_of_prefabs) return offer_prefabs(true);
    for (const auto& [name, constant] : project_.constants) offer(name, Offer::variable);
  });
  if (patch == nullptr || !holds_cursor(patch->value)) return;
  if (!is_of_prefabs) return void(offer_variables(nullptr));
  const ResolvedPrefab* target = project_.find_prefab(patch->key.text());
  entities_.push_back({&patch->value});
  const ResolvedEntity* seen = target == nullptr ? nullptr : target->root;
  // The project has this patch applied already, unless it is new.
  if (seen != nullptr && !target->patches.empty() &&
      !project_.is_in_base(target->patches.back().syntax->name.where))
    seen = target->patches.back().seen;
  if (seen != nullptr) entities_.back().inherited = {seen};
  in_entity(patch_keys);
}

void CursorReader::in_type(const Entry& definition, Section section) {
  const Entry* part = definition.value.is(NodeKind::list)
                          ? nullptr
                          : enter_value(definition.value, type_keys(section));
  const std::string_view key = part == nullptr ? "" : part->key.text();
  if (key == "fields") in_fields(part->value);
  if (key == "storage") offer_words(key_list("archetype", "gapped"));
  if (key == "type")
    offer_types([](const TypeModel& type) { return prefab::detail::is_integer(type.kind); });
  if (key == "cases" && enter_value(part->value) != nullptr)
    offer_types([](const TypeModel& type) {
      return type.kind == Kind::structure && type.role == Role::value;
    });
}

void CursorReader::in_fields(const Node& fields) {
  const Entry* field = enter_value(fields);
  if (field == nullptr) return;
  const Entry* part =
      field->value.is(NodeKind::map) ? enter_value(field->value, field_keys) : nullptr;
  if (&field->value == scalar_ || (part != nullptr && part->key.text() == "type")) {
    keep_typed(typed_.rfind('<') + 1);
    offer_types([](const TypeModel& type) { return type.role == Role::value; });
    offer_words(key_list("list<", "array<", "map<"));
  } else if (part != nullptr && part->key.text() == "default" &&
             field->value.find("type") != nullptr) {
    if (const TypeModel* type = project_.schema.find(field->value.find("type")->text()))
      in_value(part->value, *type, nullptr);
  }
}

void CursorReader::offer_types(const std::function<bool(const TypeModel&)>& wanted) {
  for (const auto& [name, type] : project_.schema.by_name) {
    if (name == type->name && is_identifier(name) && wanted(*type))
      offer(name, Offer::type, {}, type->doc);
  }
}

void CursorReader::offer_prefabs(bool takes_abstract) {
  for (const ResolvedPrefab* prefab : project_.prefabs) {
    const bool is_itself = prefab->name == prefab_name_ && takes_abstract;
    if (!is_itself && (takes_abstract || !prefab->is_abstract))
      offer(prefab->name, Offer::prefab, prefab->is_abstract ? "abstract" : "", prefab->doc);
  }
}

EntityView CursorReader::view_of(const Node& body) const {
  EntityView view{&body};
  const Node* extends = body.find("extends");
  for (const Node& name : extends == nullptr ? std::span<const Node>() : extends->one_or_more()) {
    const ResolvedPrefab* base = project_.find_prefab(name.text());
    if (base != nullptr && base->root != nullptr) view.inherited.push_back(base->root);
  }
  return view;
}

EntityView CursorReader::child_of(const EntityView& parent, std::string_view name) const {
  const Node* children = parent.body == nullptr ? nullptr : parent.body->find("children");
  if (const Node* own = children == nullptr ? nullptr : children->find(name)) return view_of(*own);
  EntityView view;
  for (const ResolvedEntity* entity : parent.inherited) {
    if (const ResolvedChild* child = entity->find_child(name))
      view.inherited.push_back(child->entity);
  }
  return view;
}

void CursorReader::in_prefab(const Entry& definition) {
  prefab_name_ = definition.key.text();
  EntityView& root = entities_.emplace_back(view_of(definition.value));
  // Only the compiler can say what several bases come to together.
  const ResolvedPrefab* known = project_.find_prefab(prefab_name_);
  if (known != nullptr && known->inherited != nullptr &&
      known->bases.size() == root.inherited.size() && root.inherited.size() > 1)
    root.inherited = {known->inherited};
  in_entity(prefab_keys);
}

void CursorReader::in_entity(Keys keys) {
  const Entry* part = enter_value(*entities_.back().body, keys);
  if (part == nullptr) return;
  const std::string_view key = part->key.text();
  const Node& node = part->value;
  if (key == "with") return in_arguments(node);
  if (key == "remove") return in_removals(node);
  if (key == "components") return in_typed_entries(node, Role::component);
  if (key == "override") return in_overrides(node);
  if (key == "params") return in_fields(node);
  if (key == "abstract" || key == "optional") return offer_words(key_list("true", "false"));
  if (key == "events") {
    if (const Node* item = item_at(node)) in_typed_entries(*item, Role::event);
  } else if (key == "children") {
    const Entry* child = enter_value(node);
    if (child == nullptr) return void(offer_variables(nullptr));
    entities_.push_back(view_of(child->value));
    in_entity(child_keys);
  } else if (!offer_variables(nullptr) && key == "extends") {
    offer_prefabs(true);
  }
}

void CursorReader::in_arguments(const Node& with) {
  const std::vector<const ResolvedEntity*>& bases = entities_.back().inherited;
  const Entry* entry = enter(with, [&] {
    for (const ResolvedEntity* base : bases) {
      for (const ResolvedParameter* one : base->parameters_in_order())
        offer_field(*one->declaration);
    }
  });
  for (auto base = bases.rbegin(); entry != nullptr && base != bases.rend(); ++base) {
    if (const ResolvedParameter* found = (*base)->parameters.find(text_of(entry->key)))
      return in_field(*entry, *found->declaration, found->value);
  }
}

void CursorReader::in_removals(const Node& remove) {
  const Entry* part = enter_value(remove, remove_keys);
  if (part == nullptr) return;
  if (part->key.text() == "children") return offer_paths(false);
  for (const ResolvedEntity* base : entities_.back().inherited) {
    for (const ResolvedComponent* one : base->components_by_name()) {
      if (part->key.text() == "components") offer(one->type->name, Offer::type, {}, one->type->doc);
    }
    for (const ResolvedEvent* one : base->events) {
      if (part->key.text() == "events")
        offer(one->value->type->name, Offer::type, {}, one->value->type->doc);
    }
  }
}

void CursorReader::in_overrides(const Node& overrides) {
  const Entry* entry = enter(overrides, [&] { offer_paths(false); });
  if (entry == nullptr || !holds_cursor(entry->value)) return;
  for (std::string_view rest = entry->key.text(); !rest.empty();)
    entities_.push_back(child_of(entities_.back(), take_until(rest, '/')));
  entities_.back().body = &entry->value;
  in_entity(override_keys);
}

void CursorReader::in_typed_entries(const Node& map, Role role) {
  const Entry* entry =
      enter(map, [&] { offer_types([&](const TypeModel& type) { return type.role == role; }); });
  // An event with no fields needs no colon.
  if (role == Role::event && &map == scalar_) cursor_.is_key = false;
  const TypeModel* type = entry != nullptr && holds_cursor(entry->value)
                              ? project_.schema.find(entry->key.text())
                              : nullptr;
  if (type == nullptr) return;
  const Value* inherited = type->default_value;
  for (const ResolvedEntity* base : entities_.back().inherited) {
    if (const ResolvedComponent* found = base->find_component(type->name)) inherited = found->value;
  }
  in_value(entry->value, *type, inherited);
}

}  // namespace prefab::server
