// Arrays and lists, and their edits.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include <toolchain/language/formula/scalars.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

constexpr std::string_view item_is_new = "this item is new: change an inherited one with 'edit'";

bool is_tainted_inside(const Value& value) {
  bool tainted = value.is_tainted;
  if (value.form == Form::literal && !value.is_default) {
    for_each_part(value, [&](const Value& part, const FieldModel*) {
      tainted = tainted || is_tainted_inside(part);
    });
  }
  return tainted;
}

std::vector<Context::ItemIdentity> identities_of(std::span<const Value* const> items) {
  std::vector<Context::ItemIdentity> identities;
  std::map<Location, std::size_t> counts;
  for (const Value* item : items) {
    while (item->overrode != nullptr) item = item->overrode;
    identities.emplace_back(item->where, counts[item->where]++);
  }
  return identities;
}

}  // namespace

Value* ValueReader::read_item(const TypeModel& container, const Node& node, const Site& site) {
  const TypeModel& type = *container.item;
  if (type.default_value == nullptr) type.default_value = implied(type, {});
  Site inner = site;
  inner.is_shared = site.is_shared || container.is_shared();
  Value* item = merge(*type.default_value, node, inner);
  item->overrode = nullptr;
  return item;
}

ValueReader::Outcome ValueReader::read_array(const Write& write) {
  const TypeModel& type = write.type();
  const std::span<const Value*> items = context_.arena.array<const Value*>(type.count);
  if (write.node.is(NodeKind::map)) {
    const std::optional<EditSyntax> edit = grammar_.lower_edit(write.node, Kind::array);
    if (!edit) return std::nullopt;
    for (std::size_t index = 0; index < items.size(); ++index)
      items[index] = item_of(write.previous, index);
    if (!edit_items(write, edit->edit, items)) return std::nullopt;
  } else if (!write.node.is(NodeKind::list)) {
    return mismatch(write, "a list of " + counted(type.count, "item"));
  } else if (write.node.size != type.count) {
    return fail(write.node.where,
                fmt::format("this array has a size of {}, but {} given", type.count,
                            counted(write.node.size, "item is", "items are")));
  }
  for (std::size_t index = 0; index < write.node.items().size(); ++index) {
    const Node& node = write.node.items()[index];
    items[index] =
        is_unwritten(node, write.site.scope)
            ? item_of(write.previous, index)
            : read_item(type, node, site_of_part(write, index).without_base(item_is_new));
  }
  Value value = blank(write);
  value.set_items(items);
  return value;
}

ValueReader::Listed ValueReader::listed(const Write& write, const Node* node, std::string_view verb,
                                        Value& result) {
  Listed found{{}, write.site.without_base(item_is_new)};
  if (node == nullptr) return found;
  const std::optional<Known> known = templates_.resolve(*node, write.site.scope, *operands_);
  if (known && known->node->is(NodeKind::list)) {
    found.nodes = known->node->items();
    found.site.scope = known->scope;
    return found;
  }
  if (known) {
    const Temporarily at_use(context_.substituted,
                             known->node == node ? context_.substituted : name_of(*node));
    context_.mismatch(*known->node, fmt::format("a list of items to {}", verb),
                      "put even one item in brackets");
  }
  result.is_tainted = true;
  return found;
}

std::optional<std::size_t> ValueReader::position_of(const Node& key, std::size_t count,
                                                    const Write& write) {
  const std::optional<Node> text = filled(key, write.site.scope);
  if (!text) return std::nullopt;
  const Scalar position = parse_scalar(text->text(), Kind::u32, "u32");
  if (!position.error.empty()) {
    context_.mismatch(*text, "the position of an item, counted from 0",
                      "write it as in {edit: {0: ...}}");
  } else if (position.bits < count) {
    return position.bits;
  } else if (!write.previous.is_tainted) {
    context_.reporter
        .error(key.where, fmt::format("cannot edit item {}: the inherited list has {}",
                                      position.bits, counted(count, "item")))
        .help("positions count from 0")
        .note(write.previous.where, "the list is set here");
  }
  return std::nullopt;
}

