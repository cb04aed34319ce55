#include <prefab/save/detail/tables.hpp>

#include <algorithm>
#include <bit>
#include <type_traits>

#include <cstring>
#include <prefab/bundle/detail/refusal.hpp>

namespace prefab::detail {
namespace {

constexpr std::uint32_t tables_version = 1;

template <class Tables, class Use>
void for_tables(Tables& tables, Use& use) {
  const auto each = [&](auto&... members) { (use(members), ...); };
  each(tables.next_seed, tables.first_generation, tables.are_events_carried, tables.generations,
       tables.free, tables.live, tables.dead, tables.disabled, tables.instances, tables.seen,
       tables.singletons);
}

struct WordWriter {
  template <class T>
  void operator()(const T& value) {
    if constexpr (sizeof(T) == 8 && std::is_trivially_copyable_v<T>) {
      words.push_back(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value)));
      words.push_back(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32U));
    } else if constexpr (std::is_integral_v<T>) {
      words.push_back(
          static_cast<std::make_unsigned_t<std::conditional_t<sizeof(T) == 1, char, T>>>(value));
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first);
      (*this)(value.second);
    } else {
      words.push_back(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) (*this)(item);
    }
  }

  Words words;
};

struct WordReader {
  std::uint32_t take() {
    require_sound(!words.empty(), "its tables end too soon");
    return std::exchange(words, words.subspan(1)).front();
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (sizeof(T) == 8 && std::is_trivially_copyable_v<T>) {
      const std::uint64_t low = take();
      value = std::bit_cast<T>(low | std::uint64_t{take()} << 32U);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(take());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (std::uint32_t left = take(); left != 0; --left) {
        std::string key;
        (*this)(key);
        (*this)(value[key]);
      }
    } else {
      // Each item takes a word at least, so a forged count asks for no memory.
      for (std::uint32_t left = take(); left != 0; --left) {
        typename T::value_type item{};
        (*this)(item);
        value.push_back(std::move(item));
      }
    }
  }

  std::span<const std::uint32_t> words;
};

void check_slots(const SaveTables& tables) {
  const Words& generations = tables.generations;
  const auto is_generation = [](std::uint32_t each) {
    return each != 0 && each <= last_generation;
  };
  require_sound(!generations.empty() && generations[0] == 0 &&
                    is_generation(tables.first_generation) &&
                    std::all_of(generations.begin() + 1, generations.end(), is_generation),
                "a slot has a generation that none can have");
  std::vector<bool> is_taken(generations.size());
  for (const Words* slots : {&tables.live, &tables.free}) {
    for (const std::uint32_t slot : *slots) {
      require_sound(slot != 0 && slot < is_taken.size() && !is_taken[slot],
                    "a slot is not there, or is used twice");
      is_taken[slot] = true;
    }
  }
  for (std::size_t slot = 1; slot < generations.size(); ++slot) {
    require_sound(is_taken[slot] || generations[slot] == last_generation,
                  "a slot is neither in use, free nor retired");
  }
  for (const std::uint32_t number : tables.disabled)
    require_sound(number != 0 && number <= tables.live.size(), "it disables what is not there");
}

}  // namespace

Words write_tables(const SaveTables& tables) {
  WordWriter writer{{tables_version}};
  for_tables(tables, writer);
  return std::move(writer.words);
}

SaveTables read_tables(std::span<const std::uint32_t> words) {
  WordReader reader{words};
  if (reader.take() > tables_version)
    refuse(ErrorCode::newer_format, "the save is from a later release of prefab");
  SaveTables tables;
  for_tables(tables, reader);
  check_slots(tables);
  return tables;
}

SaveTables tables_in(const Buffer& details) {
  Words words;
  for (const Command& command : details) {
    if (command.operation != Operation::extension || command.name != tables_extension) continue;
    require_sound(command.type->name == tables_piece_type, "its tables are of another type");
    words.resize(words.size() + tables_piece_size);
    std::memcpy(&words[words.size() - tables_piece_size], command.value.data(),
                command.value.size());
  }
  return read_tables(words);
}

}  // namespace prefab::detail
