#include <prefab/bundle/detail/value_reader.hpp>

#include <algorithm>
#include <cstring>

#include <prefab/schema/detail/pool.hpp>

namespace prefab::detail {
namespace {

/// Sums of weights stop here, far above any memory and far below overflow.
constexpr std::uint64_t heaviest = std::uint64_t{1} << 62U;

constexpr std::uint32_t needs_check = has_choice | has_tag | has_range;

/// How many of a bool's or an enum's values count up from 0. It looks at the first few only.
std::uint16_t choices_from_zero(const Type& type) {
  if (type.kind != Kind::enumeration) return type.kind == Kind::boolean ? 2 : 0;
  const std::size_t most = std::min<std::size_t>(type.enumerators.size(), 128);
  std::uint16_t count = 0;
  while (count < most && type.enumerators[count].value == count) ++count;
  return count;
}

}  // namespace

ValueReader::ValueReader(const Registry& registry, const LoadedMetadata& metadata,
                         StreamReader& stream, Budget& budget, bool is_streamed)
    : registry_(registry), stream_(stream), budget_(budget), types_(registry, metadata, budget) {
  if (is_streamed) streamed_ = pool_of(registry).make_streamed_data(size_of_blobs(metadata));
  if (streamed_ == nullptr)
    pool_of(registry).reserve(
        metadata.texts.size() + metadata.lists.size() + metadata.prefabs.size(),
        size_of_blobs(metadata));
  lists_.reserve(metadata.lists.size());
  texts_.reserve(metadata.texts.size() + 1);
  populate_pages(lists_.data(), lists_.capacity() * sizeof(ListEntry));
  populate_pages(texts_.data(), texts_.capacity() * sizeof(TextEntry));
  texts_.emplace_back();
  if (streamed_ == nullptr) {
    for (const Blob* blob : pool_of(registry).intern(metadata.texts))
      texts_.push_back({Text(blob)});
  } else {
    for (const std::string_view text : metadata.texts)
      texts_.push_back({Text(keep(std::as_bytes(std::span(text)), text.size()))});
  }
  Arena scratch;
  for (const ListRecord& record : metadata.lists) take_list(record, scratch);
}

/// Never too little, even for counts that will be refused.
std::size_t ValueReader::size_of_blobs(const LoadedMetadata& metadata) const {
  std::size_t size = 0;
  for (const std::string_view text : metadata.texts) size += StreamedData::room_for(text.size());
  std::uint64_t items_size = 0;
  for (const ListRecord& record : metadata.lists) {
    const Type& type = types_[record.type];
    if (type.item != nullptr) items_size += std::uint64_t{record.count} * item_stride(type);
    items_size = std::min<std::uint64_t>(items_size, stream_.left());
    size += StreamedData::room_for(0);
  }
  return size + to_size(items_size);
}

const Blob* ValueReader::keep(std::span<const std::byte> items, std::size_t count) {
  return streamed_ != nullptr ? streamed_->add(items, count)
                              : pool_of(registry_).intern(items, count);
}

Text ValueReader::text(std::uint64_t handle) const {
  require_sound(handle < texts_.size(), "a handle is past the end of the texts");
  return texts_[to_size(handle)].text;
}

const std::byte* ValueReader::take_values(const Type& type, std::uint32_t count, Arena& arena) {
  const std::span<const std::byte> stored =
      stream_.take_all<std::byte>(std::uint64_t{count} * type.size);
  const std::byte* values = stored.data();
  if (has(type, has_handle) && !(is_rereading_ && changes_stream_)) {
    std::byte* const own =
        changes_stream_ ? const_cast<std::byte*>(values) : arena.copy(values, stored.size());
    fix_handles(type, own, count, type.size);
    values = own;
  }
  if (has(type, needs_check) && !is_rereading_) check(type, {values, count, type.size});
  return values;
}

void ValueReader::list_parts(const Type& type, std::uint32_t offset, std::uint32_t traits) {
  if (!has(type, traits)) return;
  if (type.kind != Kind::structure) {
    Part& part = listed_.emplace_back(Part{&type, nullptr, offset, type.kind});
    part.choices = choices_from_zero(type);
    if (part.choices != 0) part.size = static_cast<std::uint8_t>(type.size);
    return;
  }
  for (const Field& field : type.fields) {
    list_parts(*field.type, offset + field.offset, traits);
    if ((traits & has_range) != 0 && field.range)
      listed_.push_back({field.type, &field.range, offset + field.offset, field.type->kind});
  }
}

PREFAB_INLINE const ValueReader::PartsOfType& ValueReader::parts_of(const Type& type) {
  const std::uint32_t id = type.detail.id;
  if (id >= parts_by_type_.size() || !parts_by_type_[id].is_listed) [[unlikely]] {
    add_parts_of(type);
  }
  return parts_by_type_[id];
}

void ValueReader::add_parts_of(const Type& type) {
  const auto parts_with = [&](std::uint32_t traits) {
    listed_.clear();
    list_parts(type, 0, traits);
    budget_.spend(listed_.size() * sizeof(Part));
    return parts_.copy(listed_);
  };
  if (type.detail.id >= parts_by_type_.size()) parts_by_type_.resize(type.detail.id + 1);
  parts_by_type_[type.detail.id] = {true, parts_with(has_handle), parts_with(needs_check)};
}

void ValueReader::check(const Type& type, const Items& values) {
  const auto is_good = [&](const Part& part) {
    const Items items{values.first + part.offset, values.count, values.stride};
    if (part.range != nullptr) return !check_range(*part.type, items, *part.range, &checked_);
    if (part.choices != 0 && items.count == 1) {
      std::uint64_t number = 0;
      for (std::size_t at = part.size; at-- > 0;)
        number = number << 8U | std::to_integer<std::uint64_t>(items.first[at]);
      if (number < part.choices) return true;
    }
    return !check_values(*part.type, items, &checked_);
  };
  if (std::ranges::all_of(parts_of(type).to_check, is_good)) return;
  checked_.clear();  // The list that failed counts as checked.
  refuse_value(type.name + check_values(type, values, &checked_).value());
}

void ValueReader::refuse_value(std::string_view problem) const {
  refuse(types_.ranges_differ() ? ErrorCode::stale_bundle : ErrorCode::damaged_bundle, problem);
}

void ValueReader::take_list(const ListRecord& record, Arena& scratch) {
  const Type& type = types_[record.type];
  require_sound(type.kind == Kind::list || type.kind == Kind::map,
                "a shared list has another type");
  require_sound(record.count != 0, "a shared list has no items");
  budget_.spend(sizeof(ListEntry));
  const std::size_t stride = item_stride(type);
  const std::span<const std::byte> stored =
      stream_.take_all<std::byte>(std::uint64_t{record.count} * stride);
  scratch.clear();
  std::byte* items = scratch.copy(stored.data(), stored.size());
  std::byte* values = items;
  if (type.kind == Kind::map) {
    fix_keys(items, record.count, stride);
    values += map_value_offset;
  }

  Extent extent = fix_handles(*type.item, values, record.count, stride);
  extent.depth += 1 + type.item->detail.depth;
  extent.weight += stored.size();
  require_sound(extent.depth <= max_value_depth,
                "its lists are nested past the limit of 1024 levels");
  if (extent.weight > budget_.max_bytes()) {
    past_max_bytes("a " + type.name + ", with the lists in it written out,", budget_.max_bytes());
  }
  check(*type.item, {values, record.count, stride});
  lists_.push_back({&type, keep({items, stored.size()}, record.count), extent});
}

void ValueReader::fix_keys(std::byte* entries, std::size_t count, std::size_t stride) const {
  std::string_view previous;
  for (std::size_t row = 0; row < count; ++row) {
    const Text key = text(load<std::uint64_t>(entries + row * stride));
    require_sound(row == 0 || previous < key.view(), "a map's keys are not sorted, or not unique");
    store(entries + row * stride, key);
    previous = key.view();
  }
}

PREFAB_INLINE void ValueReader::fix_text(Kind kind, std::byte* handle) {
  const auto index = load<std::uint64_t>(handle);
  store(handle, text(index));
  TextEntry& entry = texts_[to_size(index)];
  if (kind == Kind::asset) entry.is_asset = true;
  if (kind == Kind::prefab) {
    if (!entry.prefab) entry.prefab = registry_.prefab(entry.text.view());
    store(handle, entry.prefab);
  }
}

PREFAB_INLINE ValueReader::Extent ValueReader::fix_list(const Type& type, std::byte* handle) const {
  const auto index = load<std::uint64_t>(handle);

  require_sound(index <= lists_.size(), "a handle names a list that does not come before it");
  const ListEntry& entry = lists_[to_size(index - 1)];
  require_sound(entry.type == &type, "a handle names a list of another type");
  store(handle, WidePointer<const Blob>{entry.blob});
  return entry.extent;
}

ValueReader::Extent ValueReader::fix_handles(const Type& type, std::byte* values, std::size_t count,
                                             std::size_t stride) {
  Extent extent;
  const auto fix = [&](const Type& type_of_handle, Kind kind, std::byte* handle)
                       PREFAB_INLINE_LAMBDA {
                         if (load<std::uint64_t>(handle) == 0)
                           return;  // It is empty, in a file as in memory.
                         if (kind != Kind::list && kind != Kind::map) return fix_text(kind, handle);
                         const Extent inner = fix_list(type_of_handle, handle);
                         extent = {std::max(extent.depth, inner.depth),
                                   std::min(extent.weight + inner.weight, heaviest)};
                       };
  for (const Part& part : parts_of(type).with_handles) {
    std::byte* const first = values + part.offset;
    if (part.kind >= Kind::variant && part.kind <= Kind::inline_list) {
      for_each_leaf(*part.type, {first, count, stride}, has_handle,
                    [&](const Type& leaf, std::size_t at) { fix(leaf, leaf.kind, first + at); });
    } else {
      for (std::size_t row = 0; row < count; ++row)
        fix(*part.type, part.kind, first + row * stride);
    }
  }
  return extent;
}

std::vector<Asset> ValueReader::assets() const {
  std::vector<Asset> assets;
  for (const TextEntry& entry : texts_) {
    if (entry.is_asset) assets.emplace_back(entry.text);
  }
  return assets;
}

}  // namespace prefab::detail
