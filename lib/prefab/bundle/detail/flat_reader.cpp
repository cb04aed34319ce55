// A level spends its loading time here: each check is one pass over one array.
#include <prefab/bundle/detail/flat_reader.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

std::size_t count_slashes(std::string_view text) {
  // A count of one byte lets the inner loop take a whole vector of letters at each step.
  constexpr std::size_t run = 240;
  std::size_t total = 0;
  for (; text.size() >= run; text.remove_prefix(run)) {
    std::uint8_t count = 0;
    for (std::size_t at = 0; at < run; ++at)
      count = static_cast<std::uint8_t>(count + (text[at] == '/' ? 1 : 0));
    total += count;
  }
  return total + std::count(text.begin(), text.end(), '/');
}

/// Whether the children are 1, 2, 3 and so on, each under an earlier entity, as in every compiled
/// prefab. Unlike the check of any other order, this loop vectorizes.
bool is_one_tree_in_order(std::span<const FlatLink> links) {
  std::uint32_t expected = 0;
  std::uint32_t faults = 0;
  for (const FlatLink& link : links) {
    ++expected;
    faults |= (link.child ^ expected) | (link.parent >= expected ? 1U : 0U);
  }
  return faults == 0;
}

void find_entities(const Type& type, const std::byte* value, std::vector<std::uint32_t>& offsets) {
  offsets.clear();
  for_each_entity(type, value, [&](std::uint32_t offset) { offsets.push_back(offset); });
}

[[noreturn]] void refuse_entity(const Type& type, Entity entity) {
  damaged(type.name + " refers to " + entity_to_string(entity) +
          ", which is not one of its entities");
}

class FlatReader {
 public:
  FlatReader(ValueReader& values, BufferData& data, Flat& spare)
      : values_(values), stream_(values.stream()), data_(data), flat_(data.flat.emplace()) {
    if (!spare.blocks.empty()) spare_columns_.swap(spare.blocks.front().columns);
    flat_.blocks.swap(spare.blocks);
    flat_.roots.swap(spare.roots);
    spare_columns_.clear();
    flat_.blocks.clear();
    flat_.roots.clear();
  }

  void read() {
    const auto head = stream_.take<FlatHead>();
    require_sound(head.entities <= std::min<std::size_t>(stream_.left() / sizeof(std::uint32_t),
                                                         max_buffer_entities),
                  "it counts more entities than it holds");
    data_.entity_count = flat_.entity_count = head.entities;
    marks_.resize(head.entities, Mark::unplaced);
    std::uint64_t rows = 0;
    for (std::uint32_t block = 0; block < head.blocks; ++block) rows += read_block();
    require_sound(rows == head.entities &&
                      (rows == 0 || std::memchr(marks_.data(), 0, marks_.size()) == nullptr),
                  "an entity is in no block, or in two");
    read_links(head.links);
    for (std::uint32_t event = 0; event < head.events; ++event) read_event();
    read_names(head.names_size);
  }

 private:
  enum class Mark : std::uint8_t { unplaced = 0, placed, root, child };

  std::uint32_t read_block() {
    const auto head = stream_.take<BlockHead>();
    require_sound(head.rows != 0, "a block has no entities");
    FlatBlock& block = flat_.blocks.emplace_back();
    block.entities = stream_.take_all<std::uint32_t>(head.rows);
    place(block.entities);
    block.columns.swap(spare_columns_);
    block.columns.reserve(std::min<std::size_t>(head.columns, stream_.left() / sizeof(ColumnHead)));
    for (std::uint32_t index = 0; index < head.columns; ++index) {
      FlatColumn column = read_column(Role::component, head.rows);
      require_sound(index == 0 || block.columns.back().type->detail.id < column.type->detail.id,
                    "a block's columns are not sorted, or not unique");
      block.columns.push_back(std::move(column));
    }
    return head.rows;
  }

  void place(std::span<const std::uint32_t> entities) {
    unsigned out_of_order = 0;
    for (std::size_t row = 1; row < entities.size(); ++row) {
      out_of_order |= entities[row - 1] >= entities[row] ? 1U : 0U;
    }
    require_sound(out_of_order == 0, "a block's entities are not in ascending order");
    require_sound(entities.back() < flat_.entity_count, "a block has an entity that is not there");
    Mark* marks = marks_.data();
    for (const std::uint32_t entity : entities) marks[entity] = Mark::placed;
  }

  FlatColumn read_column(Role role, std::uint32_t rows) {
    const auto head = stream_.take<ColumnHead>();
    const Type& type = values_.type(head.type);
    if (type.role != role)
      damaged(type.name + (role == Role::event ? " is not an event" : " is not a component"));
    require_sound(std::uint64_t{rows} * type.size <= std::numeric_limits<std::uint32_t>::max(),
                  "a column passes the limit of 4 GiB");
    require_sound(head.values != 0 && rows % head.values == 0,
                  "a column's count of values does not divide its rows");
    FlatColumn column{&type, values_.take_values(type, head.values, data_.arena), head.values};
    if (has(type, has_entity)) column.entity_patches = find_entity_patches(column, head.values);
    require_sound(head.values == rows || (head.patches == 0 && column.entity_patches.empty()),
                  "a column that repeats has patches or entities");
    for (const PatchRecord& patch : stream_.take_all<PatchRecord>(head.patches)) {
      add_parameter_patch(column, rows,
                          {patch.offset, patch.parameter, patch.from, &values_.type(patch.part)});
    }
    return column;
  }

