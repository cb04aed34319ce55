// Gives each C++ type one number, which is the same in every file and shared library of a program.
//
// The number is a hash of the type's mangled name, on which compilers that can be linked together
// agree. The name that they print would not do: g++ spells one type both `std::vector<Order>` and
// `std::vector<Order, std::allocator<Order> >`, and clang calls every local `struct Ping` just
// `Ping`. A type that belongs to one file, as in an anonymous namespace, has an address hashed in
// too. No table is kept, so a library may have its own copy of this code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <vector>

namespace prefab::detail {

/// Never zero. The low 16 bits are always zero, so that a queue can pack a size beside it. That of
/// a C++ type may differ from run to run, so nothing may be ordered by it, or store it in a file.
using TypeKey = std::uint64_t;

constexpr TypeKey make_key(std::string_view name, std::uint64_t salt) {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325;  // FNV-1a
  for (const char letter : name)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01B3;
  hash ^= salt * 0xD6E8'FEB8'6659'FD93;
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

/// The type's name as the compiler spells it, for messages. Copy it to keep it: it may lie in a
/// shared library that is later unloaded.
template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view known = signature_with<double>();
  constexpr std::size_t before = known.find("double");
  constexpr std::size_t around = known.size() - std::string_view("double").size();
  constexpr std::string_view signature = signature_with<std::remove_cv_t<T>>();
  return signature.substr(before, signature.size() - around);
}

// Each of these is told of `void(T*)`, whose type information needs none of `T` itself. They give
// the same key, the last one only for a type that is no template.
TypeKey key_from_type_info(const std::type_info& function, std::size_t size);
TypeKey key_from_exception(void (*throw_function_pointer)(), std::size_t size);
TypeKey key_from_spelling(std::string_view name, const void* own_address, std::size_t size);

/// Works the key out, which takes about a microsecond.
template <class T>
TypeKey find_type_key() {
  using Plain = std::remove_cv_t<T>;
#if defined(__cpp_rtti) || defined(_MSC_VER)
  return key_from_type_info(typeid(void(Plain*)), sizeof(T));
#elif defined(__cpp_exceptions)
  return key_from_exception([] { throw static_cast<void (*)(Plain*)>(nullptr); }, sizeof(T));
#else
  if constexpr (!std::is_same_v<T, Plain>) return find_type_key<Plain>();
  static char own = 0;
  return key_from_spelling(type_name<T>(), &own, sizeof(T));
#endif
}

/// Each shared library has its own, or g++ would tie them together and never unload one.
template <class T>
class
#if defined(__ELF__)
    [[gnu::visibility("hidden")]]
#endif
    KeyOf {
 public:
  /// Nested, so that passing one does not bring the functions of `T`'s namespace into a call.
  struct Key {
    operator TypeKey() const { return known != 0 ? known : before_main(); }
  };

 private:
  /// For the constructor of a global that runs before `known` is set. The attributes keep this call
  /// from costing the code around it anything.
#if defined(__GNUC__)
  [[gnu::const, gnu::cold, gnu::noinline]]
#endif
  static TypeKey before_main() noexcept {
    return find_type_key<T>();
  }

  static inline const TypeKey known = find_type_key<T>();
};

/// Converts to the key of `T`, for the cost of one load.
template <class T>
inline constexpr typename KeyOf<std::remove_cv_t<T>>::Key type_key{};

/// Maps keys to pointers. A hit costs two loads and a comparison.
template <class T>
class KeyMap {
 public:
  T* find(TypeKey key) const {
    for (auto at = static_cast<std::size_t>(key >> 32U);; ++at) {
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
    auto at = static_cast<std::size_t>(entry.key >> 32U);
    while (entries_[at & mask_].key != 0) ++at;
    entries_[at & mask_] = entry;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  std::size_t mask_ = 63;
  std::size_t size_ = 0;
};

}  // namespace prefab::detail
