// The 8-byte handles behind `string`, `asset`, `prefab`, shared lists and maps.
//
// A handle points at read-only data that its `Registry` owns and keeps for as long as it lives, so
// it can be copied freely, and read on any thread with no context. Zero bytes mean empty. Only
// that of a bundle which was loaded as `streamed` can end sooner, and reading it then throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/error.hpp>

namespace prefab {

namespace detail {
[[noreturn]] void throw_unloaded();

/// A pointer that fills 8 bytes on every target, so that a component has one layout everywhere.
template <class T, std::size_t = sizeof(T*)>
struct alignas(8) WidePointer {
  T* pointer = nullptr;
};
template <class T>
struct alignas(8) WidePointer<T, 4> {
  T* pointer = nullptr;
  std::uint32_t upper_half = 0;
};

/// `count` items follow this header, and then a zero byte. There is none for no items.
struct alignas(8) Blob {
  std::uint64_t count;
  std::size_t checked_count() const {
    if (count == 0) [[unlikely]] {
      throw_unloaded();
    }
    return static_cast<std::size_t>(count);
  }
  const std::byte* items() const { return bytes_of(*this) + sizeof(Blob); }
};

template <std::size_t Size>
struct Literal : Blob {
  constexpr Literal(const char (&text)[Size]) : Blob{Size - 1} {
    for (std::size_t index = 0; index < Size; ++index) letters[index] = text[index];
  }
  char letters[Size]{};
};

/// A call also looks in the namespaces of its arguments' bases, so this one holds no function.
namespace base {
template <class T>
class BlobView {
 public:
  constexpr BlobView() = default;
  constexpr explicit BlobView(const Blob* blob) : blob_{blob} {}

  std::size_t size() const { return blob() == nullptr ? 0 : blob()->checked_count(); }
  bool empty() const { return size() == 0; }
  const T* begin() const { return blob() == nullptr ? nullptr : objects_at<T>(blob()->items()); }
  const T* end() const { return begin() + size(); }

 private:
  PREFAB_INLINE const Blob* blob() const { return blob_.pointer; }

  WidePointer<const Blob> blob_;
};
}  // namespace base

struct PrefabSlot;
}  // namespace detail

/// A `string`. Make one with `Registry::text` or `text_literal`.
class Text : public detail::base::BlobView<char> {
 public:
  using BlobView::BlobView;
  std::string_view view() const { return {c_str(), size()}; }
  const char* c_str() const { return empty() ? "" : begin(); }

  friend bool operator==(Text left, Text right) {
    return left.begin() == right.begin() || left.view() == right.view();
  }
  friend bool operator==(Text left, std::string_view right) { return left.view() == right; }
};

std::ostream& operator<<(std::ostream& out, Text text);

/// An `asset`: a path with `/` between its parts. The empty path is null.
class Asset : public Text {
 public:
  constexpr Asset() = default;
  constexpr explicit Asset(Text path) : Text(path) {}
  explicit operator bool() const { return !empty(); }
};

/// Text that lives in the program itself: `text_literal<"idle">`. Fit for a default member value.
template <detail::Literal Letters>
inline constexpr Text text_literal{Letters.count == 0 ? nullptr : &Letters};

/// A `prefab` field. It names whichever version of that prefab is loaded now, if any, and converts
/// to `Prefab`. Make one with `Registry::prefab`.
class PrefabRef {
 public:
  constexpr PrefabRef() = default;
  constexpr explicit PrefabRef(detail::PrefabSlot* slot) : slot_{slot} {}

  /// True unless null.
  explicit operator bool() const { return slot_.pointer != nullptr; }
  /// Empty for null.
  std::string_view name() const;
  friend constexpr bool operator==(PrefabRef left, PrefabRef right) {
    return left.slot_.pointer == right.slot_.pointer;
  }

 private:
  friend detail::PrefabSlot* slot_of(PrefabRef prefab) { return prefab.slot_.pointer; }
  detail::WidePointer<detail::PrefabSlot> slot_;
};

/// Prints its name.
std::ostream& operator<<(std::ostream& out, PrefabRef prefab);

/// A `list<T>` with no capacity. Make one with `Registry::list`.
template <class T>
class List : public detail::base::BlobView<T> {
 public:
  using detail::base::BlobView<T>::BlobView;
  const T& operator[](std::size_t index) const {
    detail::expect(index < this->size(), "an index is past the end of a list");
    return this->begin()[index];
  }
};

template <class T>
struct MapEntry {
  Text key;
  T value;
};

/// A `map<T>`, sorted by the bytes of its keys. Make one with `Registry::map`.
template <class T>
class Map : public detail::base::BlobView<MapEntry<T>> {
 public:
  using detail::base::BlobView<MapEntry<T>>::BlobView;

  /// Null if there is no such key.
  const T* find(std::string_view key) const {
    const MapEntry<T>* first = this->begin();
    const MapEntry<T>* last = this->end();
    while (first != last) {
      const MapEntry<T>* middle = first + (last - first) / 2;
      const int order = middle->key.view().compare(key);
      if (order == 0) return &middle->value;
      if (order < 0) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return nullptr;
  }
};

}  // namespace prefab