  std::span<const std::uint32_t> find_entity_patches(const FlatColumn& column, std::uint32_t rows) {
    const Type& type = *column.type;
    // Room for a column of nothing but entities. The pages that are not used are never touched.
    const std::size_t room = std::size_t{rows} * (type.size / sizeof(Entity));
    auto* const first =
        objects_at<std::uint32_t>(data_.arena.allocate(room * sizeof(std::uint32_t)));
    std::uint32_t* next = first;
    const std::byte* const values = column.values;
    const std::uint32_t entity_count = flat_.entity_count;
    const bool places_vary = has(type, has_tag);
    std::vector<std::uint32_t> places;
    for (std::uint32_t start = 0, size = type.size; start != rows * size; start += size) {
      if (start == 0 || places_vary) find_entities(type, values + start, places);
      for (const std::uint32_t place : places) {
        const auto entity = load<Entity>(values + start + place);
        if (entity.generation == relative_generation && entity.index < entity_count) {
          *next++ = start + place;
        } else if (entity) {
          refuse_entity(type, entity);
        }
      }
    }
    return {first, next};
  }

  void add_parameter_patch(FlatColumn& column, std::uint32_t rows, const ParameterPatch& patch) {
    const Type& type = *column.type;
    std::vector<ParameterPatch>& patches = column.parameter_patches;
    require_sound(patch.offset < rows * type.size, "a patch lies outside its column");
    require_sound(
        patches.empty() || patch.offset >= patches.back().offset + patches.back().part->size,
        "its patches overlap, or are not in ascending order");
    ParameterPatch in_row = patch;
    in_row.offset %= type.size;
    const std::byte* target = column.values + patch.offset;
    if (const Problem problem =
            add_patch_constraints(data_, type, target - in_row.offset, in_row, true)) {
      damaged("in a patch, " + *problem);
    }
    patches.push_back(patch);
    if (formula_of(data_, patch.parameter) != nullptr) return;  // No formula gives an entity.
    // A default's entities are null, so this also keeps the patch off every relative handle.
    const std::byte* source = data_.parameters[patch.parameter].default_value.data() + patch.from;
    require_sound(std::memcmp(target, source, patch.part->size) == 0,
                  "the value under a patch is not its parameter's default");
  }

  void read_links(std::uint32_t count) {
    flat_.links = stream_.take_all<FlatLink>(count);
    const std::uint32_t entity_count = flat_.entity_count;
    if (std::uint64_t{count} + 1 == entity_count && is_one_tree_in_order(flat_.links)) {
      flat_.roots = {0};
      return;
    }
    Mark* const marks = marks_.data();
    // A child must be new to the links: that rules out both a second parent and a cycle.
    for (const auto [child, parent] : flat_.links) {
      require_sound(child < entity_count && parent < entity_count,
                    "a link names an entity that is not there");
      if (marks[parent] == Mark::placed) [[unlikely]] {
        marks[parent] = Mark::root;
      }
      require_sound(marks[child] == Mark::placed,
                    "its links are not trees, listed from the top down");
      marks[child] = Mark::child;
    }
    flat_.roots.reserve(entity_count - count);
    for (std::uint32_t entity = 0; flat_.roots.size() < entity_count - count; ++entity) {
      if (marks[entity] != Mark::child) flat_.roots.push_back(entity);
    }
  }

  void read_event() {
    const auto source = stream_.take<std::uint32_t>();
    require_sound(source == no_entity || source < flat_.entity_count,
                  "an event's source is not one of its entities");
    flat_.events.push_back({source, read_column(Role::event, 1)});
  }

  void read_names(std::uint64_t size) {
    const std::span<const char> letters = stream_.take_all<char>(size);
    if (letters.empty()) return;
    flat_.names = {letters.data(), letters.size()};
    require_sound(flat_.names.back() == '/' && count_slashes(flat_.names) == flat_.entity_count,
                  "it does not have one name for each entity");
    require_sound(is_utf8(flat_.names), "an entity's name is not UTF-8");
  }

  ValueReader& values_;
  StreamReader& stream_;
  BufferData& data_;
  Flat& flat_;
  std::vector<FlatColumn> spare_columns_;
  std::vector<Mark> marks_;  ///< By entity.
};

}  // namespace

void read_flat(ValueReader& values, BufferData& data, Flat spare) {
  FlatReader(values, data, spare).read();
}

}  // namespace prefab::detail
