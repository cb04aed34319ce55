#include <prefab/world/detail/origins.hpp>

#include <algorithm>
#include <bit>

namespace prefab::detail {
namespace {

/// A prefab that borrows its values has a group for each spawn. Two equal groups do no harm.
constexpr std::size_t groups_looked_at = 64;

bool is_same_parameter(ParameterId left, ParameterId right) {
  return left.name == right.name && left.type == right.type;
}

void write_arguments(const OriginGroup& group, Entity* row, std::span<const BoundArgument> values,
                     std::size_t instance) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const OriginGroup::Argument& argument = group.arguments[index];
    copy_bytes(reinterpret_cast<std::byte*>(row + argument.cell),
               values[index].first + instance * values[index].stride,
               argument.parameter.type->size);
  }
}

}  // namespace

OriginGroup::OriginGroup(const PrefabVersion& source, std::span<const ParameterId> its_given,
                         bool has_parent)
    : prefab(source.prefab),
      version(source.version),
      flat(source.flat),
      entity_count(flat.entity_count()),
      stride(entity_count) {
  const BufferData& data = data_of(flat);
  given = data.parameter_table.always_given();
  if (entity_count > 1) live_cell = stride++;
  if (has_parent) parent_cell = stride++;
  if (data.seed_count != 0) seed_cell = stride++;
  for (const ParameterId parameter : its_given) {
    const Result<std::uint32_t> index = find_parameter(data, parameter);
    const bool is_packed = index && data.parameter_table.row_size() != 0;
    given |= is_packed ? data.parameter_table[*index].bit : ~std::uint64_t{0};
    const auto size = static_cast<std::uint32_t>(std::max(parameter.type->size + 7, 8U) / 8);
    arguments.push_back(
        {parameter, stride, size, is_packed ? data.parameter_table[*index].row_offset : 0});
    stride += size;
  }
  memory.add_column(sizeof(Entity));
}

std::string_view OriginGroup::path(std::uint32_t number) const {
  std::call_once(has_paths_, [this] {
    if (Result<std::vector<std::string>> all = flat.paths()) paths_ = std::move(*all);
  });
  return paths_.empty() ? std::string_view() : paths_[number];
}

Origins::Origins(const EntityTable& entities) : entities_(entities), groups_(1) {
  place_memory_.add_column(sizeof(Place));
}

Origins::Found Origins::find(Entity entity) const {
  if (!entities_.is_alive(entity) || entity.index >= place_count_) return {};
  const Place place = places_[entity.index];
  OriginGroup* const group = groups_[place.group].get();
  if (group == nullptr) return {};
  const std::uint32_t number = place.cell % group->stride;
  return {group, group->row_at(place.cell - number), number};
}

OriginGroup& Origins::make_group(const PrefabVersion& source, std::span<const ParameterId> given,
                                 bool has_parent) {
  if (free_ids_.empty() && groups_.size() >= sweep_at_) {
    drop_empty_groups();
    sweep_at_ = std::max(sweep_at_, 2 * (groups_.size() - free_ids_.size()));
  }
  if (free_ids_.empty()) {
    if (free_ids_.capacity() < groups_.size()) free_ids_.reserve(2 * groups_.size());
    groups_.emplace_back();
    free_ids_.push_back(static_cast<std::uint32_t>(groups_.size() - 1));
  }
  auto group = std::make_unique<OriginGroup>(source, given, has_parent);
  by_prefab_[slot_of(source.prefab)->id].push_back(group.get());
  group->id = free_ids_.back();
  free_ids_.pop_back();
  std::unique_ptr<OriginGroup>& owner = groups_[group->id];
  owner = std::move(group);
  return *owner;
}

