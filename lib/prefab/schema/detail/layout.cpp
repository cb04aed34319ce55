#include <prefab/schema/detail/layout.hpp>

#include <cstring>
#include <set>
#include <utility>

namespace prefab::detail {
namespace {

class PartFinder {
 public:
  PartFinder(const Type& part, std::vector<Step>* trail) : part_(part), trail_(trail) {}

  bool find(const Type& type, const std::byte* value, std::uint32_t offset) {
    if (&type == &part_) return offset == 0;
    if (std::uint64_t{offset} + part_.size > type.size) return false;
    if (type.kind == Kind::array || type.kind == Kind::inline_list) {
      return find_in_items(type, value, offset);
    }
    if (type.kind == Kind::variant) return find_in_cases(type, value, offset);
    const auto after =
        std::partition_point(type.fields.begin(), type.fields.end(),
                             [&](const Field& field) { return field.offset <= offset; });
    return after != type.fields.begin() && find_in_field(*(after - 1), value, offset);
  }

 private:
  bool descend(Step step, const Type& type, std::uint32_t at, const std::byte* value,
               std::uint32_t offset) {
    if (trail_ != nullptr) trail_->push_back(step);
    if (offset >= at && find(type, value == nullptr ? nullptr : value + at, offset - at))
      return true;
    if (trail_ != nullptr) trail_->pop_back();
    return false;
  }

  bool find_in_field(const Field& field, const std::byte* value, std::uint32_t offset) {
    return field.type != nullptr && descend({&field, 0}, *field.type, field.offset, value, offset);
  }

  bool find_in_items(const Type& type, const std::byte* value, std::uint32_t offset) {
    if (offset < items_offset(type)) return false;
    const std::uint32_t index = (offset - items_offset(type)) / type.item->size;
    if (index >= (value == nullptr ? type.count : items_of(type, value).count)) return false;
    return descend({nullptr, index}, *type.item, items_offset(type) + index * type.item->size,
                   value, offset);
  }

  bool find_in_cases(const Type& type, const std::byte* value, std::uint32_t offset) {
    if (value != nullptr) {
      const Field* active = active_case(type, value);
      return active != nullptr && find_in_field(*active, value, offset);
    }
    if (!tried_.emplace(&type, offset).second) return false;
    return std::any_of(type.fields.begin(), type.fields.end(),
                       [&](const Field& field) { return find_in_field(field, nullptr, offset); });
  }

  const Type& part_;
  std::vector<Step>* trail_;
  /// Nested unions can reach one place by exponentially many ways.
  std::set<std::pair<const Type*, std::uint32_t>> tried_;
};

void copy_parts(const Type& type, const std::byte* from, std::byte* to) {
  if (!has(type, has_padding)) {
    copy_bytes(to, from, type.size);
    return;
  }
  if (type.kind == Kind::variant || type.kind == Kind::inline_list) {
    store(to, load<std::uint32_t>(from));
  }
  for_each_part(type, from, [&](const Type& part, std::uint32_t offset, const Field*) {
    copy_parts(part, from + offset, to + offset);
  });
}

}  // namespace

Items items_of(const Type& type, const std::byte* value) {
  const std::size_t stride = item_stride(type);
  if (type.kind == Kind::array) return {value, type.count, stride};
  if (type.kind == Kind::inline_list) {
    return {value + items_offset(type), std::min(load<std::uint32_t>(value), type.count), stride};
  }
  const Blob* blob = load<const Blob*>(value);
  return blob == nullptr ? Items{nullptr, 0, stride}
                         : Items{blob->items(), blob->checked_count(), stride};
}

std::uint64_t read_integer(const Type& type, const std::byte* value) {
  return with_number_type(type.item == nullptr ? type.kind : type.item->kind,
                          [&]<class T>(T) { return static_cast<std::uint64_t>(load<T>(value)); });
}

Number read_number(const Type& type, const std::byte* value) {
  return with_number_type(type.kind, [&]<class T>(T) { return Number(load<T>(value)); });
}

bool find_part(const Type& type, const std::byte* value, std::uint32_t offset, const Type& part,
               std::vector<Step>* trail) {
  return PartFinder(part, trail).find(type, value, offset);
}

void copy_canonical(const Type& type, const std::byte* from, std::byte* to) {
  if (has(type, has_padding)) std::memset(to, 0, type.size);
  copy_parts(type, from, to);
}

}  // namespace prefab::detail
