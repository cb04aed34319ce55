// What belongs in a value of a known type.
#include <prefab/core/detail/files.hpp>
#include <toolchain/language/file_system.hpp>
#include <toolchain/server/cursor_reader.hpp>

namespace prefab::server {

void CursorReader::offer_paths(bool is_reference) {
  const std::string_view way = typed_.substr(0, typed_.rfind('/') + 1);
  std::vector<EntityView> chain(entities_.begin(),
                                way.starts_with('/') ? entities_.begin() + 1 : entities_.end());
  for (std::string_view rest = way; !rest.empty() && !chain.empty();) {
    const std::string_view step = take_until(rest, '/');
    if (step == "..") chain.pop_back();
    if (step != ".." && step != "." && !step.empty()) chain.push_back(child_of(chain.back(), step));
  }
  if (chain.empty()) return;
  const auto offer_step = [&](std::string_view name) {
    offer(std::string(way).append(name), Offer::child);
  };
  for (const ResolvedEntity* entity : chain.back().inherited) {
    for (const ResolvedChild* child : entity->children_in_order()) offer_step(child->name);
  }
  if (!is_reference) return;
  const Node* own = chain.back().body == nullptr ? nullptr : chain.back().body->find("children");
  for (const Entry& child : own == nullptr ? std::span<const Entry>() : own->entries())
    offer_step(child.key.text());
  if (chain.size() > 1) offer_step("..");
  if (way.empty()) offer_words(key_list(".", "/", "null"));
}

bool CursorReader::offer_variables(const TypeModel* type) {
  std::size_t word = typed_.size();
  while (word != 0 && is_identifier(std::string("_") + typed_[word - 1])) --word;
  const bool has_dollar = word != 0 && typed_[word - 1] == '$';
  const std::size_t opening = typed_.rfind("$(");
  const bool is_in_text =
      opening != std::string_view::npos && typed_.find(')', opening) == std::string_view::npos;
  if (!has_dollar && !is_in_text) return false;
  keep_typed(word - (has_dollar ? 1 : 0));
  cursor_.is_key = cursor_.is_whole = false;
  const auto offer_name = [&](std::string_view name, std::string_view detail,
                              std::string_view doc = {}) {
    offer((has_dollar ? "$" : "") + std::string(name), Offer::variable, detail, doc);
  };
  for (const EntityView& entity : entities_) {
    const Node* loop = entity.body == nullptr ? nullptr : entity.body->find("for");
    for (const Entry& variable : loop == nullptr ? std::span<const Entry>() : loop->entries())
      offer_name(variable.key.text(), "loop variable");
  }
  // In a formula, any number will do.
  const auto suits = [&](std::string_view name) {
    return name == type->name || prefab::detail::is_number(type->kind) ||
           prefab::detail::is_vector(type->kind) || type->kind == Kind::boolean;
  };
  if (type != nullptr && !is_in_text && !entities_.empty()) {
    const Node* own = entities_.front().body->find("params");
    for (const auto& [name, declared] :
         own == nullptr ? std::span<const Entry>() : own->entries()) {
      const std::string_view its_type =
          (declared.find("type") == nullptr ? declared : *declared.find("type")).text();
      if (suits(its_type)) offer_name(name.text(), its_type);
    }
    for (const ResolvedEntity* base : entities_.front().inherited) {
      for (const ResolvedParameter* one : base->parameters_in_order()) {
        if (suits(one->declaration->type->name))
          offer_name(one->declaration->name, one->declaration->type->name, one->declaration->doc);
      }
    }
  }
  for (const auto& [name, constant] : project_.constants) offer_name(name, "constant");
  return true;
}

void CursorReader::offer_field(const FieldModel& field) {
  offer(field.name, Offer::field, field.type == nullptr ? "" : field.type->name, field.doc);
}

void CursorReader::in_field(const Entry& entry, const FieldModel& field, const Value* inherited) {
  cursor_.field = &field;
  cursor_.inherited = inherited;
  if (field.type != nullptr && holds_cursor(entry.value))
    in_value(entry.value, *field.type, inherited);
}

void CursorReader::in_value(const Node& node, const TypeModel& type, const Value* inherited) {
  if (inherited != nullptr && (inherited->form != Form::literal || inherited->type != &type))
    inherited = nullptr;
  if (!entities_.empty() && &node == scalar_ && offer_variables(&type)) return;
  // The bounds of a `$random` and the choices of a `$pick`.
  if (const Entry* draw = entry_at(node);
      draw != nullptr && draw->key.text().starts_with('$') && type.kind != Kind::map) {
    if (&draw->key == scalar_) return offer_words(key_list("$random", "$pick"));
    return in_value(*scalar_, type, nullptr);
  }
  if (type.kind == Kind::map) return in_map(node, type, inherited);
  if (prefab::detail::is_sequence(type.kind) || type.kind == Kind::flags)
    return in_list(node, type);
  if (prefab::detail::is_vector(type.kind) && node.is(NodeKind::list))
    return in_value(*scalar_, *type.fields.front().type, nullptr);
  if (type.fields.empty()) return offer_scalars(type);
  // A vector that is a scalar is seldom the start of a map.
  if (prefab::detail::is_vector(type.kind) && &node == scalar_ && !is_first_on_its_line()) return;
  const Entry* entry = enter(node, [&] {
    for (const FieldModel& field : type.fields) offer_field(field);
    if (type.kind == Kind::quat) offer_words(rotation_keys);
  });
  if (type.kind == Kind::variant && &node == scalar_) cursor_.is_key = is_first_on_its_line();
  const auto member =
      entry == nullptr ? type.members.end() : type.members.find(text_of(entry->key));
  if (member == type.members.end()) return;
  const FieldModel& field = type.fields[member->second];
  if (type.kind != Kind::variant)
    return in_field(
        *entry, field,
        inherited == nullptr ? field.default_value : inherited->items()[member->second]);
  const bool is_same_case = inherited != nullptr && inherited->tag() == member->second + 1;
  if (field.type != nullptr && holds_cursor(entry->value))
    in_value(entry->value, *field.type, is_same_case ? inherited->payload : nullptr);
}

bool CursorReader::is_first_on_its_line() const {
  return trim(document_.source().line_before(scalar_->range.begin)).empty();
}

void CursorReader::in_map(const Node& node, const TypeModel& type, const Value* inherited) {
  const Entry* entry = enter(node, [&] {
    if (inherited == nullptr) return;
    for (const auto& [key, item] : inherited->entries()) offer(key, Offer::field, type.item->name);
  });
  if (entry == nullptr) return;
  cursor_.inherited = inherited == nullptr ? nullptr : inherited->find_entry(text_of(entry->key));
  if (holds_cursor(entry->value)) in_value(entry->value, *type.item, cursor_.inherited);
}

void CursorReader::in_list(const Node& node, const TypeModel& type) {
  const bool is_flags = type.kind == Kind::flags;
  const Node* items = &node;
  if (node.is(NodeKind::map) || (&node == scalar_ && !is_flags)) {
    const Entry* edit = enter_value(node, is_flags                   ? Keys(flags_edit_keys)
                                          : type.kind == Kind::array ? Keys(array_edit_keys)
                                                                     : Keys(list_edit_keys));
    if (edit != nullptr && edit->key.text() == "edit") edit = enter_value(edit->value);
    if (edit == nullptr) return;
    items = &edit->value;
  }
  if (const Node* item = item_at(*items))
    is_flags ? offer_scalars(type) : in_value(*item, *type.item, nullptr);
}

void CursorReader::offer_scalars(const TypeModel& type) {
  for (const EnumeratorModel& one : type.enumerators) offer(one.text, Offer::value, type.name);
  if (type.kind == Kind::boolean) offer_words(key_list("true", "false"));
  if (type.kind == Kind::prefab) offer_prefabs(false);
  if (type.kind == Kind::entity && !entities_.empty()) offer_paths(true);
  if (type.kind != Kind::asset || asset_root_.empty()) return;
  const std::string_view folder = typed_.substr(0, typed_.rfind('/') + 1);
  const std::shared_ptr<const FileSystem> files = disk();
  const auto paths = files->list(asset_root_ / prefab::detail::from_utf8(folder).relative_path());
  for (std::size_t index = 0; paths && index < paths->size(); ++index) {
    const std::filesystem::path& path = (*paths)[index];
    std::error_code ignored;
    if (is_searched_folder(path))
      offer(std::string(folder) + prefab::detail::to_utf8(path.filename()) +
                (is_directory(path, ignored) ? "/" : ""),
            Offer::file);
  }
}

}  // namespace prefab::server
