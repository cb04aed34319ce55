// Identifies a C++ type by a hash of its name. Unlike a counter this needs no global state, and it
// is the same in every shared library of a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace prefab::detail {

/// Never zero. The low 16 bits are always zero, so that a queue can pack a size beside it.
using TypeKey = std::uint64_t;

constexpr TypeKey make_key(std::string_view name, std::uint64_t salt) {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325 ^ salt;  // FNV-1a
  for (const char letter : name)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01B3;
  hash = (hash ^ (hash >> 32U)) * 0x9E37'79B9'7F4A'7C15;
  return (hash | (TypeKey{1} << 63U)) & ~TypeKey{0xFFFF};
}

template <class T>
constexpr std::string_view signature_with() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// The type's name as the compiler spells it, for messages.
template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view known = signature_with<double>();
  constexpr std::size_t before = known.find("double");
  constexpr std::size_t around = known.size() - std::string_view("double").size();
  constexpr std::string_view signature = signature_with<std::remove_cv_t<T>>();
  return signature.substr(before, signature.size() - around);
}

template <class T>
inline constexpr TypeKey type_key = make_key(type_name<T>(), sizeof(T));

/// Maps keys to pointers. With a constant key, a hit costs two loads and a comparison.
template <class T>
class KeyMap {
 public:
  T* find(TypeKey key) const {
    for (std::size_t at = key >> 32U;; ++at) {
      const Entry& entry = entries_[at & mask_];
      if (entry.key == key || entry.key == 0) [[likely]] {
        return entry.value;
      }
    }
  }

  /// `key` must be new.
  void insert(TypeKey key, T* value) {
    if ((size_ + 1) * 4 > entries_.size()) {
      std::vector<Entry> old(entries_.size() * 2);
      old.swap(entries_);
      mask_ = entries_.size() - 1;
      for (const Entry& entry : old) {
        if (entry.key != 0) place(entry);
      }
    }
    place({key, value});
    ++size_;
  }

 private:
  struct Entry {
    TypeKey key = 0;
    T* value = nullptr;
  };

  void place(Entry entry) {
    std::size_t at = entry.key >> 32U;
    while (entries_[at & mask_].key != 0) ++at;
    entries_[at & mask_] = entry;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  std::size_t mask_ = 63;
  std::size_t size_ = 0;
};

}  // namespace prefab::detail
