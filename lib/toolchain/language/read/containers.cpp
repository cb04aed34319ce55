// Structs, unions and maps.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool takes_null(Kind kind) {
  return kind == Kind::asset || kind == Kind::prefab || kind == Kind::entity ||
         kind == Kind::variant;
}

}  // namespace

const Value* ValueReader::item_of(const Value& whole, std::size_t index) {
  if (whole.form == Form::literal) return whole.items()[index];
  Value part = whole;
  part.type = whole.type->kind == Kind::array ? whole.type->item : whole.type->fields[index].type;
  part.set_part(whole, index);
  part.weight = 1;
  const Value* before = whole.overrode;
  part.overrode =
      before != nullptr && before->form == Form::literal ? before->items()[index] : nullptr;
  return context_.arena.make(part);
}

Site ValueReader::site_of_part(const Write& write, std::size_t index) {
  Site site = write.site;
  const TypeModel& type = write.type();
  site.key = type.kind == Kind::array ? key_below(site.key, index)
                                      : key_below(site.key, type.fields[index]);
  if (site.base != nullptr) site.base = item_of(*site.base, index);
  return site;
}

/// `above` is the field whose key comes before this one.
const FieldModel* ValueReader::find_member(const TypeModel& type, const Node& key,
                                           const FieldModel* above) {
  const bool is_union = type.kind == Kind::variant;
  if (const auto found = type.members.find(key.text()); found != type.members.end()) {
    const FieldModel& field = type.fields[found->second];
    if (field.where)
      context_.use(is_union ? NameKind::value : NameKind::field, name_of(key), field);
    return &field;
  }
  if (type.is_incomplete) return nullptr;
  Problem& problem = context_.unknown(name_of(key),
                                      fmt::format("{} has no {} {}", quote(type.name),
                                                  is_union ? "case" : "field", quote(key.text())),
                                      [&](Suggestion& suggestion) {
                                        for (const FieldModel& field : type.fields)
                                          suggestion.offer(field.name);
                                      });
  if (std::string hint = dollar_hint(key.text()); !hint.empty()) problem.help(std::move(hint));
  if (above != nullptr && above->type->members.contains(key.text()))
    problem.help(indentation_hint(key.text(), above->name));
  return nullptr;
}

ValueReader::Outcome ValueReader::read_struct(const Write& write) {
  const TypeModel& type = write.type();
  if (!write.node.is(NodeKind::map)) {
    return mismatch(write, fmt::format("a map of the fields of {}", quote(type.name)),
                    type.fields.empty()
                        ? "it has none: write {}"
                        : fmt::format("write it as in {{{}: ...}}", type.fields[0].name));
  }
  Value value = blank(write);
  const std::span<const Value*> items = context_.arena.array<const Value*>(type.fields.size());
  const FieldModel* above = nullptr;
  for (const auto& [key, node] : write.node.entries()) {
    const std::optional<Node> name = filled(key, write.site.scope);
    const FieldModel* field = name ? find_member(type, *name, above) : nullptr;
    if (field == nullptr) {
      value.is_tainted = true;
      continue;
    }
    if (write.node.style == Style::block) above = field;
    const auto index = static_cast<std::size_t>(field - type.fields.data());
    if (items[index] != nullptr) {
      context_.reporter
          .error(key.where, fmt::format("the field {} is written twice, under two of its names",
                                        quote(field->name)))
          .note(items[index]->where, "it is also set here");
    }
    if (is_unwritten(node, write.site.scope)) continue;
    Value* item =
        merge_field(*field, *item_of(write.previous, index), node, site_of_part(write, index));
    // A block's own position is that of its first entry, which says less than its key's.
    if (!node.has_text()) item->where = key.where;
    items[index] = item;
    value.is_tainted |= item->is_tainted && type.kind != Kind::structure;
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index] == nullptr) items[index] = item_of(write.previous, index);
  }
  value.set_items(items);
  return value;
}

