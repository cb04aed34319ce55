#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prefab/command/command.hpp>
#include <prefab/command/parameter.hpp>
#include <prefab/core/result.hpp>
#include <prefab/schema/registry.hpp>

namespace prefab {

namespace detail {
struct BufferData;
}

/// A sealed list of commands, from `Recorder::seal` or a bundle. It never changes, is cheap to copy
/// and may be shared between threads. Its registry must outlive it.
class Buffer {
 public:
  /// Valid while any copy of the buffer lives.
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Command;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Command;

    Iterator() = default;
    Command operator*() const;
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    Iterator operator++(int) { return {data_, index_++}; }
    friend bool operator==(Iterator, Iterator) = default;

   private:
    friend class Buffer;
    Iterator(const detail::BufferData* data, std::size_t index) : data_(data), index_(index) {}

    const detail::BufferData* data_ = nullptr;
    std::size_t index_ = 0;
  };

  explicit Buffer(std::shared_ptr<const detail::BufferData> data) : data_(std::move(data)) {}

  const Registry& registry() const;
  /// The commands that a recording turns into may differ between releases; their effect does not.
  Iterator begin() const { return {data_.get(), 0}; }
  Iterator end() const;

  /// It names no real entity, so it can be replayed again, in any world of its registry.
  bool is_relative() const;
  /// It borrows nothing, and neither do its sub-buffers.
  bool is_self_contained() const;
  bool is_flat() const;

  /// How many entities one replay creates, those of sub-buffers included. They are numbered in the
  /// order of reservation, which for a compiled prefab is pre-order. Flattening keeps the numbers.
  std::uint32_t entity_count() const;
  /// The number of the entity at a path of names from the first one, such as `left/barrel`.
  Result<std::uint32_t> find(std::string_view path) const;
  /// The path of each entity, by number: `/` for a root, `/left/barrel` below it.
  Result<std::vector<std::string>> paths() const;

  /// In the order of their declaration. Valid while any copy of the buffer lives.
  std::span<const ParameterInfo> parameters() const;
  /// Fails if there is none of that name, or if `T` is not its type.
  template <class T>
  Result<Parameter<T>> parameter(std::string_view name) const {
    detail::require_copyable<T>();
    Result<ParameterId> found = find_parameter(name, detail::expression_of<T>(), sizeof(T));
    if (!found) return found.error();
    return Parameter<T>{*found};
  }

  /// The same prefab as a few wide commands, with its sub-buffers folded in. The buffer must be
  /// relative, and must neither destroy nor use an extension. Borrowed payloads are copied.
  Result<Buffer> flatten() const;

  /// A listing of the commands, one to a line, for a person to read. Its form may change.
  std::string to_string() const;

 private:
  friend const detail::BufferData& data_of(const Buffer& buffer) { return *buffer.data_; }
  friend const std::shared_ptr<const detail::BufferData>& owner_of(const Buffer& buffer) {
    return buffer.data_;
  }
  Result<ParameterId> find_parameter(std::string_view name, const std::string& expression,
                                     std::size_t size) const;

  std::shared_ptr<const detail::BufferData> data_;
};

}  // namespace prefab