OriginGroup& Origins::group_for(const PrefabVersion& source, std::span<const ParameterId> given,
                                bool has_parent, std::size_t count) {
  // Some ahead, for the slots that the next spawns will add.
  constexpr std::uint32_t places_ahead = 256;
  if (entities_.slot_count() + places_ahead > place_count_) {
    const std::uint32_t wanted = entities_.slot_count() + 2 * places_ahead;
    if (wanted > place_memory_.capacity()) place_memory_.grow(place_count_, wanted - place_count_);
    places_ = objects_at<Place>(place_memory_.column(0));
    std::fill(places_ + place_count_, places_ + wanted, Place{});
    place_count_ = wanted;
  }

  const std::uint32_t id = slot_of(source.prefab)->id;
  if (id >= latest_.size()) {
    by_prefab_.resize(id + 1);
    latest_.resize(id + 1);
  }
  const std::span<OriginGroup* const> all = by_prefab_[id];
  const auto recent = all.last(std::min(all.size(), groups_looked_at));
  const auto found = std::find_if(recent.begin(), recent.end(), [&](const OriginGroup* group) {
    return &data_of(group->flat) == &data_of(source.flat) &&
           (group->parent_cell != 0) == has_parent &&
           std::ranges::equal(group->arguments, given, is_same_parameter,
                              &OriginGroup::Argument::parameter);
  });
  OriginGroup& group = found != recent.end() ? **found : make_group(source, given, has_parent);
  group.version = source.version;  // One buffer may be loaded again, as a later version.
  if (count > group.room - group.rows) {
    group.memory.grow(group.end, (group.rows + count) * group.stride - group.end);
    group.cells = objects_at<Entity>(group.memory.column(0));
    group.room = group.memory.capacity() / group.stride;
  }
  latest_[id] = group.given == ~std::uint64_t{0} ? nullptr : &group;
  return group;
}

void Origins::add(const PrefabVersion& source, const Entity* table, std::size_t count,
                  const BoundArgument* arguments, Entity parent, Seeds seeds) {
  if (source.flat.entity_count() == 0) return;
  given_.clear();
  values_.clear();
  const std::span<const ParameterInfo> parameters = source.flat.parameters();
  for (std::size_t index = 0; arguments != nullptr && index < parameters.size(); ++index) {
    if (arguments[index].first == nullptr) continue;
    given_.push_back(parameters[index]);
    values_.push_back(arguments[index]);
  }
  OriginGroup& group = group_for(source, given_, static_cast<bool>(parent), count);
  std::size_t done = 0;
  for (; done < count && group.first_free != OriginGroup::none; ++done) {
    Entity* const row = add_row(group, table + done * group.entity_count, parent, seeds[done]);
    write_arguments(group, row, values_, done);
  }
  // A piece at a time, so that the rows stay in the cache from one pass over them to the next.
  constexpr std::size_t piece = 128;
  for (; done < count; done += piece)
    append_rows(group, table, done, std::min(done + piece, count), parent, seeds);
}

void Origins::append_rows(OriginGroup& group, const Entity* table, std::size_t first,
                          std::size_t last, Entity parent, Seeds seeds) {
  const std::uint32_t stride = group.stride;
  const std::uint32_t size = group.entity_count;
  Entity* const rows = group.row_at(group.end);
  const auto fill = [=](std::uint32_t cell, const auto& write) {
    Entity* to = rows + cell;
    for (std::size_t instance = first; instance != last; ++instance, to += stride)
      write(to, instance);
  };
  Entity* const cells = group.cells;
  const auto write_entity = [cells, places = places_, id = group.id](Entity* to, Entity entity) {
    *to = entity;
    places[entity.index] = {id, static_cast<std::uint32_t>(to - cells)};
  };
  if (size == 1) {
    fill(0, [=](Entity* to, std::size_t instance) { write_entity(to, table[instance]); });
  } else {
    fill(0, [=, live_cell = group.live_cell](Entity* to, std::size_t instance) {
      for (std::uint32_t number = 0; number != size; ++number)
        write_entity(to + number, table[instance * size + number]);
      to[live_cell] = {size, 0};
    });
  }
  if (group.parent_cell != 0)
    fill(group.parent_cell, [=](Entity* to, std::size_t) { *to = parent; });
  if (group.seed_cell != 0)
    fill(group.seed_cell,
         [=](Entity* to, std::size_t instance) { *to = std::bit_cast<Entity>(seeds[instance]); });
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const OriginGroup::Argument& argument = group.arguments[index];
    fill(argument.cell, [value = values_[index], bytes = argument.parameter.type->size](
                            Entity* to, std::size_t instance) {
      copy_bytes(reinterpret_cast<std::byte*>(to), value.first + instance * value.stride, bytes);
    });
  }
  group.end += static_cast<std::uint32_t>(last - first) * stride;
  group.rows += last - first;
  group.tracked_at = 0;
}

