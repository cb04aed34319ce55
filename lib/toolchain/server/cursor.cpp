#include <toolchain/server/cursor.hpp>

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/file_system.hpp>

namespace prefab::server {
namespace {

using namespace toolchain;

constexpr std::string_view cursor_marker = "q0cursor0q";

/// What closes the quote and the brackets that a line leaves open.
std::string closers_for(std::string_view line) {
  std::string open;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool starts_token =
        at == 0 || std::string_view(" \t{[,:").find(line[at - 1]) != std::string_view::npos;
    if (open.ends_with('"') || open.ends_with('\'')) {
      if (letter == open.back()) open.pop_back();
      if (letter == '\\' && open.ends_with('"')) ++at;
    } else if (letter == '#' && starts_token) {
      break;
    } else if (letter == '{' || letter == '[') {
      open += letter == '{' ? '}' : ']';
    } else if ((letter == '"' || letter == '\'') && starts_token) {
      open += letter;
    } else if (open.ends_with(letter)) {
      open.pop_back();
    }
  }
  return {open.rbegin(), open.rend()};
}

/// An entity as far as its text and its bases tell.
struct EntityView {
  const Node* body = nullptr;
  std::vector<const ResolvedEntity*> inherited;
};

class CursorReader {
 public:
  CursorReader(const Project& project, const std::filesystem::path& asset_root,
               const Document& document, std::uint32_t offset)
      : project_(project), asset_root_(asset_root), document_(document), offset_(offset) {}

  /// Nothing if the marker is in no scalar of the tree.
  std::optional<Cursor> read() {
    const auto root =
        std::ranges::find_if(document_.roots(), [&](const Node& one) { return holds_cursor(one); });
    scalar_ = root == document_.roots().end() ? nullptr : find_scalar(*root);
    if (scalar_ == nullptr) return std::nullopt;
    typed_ = scalar_->text().substr(0, scalar_->text().find(cursor_marker));
    cursor_.start = offset_ - static_cast<std::uint32_t>(std::min<std::size_t>(
                                  typed_.size(), offset_ - scalar_->range.begin));
    cursor_.is_whole = scalar_->style == Style::plain;
    in_file(*root);
    return std::move(cursor_);
  }

 private:
  bool holds_cursor(const Node& node) const {
    return !node.is_alias && node.range.begin <= offset_ && offset_ < node.range.end;
  }

  const Entry* entry_at(const Node& map) const {
    for (const Entry& entry : document_.written_entries(map)) {
      if (holds_cursor(entry.key) || holds_cursor(entry.value)) return &entry;
    }
    return nullptr;
  }
  const Node* item_at(const Node& node) const {
    const auto found = std::ranges::find_if(node.one_or_more(),
                                            [&](const Node& item) { return holds_cursor(item); });
    return found == node.one_or_more().end() ? nullptr : &*found;
  }
  const Node* find_scalar(const Node& node) const {
    if (node.has_text())
      return node.text().find(cursor_marker) == std::string_view::npos ? nullptr : &node;
    if (const Entry* entry = entry_at(node))
      return find_scalar(holds_cursor(entry->key) ? entry->key : entry->value);
    const Node* item = node.is(NodeKind::list) ? item_at(node) : nullptr;
    return item == nullptr ? nullptr : find_scalar(*item);
  }
  static std::string text_of(const Node& node) {
    return replace_all(node.text(), cursor_marker, "");
  }

  void offer(std::string_view text, Offer::Sort sort, std::string_view detail = {},
             std::string_view doc = {}) {
    if (offered_.emplace(text).second)
      cursor_.offers.push_back({std::string(text), sort, std::string(detail), doc});
  }
  void offer_words(std::span<const std::string_view> words) {
    for (const std::string_view word : words) offer(word, Offer::keyword);
  }
  /// Leaves the text that is typed as it is, up to `count` bytes.
  void keep_typed(std::size_t count) {
    cursor_.start = std::min(offset_, cursor_.start + static_cast<std::uint32_t>(count));
    cursor_.is_whole = cursor_.is_whole && count == 0;
  }

