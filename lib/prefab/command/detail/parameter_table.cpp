#include <prefab/command/detail/parameter_table.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {
namespace {

/// Past this many, a loop over bounds gains nothing on the general check.
constexpr std::size_t most_bounds = 32;

}  // namespace

/// Gathers the bounds of one parameter.
class ParameterTable::BoundsFinder {
 public:
  BoundsFinder(Entry& entry, std::vector<Bounds>& bounds)
      : entry_(entry), bounds_(bounds), first_(bounds.size()) {}

  void add_entity(std::uint32_t offset) {
    add(offset + offsetof(Entity, generation), sizeof(Entity::generation), 0, last_generation);
  }

  /// What the type itself asks of its values.
  void add_type(const std::byte* any_value) {
    walk(*entry_.type, any_value, has_choice | has_range,
         [&](const Type& part, std::uint32_t offset) {
           if (part.kind == Kind::boolean) add(offset, 1, 0, 1);
           if (part.kind == Kind::enumeration) add_enum(part, offset);
           if (part.kind == Kind::flags) add_flags(part, offset);
           for (const Field& field : part.fields) {
             if (field.range) add_range(*field.type, any_value, offset + field.offset, field.range);
           }
         });
  }

  void add_range(const Type& type, const std::byte* any_value, std::uint32_t start,
                 const Range& range) {
    const auto add_number = [&](const Type& part, std::uint32_t offset) {
      if (!is_number(part.kind)) return;
      with_number_type(part.kind, [&]<class T>(T) {
        const std::optional<std::pair<T, T>> within = range_within<T>(range);
        if (!within) return leave_unbounded();
        const auto [low, high] = *within;
        if constexpr (std::is_floating_point_v<T>) {
          add_floats(offset, low, high);
        } else {
          add(offset, sizeof(T), bits_of(low), bits_of(high));
        }
      });
    };
    walk(type, any_value, has_number, add_number, start);
  }

 private:
  template <class T>
  static std::uint64_t bits_of(T number) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof number);
    return bits;
  }

  /// The values that count up from the first, which in most enums is all of them.
  void add_enum(const Type& type, std::uint32_t offset) {
    const std::vector<Enumerator>& all = type.enumerators;
    std::size_t count = 1;
    while (count < all.size() && all[count].value == all[0].value + count) ++count;
    add(offset, type.size, all[0].value, all[count - 1].value);
  }

  /// The bits from the lowest up to the first that is no flag.
  void add_flags(const Type& type, std::uint32_t offset) {
    std::uint64_t all = 0;
    for (const Enumerator& flag : type.enumerators) all |= flag.value;
    add(offset, type.size, 0, all & ~(all + 1));
  }

  template <class T>
  void add_floats(std::uint32_t offset, T low, T high) {
    if (std::signbit(high) && !std::signbit(low)) return leave_unbounded();  // From 0 to -0.
    if (std::signbit(high)) return add(offset, sizeof(T), bits_of(high), bits_of(low));
    if (!std::signbit(low)) return add(offset, sizeof(T), bits_of(low), bits_of(high));
    // One leaves out what is below the range, and the other what is above it.
    add(offset, sizeof(T), 0, bits_of(low));
    add(offset, sizeof(T), bits_of(-T{0}), bits_of(high));
  }

  void add(std::uint32_t offset, std::uint32_t size, std::uint64_t low, std::uint64_t high) {
    if (bounds_.size() - first_ == most_bounds) leave_unbounded();
    if (entry_.form == no_form) return;
    const std::uint32_t shift = offset % 8 * 8;
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - size * 8) << shift;
    bounds_.push_back({entry_.bit, entry_.row_offset + offset / 8 * 8, mask, low << shift,
                       ((high - low) << shift) & mask});
  }

  void leave_unbounded() {
    entry_.form = no_form;
    bounds_.resize(first_);
  }

  /// No span is this long.
  static constexpr std::size_t no_form = Argument::shared - 1;

  Entry& entry_;
  std::vector<Bounds>& bounds_;
  std::size_t first_;
};

ParameterTable::ParameterTable(const BufferData& data) {
  const auto room_for = [](const Type& type) {
    return std::max<std::size_t>(align_up(type.size, 8), least_room);
  };
  std::size_t arguments_size = 0;
  for (const ParameterInfo& info : data.parameters) arguments_size += room_for(*info.type);
  std::size_t rest = data.seed_count == 0 ? 0 : sizeof(std::uint64_t);
  const std::size_t results_offset = arguments_size + rest;
  for (const Formula& formula : data.formulas) rest += align_up(formula.type->size, 8);
  if (arguments_size + rest == 0 || arguments_size + rest > largest_row ||
      data.parameters.size() > most_parameters) {
    return;
  }

  entries_.reserve(data.parameters.size() + 1);
  for (const ParameterInfo& info : data.parameters) {
    const auto index = static_cast<std::uint32_t>(entries_.size());
    Entry& entry = entries_.emplace_back();
    entry.name = std::bit_cast<WidePointer<const void>>(info.name).pointer;
    entry.type = info.type;
    entry.form = Argument::one(info, info.default_value.data()).form_;
    entry.bit = std::uint64_t{1} << index;
    entry.index = index;
    entry.size = info.type->size;
    entry.row_offset = static_cast<std::uint32_t>(row_size_);
    row_size_ += room_for(*info.type);

    // A parameter has no union or list, so every value has its parts in the same places.
    const std::byte* const any_value = info.default_value.data();
    BoundsFinder finder(entry, bounds_);
    for_each_entity(*info.type, any_value, [&](std::uint32_t offset) {
      entry.entity_offsets.push_back(offset);
      entity_bits_ |= entry.bit;
      finder.add_entity(offset);
    });
    finder.add_type(any_value);
    for (const Constraint& constraint : data.constraints) {
      if (constraint.parameter != index) continue;
      finder.add_range(*constraint.part, any_value, constraint.offset, constraint.range);
    }
  }
  row_size_ += rest;
  results_offset_ = results_offset;
  always_given_ = data.formulas.empty() ? 0 : results_bit;
  entries_.push_back(end_entry());
  first_ = entries_.data();
}

const ParameterTable::Entry* ParameterTable::find(ParameterId parameter) const {
  for (const Entry* entry = first_; entry->bit != 0; ++entry) {
    if (entry->name == std::bit_cast<WidePointer<const void>>(parameter.name).pointer) return entry;
  }
  return nullptr;
}

const ParameterTable::Entry& ParameterTable::end_entry() {
  static const Entry entry{.name = &entry};
  return entry;
}

}  // namespace prefab::detail
