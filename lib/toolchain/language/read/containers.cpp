// Structs, unions, arrays, lists and maps.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

bool is_tainted_inside(const Value& value) {
  bool tainted = value.is_tainted;
  if (value.form == Form::literal && !value.is_default) {
    for_each_part(value, [&](const Value& part, const FieldModel*) {
      tainted = tainted || is_tainted_inside(part);
    });
  }
  return tainted;
}

bool takes_null(Kind kind) {
  return kind == Kind::asset || kind == Kind::prefab || kind == Kind::entity ||
         kind == Kind::variant;
}

Site site_of_items(const TypeModel& container, Site site) {
  site.is_shared = site.is_shared || container.is_shared();
  return site;
}

}  // namespace

const Value* ValueReader::item_of(const Value& whole, std::size_t index) {
  if (whole.form == Form::literal) return whole.items()[index];
  Value part = whole;
  part.type = whole.type->fields[index].type;
  part.set_part(whole, index);
  part.weight = 1;
  const Value* before = whole.overrode;
  part.overrode =
      before != nullptr && before->form == Form::literal ? before->items()[index] : nullptr;
  return context_.arena.make(part);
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
    const FieldModel* field = find_member(type, key, above);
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
    Value* item = merge_field(*field, *item_of(write.previous, index), node, write.site);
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
  const FieldModel* which = find_member(type, chosen.key);
  if (which == nullptr) return std::nullopt;
  value.set_tag(static_cast<std::uint32_t>(which - type.fields.data() + 1));
  if (which->type != nullptr) {
    const bool is_same = write.previous.tag() == value.tag();
    value.payload = merge_fields(is_same ? *write.previous.payload : *implied(*which->type, {}),
                                 chosen.value, write.site);
    value.include(*value.payload);
  } else if (!chosen.value.has_no_fields()) {
    context_.mismatch(chosen.value,
                      fmt::format("nothing after {}, a case with no fields", quote(which->name)));
  }
  return value;
}

Value* ValueReader::read_item(const Write& write, const Node& node) {
  const TypeModel& type = *write.type().item;
  if (type.default_value == nullptr) type.default_value = implied(type, {});
  Value* item = merge(*type.default_value, node, site_of_items(write.type(), write.site));
  item->overrode = nullptr;
  return item;
}

ValueReader::Outcome ValueReader::read_array(const Write& write) {
  const TypeModel& type = write.type();
  if (!write.node.is(NodeKind::list))
    return mismatch(write, "a list of " + counted(type.count, "item"));
  if (write.node.size != type.count) {
    return fail(write.node.where,
                fmt::format("this array has a size of {}, but {} given", type.count,
                            counted(write.node.size, "item is", "items are")));
  }
  const std::span<const Value*> items = context_.arena.array<const Value*>(type.count);
  for (std::size_t index = 0; index < items.size(); ++index)
    items[index] = read_item(write, write.node.items()[index]);
  Value value = blank(write);
  value.set_items(items);
  return value;
}

std::span<const Node> ValueReader::listed(const Node* node, std::string_view verb, Value& result) {
  if (node == nullptr) return {};
  if (!node->is(NodeKind::list)) {
    context_.mismatch(*node, fmt::format("a list of items to {}", verb),
                      "put even one item in brackets");
    result.is_tainted = true;
  }
  return node->items();
}

void ValueReader::remove_items(const Write& write, std::span<const Node> nodes,
                               SharedList<Value>& items, Value& result) {
  if (nodes.empty()) return;
  const auto hash = [](const Value* item) { return hash_value(*item); };
  const auto equal = [](const Value* a, const Value* b) { return equal_values(*a, *b); };
  std::unordered_map<const Value*, bool, decltype(hash), decltype(equal)> is_kept(items.size());
  for (const Value* item : items) is_kept.emplace(item, true);
  const bool is_lenient = write.site.is_reapplied || is_tainted_inside(write.previous);
  for (const Node& node : nodes) {
    const Value* unwanted = read_item(write, node);
    if (const auto found = is_kept.find(unwanted); found != is_kept.end()) {
      found->second = false;
      continue;
    }
    if (is_lenient || is_tainted_inside(*unwanted)) continue;
    const std::string what = node.has_text() ? quote(node.text()) : "this item";
    context_.reporter
        .error(node.where,
               fmt::format("cannot remove {}: the inherited list has no such item", what))
        .help(node.has_text() ? "" : "items are compared whole, with their defaults filled in")
        .note(write.previous.where, "the list is set here");
  }
  result.weight = 1;
  for (const Value* item : std::exchange(items, {})) {
    if (!is_kept.at(item)) continue;
    items.push_back(item, context_.arena);
    result.include(*item);
  }
}

ValueReader::Outcome ValueReader::read_list(const Write& write) {
  const Value& previous = write.previous;
  Value value = blank(write);
  SharedList<Value> items;
  std::span<const Node> added = write.node.items();
  if (write.node.is(NodeKind::map)) {
    const std::optional<EditSyntax> edit = grammar_.lower_edit(write.node, write.type().kind);
    if (!edit) return std::nullopt;
    if (previous.list != nullptr) items = *previous.list;
    value.continue_from(previous);
    remove_items(write, listed(edit->remove, "remove", value), items, value);
    added = listed(edit->append, "append", value);
  } else if (!write.node.is(NodeKind::list)) {
    return mismatch(write, "a list", "put even one item in brackets; [] is the empty list");
  }
  for (const Node& node : added) {
    items.push_back(read_item(write, node), context_.arena);
    value.include(*items.items().back());
  }
  if (write.type().kind == Kind::inline_list && items.size() > write.type().count) {
    context_.reporter
        .error(write.node.where, fmt::format("this list has {} items, over its capacity of {}",
                                             items.size(), write.type().count))
        .note(write.node.is(NodeKind::map) ? previous.where : Location{},
              "the inherited items are set here");
    return std::nullopt;
  }
  value.list = context_.arena.make(items);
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

ValueReader::Outcome ValueReader::read_map(const Write& write) {
  if (!write.node.is(NodeKind::map)) return mismatch(write, "a map", "write it as in {key: value}");
  const TypeModel& item_type = *write.type().item;
  Value value = blank(write);
  value.continue_from(write.previous);
  SharedMap<const Value*> entries;
  if (write.previous.map != nullptr) entries = *write.previous.map;
  const Edition edition = context_.new_edition();
  for (const auto& [key, node] : write.node.entries()) {
    const Value* const* found = entries.find(key.text());
    const Value* old = found == nullptr || (*found)->form == Form::removed ? nullptr : *found;
    Value* item = nullptr;
    if (node.is(NodeKind::null) || (node.is(NodeKind::empty) && takes_null(item_type.kind))) {
      if (found == nullptr) warn_of_absent_key(write, key);
      if (old == nullptr) continue;
      item = context_.arena.make(blank({*old, key, write.site}));
      item->form = Form::removed;
    } else {
      item = old == nullptr ? read_item(write, node)
                            : merge(*old, node, site_of_items(write.type(), write.site));
      if (found != nullptr) item->overrode = *found;
    }
    if (old != nullptr) value.weight -= std::min(old->weight, value.weight - 1);
    value.include(*item);
    entries.set(key.text(), item, context_.arena, edition);
  }
  value.map = context_.arena.make(entries);
  return value;
}

}  // namespace prefab::toolchain