void Origins::replace(const PrefabVersion& source, std::span<const Entity> table,
                      std::span<const ParameterId> given, std::span<const BoundArgument> values,
                      Entity parent, std::uint64_t seed) {
  const auto is_alive = [this](Entity entity) { return entities_.is_alive(entity); };
  const auto live = static_cast<std::uint32_t>(std::count_if(table.begin(), table.end(), is_alive));
  if (live == 0) return;
  OriginGroup& group = group_for(source, given, static_cast<bool>(parent), 1);
  Entity* const row = take_row(group, parent, seed);
  row[group.live_cell].index = live;
  std::copy(table.begin(), table.end(), row);
  write_arguments(group, row, values, 0);
  for (const Entity& entity : std::span(row, table.size())) {
    if (!is_alive(entity)) continue;
    release(entity.index);
    places_[entity.index] = {group.id, static_cast<std::uint32_t>(&entity - group.cells)};
  }
}

void Origins::Image::let_go() noexcept {
  for (Rows& rows : groups) {
    if (rows.group != nullptr) --std::exchange(rows.group, nullptr)->images;
  }
}

void Origins::save(Image& image) const {
  image.let_go();
  image.groups.resize(groups_.size());
  for (const std::unique_ptr<OriginGroup>& group : groups_) {
    if (group == nullptr || group->rows == 0) continue;
    Image::Rows& rows = image.groups[group->id];
    rows.cells.take(group->cells, group->end);
    rows.first_free = group->first_free;
    rows.count = group->rows;
    rows.group = group.get();
    ++group->images;
  }
  image.places.take(places_, place_count_);
}

void Origins::reserve_for(const Image& image) {
  const std::size_t count = image.places.size() / sizeof(Place);
  if (count <= place_memory_.capacity()) return;
  place_memory_.grow(place_count_, count - place_count_);
  places_ = objects_at<Place>(place_memory_.column(0));
}

void Origins::restore(const Image& image) noexcept {
  for (const std::unique_ptr<OriginGroup>& group : groups_) {
    if (group == nullptr) continue;
    const bool is_there =
        group->id < image.groups.size() && image.groups[group->id].group != nullptr;
    const Image::Rows* const rows = is_there ? &image.groups[group->id] : nullptr;
    if (is_there) rows->cells.put_back(group->cells);
    group->end = is_there ? static_cast<std::uint32_t>(rows->cells.size() / sizeof(Entity)) : 0;
    group->first_free = is_there ? rows->first_free : OriginGroup::none;
    group->rows = is_there ? rows->count : 0;
    group->tracked_at = 0;
  }
  image.places.put_back(places_);
  place_count_ = static_cast<std::uint32_t>(image.places.size() / sizeof(Place));
}

void Origins::release(std::uint32_t index) noexcept {
  if (index >= place_count_ || places_[index].group == 0) return;
  const Place place = std::exchange(places_[index], {});
  OriginGroup& group = *groups_[place.group];
  const std::uint32_t first = place.cell - (group.live_cell == 0 ? 0 : place.cell % group.stride);
  Entity& live = group.row_at(first)[group.live_cell];
  if (group.live_cell != 0 && --live.index != 0) return;
  live = {0, std::exchange(group.first_free, first)};
  if (--group.rows != 0) return;
  group.end = 0;  // With none left, the next ones lie in order again.
  group.first_free = OriginGroup::none;
  if (group.version != slot_of(group.prefab)->version) retirements_ = ~std::uint64_t{0};
}

void Origins::drop_empty_groups() noexcept {
  std::fill(latest_.begin(), latest_.end(), nullptr);
  for (std::vector<OriginGroup*>& groups : by_prefab_)
    std::erase_if(groups, [](const OriginGroup* group) { return group->is_idle(); });
  for (std::unique_ptr<OriginGroup>& group : groups_) {
    if (group == nullptr || !group->is_idle()) continue;
    free_ids_.push_back(group->id);  // There is room for all.
    group.reset();
  }
}

void Origins::shrink_to_fit() {
  drop_empty_groups();
  place_count_ = std::min(place_count_, entities_.slot_count());
  place_memory_.shrink_to(place_count_);
  places_ = objects_at<Place>(place_memory_.column(0));
}

}  // namespace prefab::detail