ValueReader::Outcome ValueReader::read_union(const Write& write) {
  const TypeModel& type = write.type();
  const Node& node = write.node;
  Value value = blank(write);
  if (node.is_nothing() && !type.members.contains(node.text())) return value;
  if (node.is(NodeKind::list))
    return mismatch(write, fmt::format("one case of {}", quote(type.name)));
  if (node.is(NodeKind::map) && node.size != 1) {
    return fail(node.size == 0 ? node.where : node.entries()[1].key.where,
                fmt::format("the union {} takes exactly one case, but this has {}",
                            quote(type.name), node.size),
                "write {case: {fields}}, a case's name alone, or null");
  }
  const Entry chosen = node.is(NodeKind::map) ? node.entries().front() : Entry{node, {}};
  const std::optional<Node> name = filled(chosen.key, write.site.scope);
  const FieldModel* which = name ? find_member(type, *name) : nullptr;
  if (which == nullptr) return std::nullopt;
  value.set_tag(static_cast<std::uint32_t>(which - type.fields.data() + 1));
  if (which->type != nullptr) {
    const bool is_same =
        write.previous.form == Form::literal && write.previous.tag() == value.tag();
    Site site = is_same ? write.site : write.site.without_base("this case of the union is new");
    if (site.base != nullptr) site.base = write.previous.payload;
    site.key = key_below(site.key, *which);
    const Temporarily watch(has_lost_base_, false);
    value.payload = merge_fields(is_same ? *write.previous.payload : *implied(*which->type, {}),
                                 chosen.value, site);
    if (has_lost_base_ && !is_same) return write.previous;
    value.include(*value.payload);
  } else if (!chosen.value.has_no_fields()) {
    context_.mismatch(chosen.value,
                      fmt::format("nothing after {}, a case with no fields", quote(which->name)));
  }
  return value;
}

void ValueReader::warn_of_absent_key(const Write& write, const Node& key) {
  if (write.site.is_reapplied || write.previous.is_tainted) return;
  Suggestion suggestion(key.text());
  if (write.previous.map != nullptr && context_.reporter.wants_suggestions())
    write.previous.map->for_each(
        [&](std::string_view other, const Value*) { suggestion.offer(other); });
  context_.reporter
      .warning(key.where, fmt::format("this deletes nothing: the inherited map has no key {}",
                                      quote(key.text())))
      .help(suggestion.closest().empty() ? "under a map's key, null deletes that key"
                                         : suggestion.help());
}

/// Null if the line changes an entry that a sibling base has deleted.
Value* ValueReader::read_entry(const Write& write, const Value* old, const Node& node) {
  if (old == nullptr) {
    const Temporarily watch(has_lost_base_, false);
    Value* item =
        read_item(write.type(), node, write.site.without_base("this key of the map is new"));
    return has_lost_base_ ? nullptr : item;
  }
  Site site = write.site;
  site.is_shared = true;
  if (site.base != nullptr) site.base = old;
  return merge(*old, node, site);
}

ValueReader::Outcome ValueReader::read_map(const Write& write) {
  const bool is_emptied = write.node.is(NodeKind::null);
  if (!write.node.is(NodeKind::map) && !is_emptied)
    return mismatch(write, "a map", "write it as in {key: value}");
  Value value = blank(write);
  value.continue_from(write.previous);
  SharedMap<const Value*> entries;
  if (write.previous.map != nullptr) entries = *write.previous.map;
  const Edition edition = context_.new_edition();
  const auto set = [&](std::string_view key, const Value* old, const Value* item) {
    if (old != nullptr) value.weight -= std::min(old->weight, value.weight - 1);
    value.include(*item);
    entries.set(key, item, context_.arena, edition);
  };
  const auto remove = [&](std::string_view key, const Value& old, const Node& line) {
    Value* marker = context_.arena.make(blank({old, line, write.site}));
    marker->form = Form::removed;
    set(key, &old, marker);
  };
  if (is_emptied) {
    for (const auto& [key, old] : write.previous.entries()) remove(key, *old, write.node);
  }
  std::unordered_set<std::string_view> filled_keys;
  for (const auto& [written, node] : write.node.entries()) {
    const std::optional<Node> key = filled(written, write.site.scope);
    if (!key || is_unwritten(node, write.site.scope)) continue;
    if (key->data != written.data &&
        (!filled_keys.insert(key->text()).second || write.node.find(key->text()) != nullptr)) {
      fail(key->where, fmt::format("duplicate key {}: it is written twice", quote(key->text())));
    }
    const Value* const* found = entries.find(key->text());
    const Value* old = found == nullptr || (*found)->form == Form::removed ? nullptr : *found;
    const std::optional<Known> known = templates_.resolve(node, write.site.scope, *operands_);
    if (!known) continue;
    if (known->node->is(NodeKind::null) ||
        (node.is(NodeKind::empty) && takes_null(write.type().item->kind))) {
      if (found == nullptr) warn_of_absent_key(write, *key);
      if (old != nullptr) remove(key->text(), *old, *key);
    } else if (Value* item = read_entry(write, old, node)) {
      if (found != nullptr) item->overrode = *found;
      set(key->text(), old, item);
    }
  }
  value.map = context_.arena.make(entries);
  return value;
}

}  // namespace prefab::toolchain
