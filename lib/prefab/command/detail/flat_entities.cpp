#include <prefab/command/detail/flat_entities.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/name_index.hpp>

namespace prefab::detail {
namespace {

/// Sorts the values of `items` into `sorted` by their entities, and otherwise in their order. Calls
/// `take(entity, values)` for each entity.
template <class Items, class Value, class Split, class Take>
void group_by_entity(const Items& items, std::uint32_t entity_count, std::vector<Value>& sorted,
                     const Split& split, const Take& take) {
  std::vector<std::size_t> ends(entity_count);
  for (const auto& item : items) ++ends[split(item).first];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  sorted.resize(items.size());
  for (const auto& item : items) sorted[ends[split(item).first]++] = split(item).second;
  for (std::uint32_t entity = 0; entity < entity_count; ++entity) {
    const std::size_t start = entity == 0 ? 0 : ends[entity - 1];
    take(entity, std::span<const Value>(sorted).subspan(start, ends[entity] - start));
  }
}

}  // namespace

const FlatColumn* FlatEntities::Part::find(const Type& component) const {
  const auto found = std::ranges::find(components, &component, &FlatColumn::type);
  return found == components.end() ? nullptr : &*found;
}

FlatEntities::FlatEntities(Buffer flat_buffer)
    : buffer_(std::move(flat_buffer)), parts_(buffer_.entity_count()), top_down_(flat().roots) {
  add_families();
  add_old_names();
  for (const FlatBlock& block : flat().blocks) {
    for (std::uint32_t row = 0; row < block.entities.size(); ++row) {
      parts_[block.entities[row]].components = block.columns;
      parts_[block.entities[row]].row = row;
    }
  }
}

const Flat& FlatEntities::flat() const { return *data_of(buffer_).flat; }

void FlatEntities::add_families() {
  const std::vector<std::string_view> names = split_names(flat());
  for (const auto [child, parent] : flat().links) {
    parts_[child].name = names[child];
    parts_[child].parent = parent;
    top_down_.push_back(child);
  }
  group_by_entity(
      flat().links, buffer_.entity_count(), children_,
      [](FlatLink link) { return std::pair(link.parent, link.child); },
      [&](std::uint32_t parent, std::span<const std::uint32_t> children) {
        parts_[parent].children = children;
        for (std::size_t index = 1; index < children.size(); ++index) {
          parts_[children[index]].previous_sibling = children[index - 1];
          parts_[children[index - 1]].next_sibling = children[index];
        }
      });
}

void FlatEntities::add_old_names() {
  group_by_entity(
      data_of(buffer_).old_names.of_entities, buffer_.entity_count(), old_names_,
      [](const OldNames::OfEntity& old) {
        return std::pair(old.entity, std::string_view(old.name));
      },
      [&](std::uint32_t entity, std::span<const std::string_view> names) {
        parts_[entity].old_names = names;
      });
}

}  // namespace prefab::detail