  /// For where a map belongs. If the cursor is in a key, or in a scalar that stands for the map so
  /// far, this has `offer_keys` offer those that it lacks. It gives the entry that has the cursor.
  template <class OfferKeys>
  const Entry* enter(const Node& map, const OfferKeys& offer_keys) {
    const Entry* entry = entry_at(map);
    if (&map != scalar_ && (entry == nullptr || &entry->key != scalar_)) return entry;
    for (const Entry& other : map.entries()) offered_.emplace(other.key.text());
    cursor_.is_key = true;
    offer_keys();
    return entry;
  }
  /// The same, but it gives only an entry whose value has the cursor.
  const Entry* enter_value(const Node& map, std::span<const std::string_view> keys = {}) {
    const Entry* entry = enter(map, [&] { offer_words(keys); });
    return entry != nullptr && holds_cursor(entry->value) ? entry : nullptr;
  }

  void in_file(const Node& root) {
    const Entry* section = enter_value(root, keys_in(Construct::file));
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

  void in_patches(const Node& patches) {
    constexpr std::array<std::string_view, 2> sections{"prefabs", "constants"};
    const Entry* section = enter_value(patches, sections);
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
    in_entity(Construct::override);
    if (cursor_.is_key && entry_at(patch->value) == nullptr)
      offer_words(std::array<std::string_view, 2>{"override", "optional"});
  }

  void in_type(const Entry& definition, Section section) {
    const Entry* part = definition.value.is(NodeKind::list)
                            ? nullptr
                            : enter_value(definition.value, keys_in(section));
    const std::string_view key = part == nullptr ? "" : part->key.text();
    if (key == "fields") in_fields(part->value);
    if (key == "storage") offer_words(std::array<std::string_view, 2>{"archetype", "gapped"});
    if (key == "type")
      offer_types([](const TypeModel& type) { return prefab::detail::is_integer(type.kind); });
    if (key == "cases" && enter_value(part->value) != nullptr)
      offer_types([](const TypeModel& type) {
        return type.kind == Kind::structure && type.role == Role::value;
      });
  }

  void in_fields(const Node& fields) {
    const Entry* field = enter_value(fields);
    if (field == nullptr) return;
    const Entry* part = field->value.is(NodeKind::map)
                            ? enter_value(field->value, keys_in(Construct::field))
                            : nullptr;
    if (&field->value == scalar_ || (part != nullptr && part->key.text() == "type")) {
      keep_typed(typed_.rfind('<') + 1);
      offer_types([](const TypeModel& type) { return type.role == Role::value; });
      offer_words(std::array<std::string_view, 3>{"list<", "array<", "map<"});
    } else if (part != nullptr && part->key.text() == "default" &&
               field->value.find("type") != nullptr) {
      if (const TypeModel* type = project_.schema.find(field->value.find("type")->text()))
        in_value(part->value, *type, nullptr);
    }
  }

  template <class Wanted>
  void offer_types(const Wanted& wanted) {
    for (const auto& [name, type] : project_.schema.by_name) {
      if (name == type->name && is_identifier(name) && wanted(*type))
        offer(name, Offer::type, {}, type->doc);
    }
  }

  void offer_prefabs(bool takes_abstract) {
    for (const ResolvedPrefab* prefab : project_.prefabs) {
      const bool is_itself = prefab->name == prefab_name_ && takes_abstract;
      if (!is_itself && (takes_abstract || !prefab->is_abstract))
        offer(prefab->name, Offer::prefab, prefab->is_abstract ? "abstract" : "", prefab->doc);
    }
  }

  EntityView view_of(const Node& body) const {
    EntityView view{&body};
    const Node* extends = body.find("extends");
    for (const Node& name : extends == nullptr ? std::span<const Node>() : extends->one_or_more()) {
      const ResolvedPrefab* base = project_.find_prefab(name.text());
      if (base != nullptr && base->root != nullptr) view.inherited.push_back(base->root);
    }
    return view;
  }

  EntityView child_of(const EntityView& parent, std::string_view name) const {
    const Node* children = parent.body == nullptr ? nullptr : parent.body->find("children");
    if (const Node* own = children == nullptr ? nullptr : children->find(name))
      return view_of(*own);
    EntityView view;
    for (const ResolvedEntity* entity : parent.inherited) {
      if (const ResolvedChild* child = entity->find_child(name))
        view.inherited.push_back(child->entity);
    }
    return view;
  }

  void in_prefab(const Entry& definition) {
    prefab_name_ = definition.key.text();
    EntityView& root = entities_.emplace_back(view_of(definition.value));
    // Only the compiler can say what several bases come to together.
    const ResolvedPrefab* known = project_.find_prefab(prefab_name_);
    if (known != nullptr && known->inherited != nullptr &&
        known->bases.size() == root.inherited.size() && root.inherited.size() > 1)
      root.inherited = {known->inherited};
    in_entity(Construct::prefab);
  }

  void in_entity(Construct construct) {
    const Entry* part = enter_value(*entities_.back().body, keys_in(construct));
    if (part == nullptr) return;
    const std::string_view key = part->key.text();
    const Node& node = part->value;
    if (key == "with") return in_arguments(node);
    if (key == "remove") return in_removals(node);
    if (key == "components") return in_typed_entries(node, Role::component);
    if (key == "override") return in_overrides(node);
    if (key == "params") return in_fields(node);
    if (key == "abstract") return offer_words(std::array<std::string_view, 2>{"true", "false"});
    if (key == "events") {
      if (const Node* item = item_at(node)) in_typed_entries(*item, Role::event);
    } else if (key == "children") {
      const Entry* child = enter_value(node);
      if (child == nullptr) return void(offer_variables(nullptr));
      entities_.push_back(view_of(child->value));
      in_entity(Construct::child);
    } else if (!offer_variables(nullptr) && key == "extends") {
      offer_prefabs(true);
    }
  }

  void in_arguments(const Node& with) {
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

  void in_removals(const Node& remove) {
    const Entry* part = enter_value(remove, keys_in(Construct::removals));
    if (part == nullptr) return;
    if (part->key.text() == "children") return offer_paths(false);
    for (const ResolvedEntity* base : entities_.back().inherited) {
      for (const ResolvedComponent* one : base->components_by_name()) {
        if (part->key.text() == "components")
          offer(one->type->name, Offer::type, {}, one->type->doc);
      }
      for (const ResolvedEvent* one : base->events) {
        if (part->key.text() == "events")
          offer(one->value->type->name, Offer::type, {}, one->value->type->doc);
      }
    }
  }

  void in_overrides(const Node& overrides) {
    const Entry* entry = enter(overrides, [&] { offer_paths(false); });
    if (entry == nullptr || !holds_cursor(entry->value)) return;
    for (std::string_view rest = entry->key.text(); !rest.empty();)
      entities_.push_back(child_of(entities_.back(), take_until(rest, '/')));
    entities_.back().body = &entry->value;
    in_entity(Construct::override);
  }

  /// The ways on from the steps that are typed. A reference can also go up, and to a new child.
  void offer_paths(bool is_reference) {
    const std::string_view way = typed_.substr(0, typed_.rfind('/') + 1);
    std::vector<EntityView> chain(entities_.begin(),
                                  way.starts_with('/') ? entities_.begin() + 1 : entities_.end());
    for (std::string_view rest = way; !rest.empty() && !chain.empty();) {
      const std::string_view step = take_until(rest, '/');
      if (step == "..") chain.pop_back();
      if (step != ".." && step != "." && !step.empty())
        chain.push_back(child_of(chain.back(), step));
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
    if (way.empty()) offer_words(std::array<std::string_view, 3>{".", "/", "null"});
  }

  void in_typed_entries(const Node& map, Role role) {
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
      if (const ResolvedComponent* found = base->find_component(type->name))
        inherited = found->value;
    }
    in_value(entry->value, *type, inherited);
  }

  /// Returns false unless the cursor is in a `$name` or a `$(`. `type` is what a lone one must
  /// have.
  bool offer_variables(const TypeModel* type) {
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

  void offer_field(const FieldModel& field) {
    offer(field.name, Offer::field, field.type == nullptr ? "" : field.type->name, field.doc);
  }

  void in_field(const Entry& entry, const FieldModel& field, const Value* inherited) {
    cursor_.field = &field;
    cursor_.inherited = inherited;
    if (field.type != nullptr && holds_cursor(entry.value))
      in_value(entry.value, *field.type, inherited);
  }

  void in_value(const Node& node, const TypeModel& type, const Value* inherited) {
    if (inherited != nullptr && (inherited->form != Form::literal || inherited->type != &type))
      inherited = nullptr;
    if (!entities_.empty() && &node == scalar_ && offer_variables(&type)) return;
    // The bounds of a `$random` and the choices of a `$pick`.
    if (const Entry* draw = entry_at(node);
        draw != nullptr && draw->key.text().starts_with('$') && type.kind != Kind::map) {
      if (&draw->key == scalar_)
        return offer_words(std::array<std::string_view, 2>{"$random", "$pick"});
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
      if (type.kind == Kind::quat) offer_words(keys_in(Construct::rotation));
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

  bool is_first_on_its_line() const {
    return trim(document_.source().line_before(scalar_->range.begin)).empty();
  }

  void in_map(const Node& node, const TypeModel& type, const Value* inherited) {
    const Entry* entry = enter(node, [&] {
      if (inherited == nullptr) return;
      for (const auto& [key, item] : inherited->entries())
        offer(key, Offer::field, type.item->name);
    });
    if (entry == nullptr) return;
    cursor_.inherited = inherited == nullptr ? nullptr : inherited->find_entry(text_of(entry->key));
    if (holds_cursor(entry->value)) in_value(entry->value, *type.item, cursor_.inherited);
  }

  void in_list(const Node& node, const TypeModel& type) {
    const bool is_flags = type.kind == Kind::flags;
    const Node* items = &node;
    if (node.is(NodeKind::map) || (&node == scalar_ && !is_flags)) {
      const Entry* edit =
          enter_value(node, keys_in(is_flags                   ? Construct::flags_edit
                                    : type.kind == Kind::array ? Construct::array_edit
                                                               : Construct::list_edit));
      if (edit != nullptr && edit->key.text() == "edit") edit = enter_value(edit->value);
      if (edit == nullptr) return;
      items = &edit->value;
    }
    if (const Node* item = item_at(*items))
      is_flags ? offer_scalars(type) : in_value(*item, *type.item, nullptr);
  }

  void offer_scalars(const TypeModel& type) {
    for (const EnumeratorModel& one : type.enumerators) offer(one.text, Offer::value, type.name);
    if (type.kind == Kind::boolean) offer_words(std::array<std::string_view, 2>{"true", "false"});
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

  const Project& project_;
  const std::filesystem::path& asset_root_;
  const Document& document_;
  std::uint32_t offset_;
  const Node* scalar_ = nullptr;  // The one with the marker,
  std::string_view typed_;        // and its text before that.
  std::string_view prefab_name_;
  std::vector<EntityView> entities_;  // From the prefab's root down to the cursor.
  std::set<std::string, std::less<>> offered_;
  Cursor cursor_;
};

}  // namespace

Cursor read_cursor(const Project& project, const std::filesystem::path& asset_root,
                   std::string_view text, std::uint32_t offset) {
  const std::size_t line_begin = text.substr(0, offset).find_last_of("\r\n") + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", offset), text.size());
  const std::string head = std::string(text.substr(0, offset)).append(cursor_marker);
  const std::string rest(text.substr(offset, line_end - offset));
  const std::string closers = closers_for(text.substr(line_begin, line_end - line_begin));
  const std::string quote =
      closers.starts_with('"') || closers.starts_with('\'') ? closers.substr(0, 1) : "";
  // Alone on a line, a word would pass for more of the text above it, so it is tried as a key
  // first.
  const std::string line = std::string(trim(text.substr(line_begin, line_end - line_begin)));
  const bool is_lone_word =
      line.find_first_of(":,[]{}#") == std::string::npos && !line.starts_with('-');
  std::vector<std::string> endings{rest + closers, rest,
                                   closers_for(text.substr(line_begin, offset - line_begin)),
                                   rest + closers + ','};
  if (is_lone_word) endings.insert(endings.begin(), {rest + quote + ':', rest + quote + ":,"});
  for (auto ending = endings.begin(); ending != endings.end(); ++ending) {
    if (std::find(endings.begin(), ending, *ending) != ending) continue;
    const Document document(
        std::make_shared<SourceText>("", head + *ending + std::string(text.substr(line_end))));
    if (std::optional<Cursor> cursor = CursorReader(project, asset_root, document, offset).read())
      return std::move(*cursor);
  }
  return {};
}

}  // namespace prefab::server