/// A position counts in the list that the writer itself inherits. When the line is reapplied, other
/// bases may have moved that item or removed it, so it is looked for by its identity.
bool ValueReader::edit_items(const Write& write, const Node* edits, std::span<const Value*> items) {
  if (edits == nullptr) return true;
  if (!edits->is(NodeKind::map)) {
    context_.mismatch(*edits, "positions under 'edit'", "write it as in {edit: {0: ...}}");
    return false;
  }
  const bool is_array = write.type().kind == Kind::array;
  const std::vector<Context::ItemIdentity> identities =
      identities_of(is_array ? items.first(0) : items);
  std::uint64_t entity = 0;
  for (const std::string_view name : write.site.path) entity = key_below(entity, name);
  bool is_whole = true;
  for (const auto& [key, node] : edits->entries()) {
    const std::tuple line(write.site.writer, &key, key_below(entity, write.site.key));
    std::optional<std::size_t> index;
    if (is_array || !write.site.is_reapplied) {
      index = position_of(key, items.size(), write);
      is_whole = is_whole && index;
      if (index && !is_array) context_.edited_items[line] = identities[*index];
    } else if (const auto meant = context_.edited_items.find(line);
               meant != context_.edited_items.end()) {
      const auto found = std::find(identities.begin(), identities.end(), meant->second);
      if (found != identities.end()) index = found - identities.begin();
    }
    if (!index || is_unwritten(node, write.site.scope)) continue;
    Site site = is_array ? site_of_part(write, *index) : write.site;
    site.is_shared = site.is_shared || write.type().is_shared();
    if (!is_array && site.base != nullptr) site.base = items[*index];
    items[*index] = merge(*items[*index], node, site);
  }
  return is_whole;
}

void ValueReader::remove_items(const Write& write, const Listed& unwanted,
                               std::vector<const Value*>& items) {
  if (unwanted.nodes.empty()) return;
  const auto hash = [](const Value* item) { return hash_value(*item); };
  const auto equal = [](const Value* a, const Value* b) { return equal_values(*a, *b); };
  std::unordered_map<const Value*, bool, decltype(hash), decltype(equal)> is_kept(items.size());
  for (const Value* item : items) is_kept.emplace(item, true);
  const bool is_lenient = write.site.is_reapplied || is_tainted_inside(write.previous);
  for (const Node& node : unwanted.nodes) {
    if (is_unwritten(node, unwanted.site.scope)) continue;
    const Value* item = read_item(write.type(), node, unwanted.site);
    if (const auto found = is_kept.find(item); found != is_kept.end()) {
      found->second = false;
      continue;
    }
    if (is_lenient || is_tainted_inside(*item)) continue;
    const std::string what = node.has_text() ? quote(node.text()) : "this item";
    context_.reporter
        .error(node.where,
               fmt::format("cannot remove {}: the inherited list has no such item", what))
        .help(node.has_text() ? "" : "items are compared whole, with their defaults filled in")
        .note(write.previous.where, "the list is set here");
  }
  std::erase_if(items, [&](const Value* item) { return !is_kept.at(item); });
}

ValueReader::Outcome ValueReader::read_list(const Write& write) {
  const Value& previous = write.previous;
  Value value = blank(write);
  SharedList<Value> items;
  const auto append = [&](const Value* item) {
    items.push_back(item, context_.arena);
    value.include(*item);
  };
  Listed added{write.node.items(), write.site.without_base(item_is_new)};
  if (write.node.is(NodeKind::map)) {
    const std::optional<EditSyntax> edit = grammar_.lower_edit(write.node, write.type().kind);
    if (!edit) return std::nullopt;
    value.continue_from(previous);
    if (edit->edit != nullptr || edit->remove != nullptr) {
      std::vector<const Value*> kept(previous.items().begin(), previous.items().end());
      if (!edit_items(write, edit->edit, kept)) value.is_tainted = true;
      remove_items(write, listed(write, edit->remove, "remove", value), kept);
      value.weight = 1;
      for (const Value* item : kept) append(item);
    } else if (previous.list != nullptr) {
      items = *previous.list;
    }
    added = listed(write, edit->append, "append", value);
  } else if (!write.node.is(NodeKind::list)) {
    return mismatch(write, "a list", "put even one item in brackets; [] is the empty list");
  }
  for (const Node& node : added.nodes) {
    if (!is_unwritten(node, added.site.scope)) append(read_item(write.type(), node, added.site));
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

}  // namespace prefab::toolchain
