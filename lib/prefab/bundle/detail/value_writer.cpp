#include <prefab/bundle/detail/value_writer.hpp>

#include <algorithm>
#include <limits>

#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

void require_shallow(const Type& type, std::uint32_t depth) {
  if (depth > max_value_depth) {
    refuse(ErrorCode::limit, "a " + type.name + " is nested past the limit of 1024 levels");
  }
}

}  // namespace

std::uint32_t ValueWriter::reference(const Type& type) {
  if (type.kind == Kind::opaque) {
    refuse(ErrorCode::invalid_command, type.name + " has no schema, so it cannot be baked");
  }
  const auto [found, is_new] =
      references_.try_emplace(&type, static_cast<std::uint32_t>(referenced_.size()));
  if (is_new) {
    referenced_.push_back(&type);
    metadata_.references.push_back(type.name);
  }
  return found->second;
}

std::uint32_t ValueWriter::text(std::string_view text) {
  if (text.empty()) return 0;
  const auto [found, is_new] =
      texts_.try_emplace(text, static_cast<std::uint32_t>(texts_.size() + 1));
  if (is_new) {
    if (!is_utf8(text))
      refuse(ErrorCode::invalid_argument, "the text " + quote(text) + " is not UTF-8");
    metadata_.texts.emplace_back(text);
  }
  return found->second;
}

void ValueWriter::add_values(StreamWriter& stream, const Type& type, const std::byte* values,
                             std::size_t count) {
  if (type.size != 0)
    encode(type, {values, count, type.size}, stream.add_piece(count * type.size), 0);
}

std::uint32_t ValueWriter::encode(const Type& type, const Items& values, std::byte* to,
                                  std::uint32_t above) {
  std::uint32_t depth = 0;
  for (std::size_t row = 0; row < values.count; ++row) {
    std::byte* value = to + row * values.stride;
    copy_canonical(type, values[row], value);
    walk(type, value, has_handle, [&](const Type& part, std::uint32_t offset) {
      std::byte* handle = value + offset;
      if (part.kind == Kind::string || part.kind == Kind::asset) {
        store(handle, std::uint64_t{text(load<Text>(handle).view())});
      } else if (part.kind == Kind::prefab) {
        store(handle, std::uint64_t{text(load<PrefabRef>(handle).name())});
      } else if (part.kind == Kind::list || part.kind == Kind::map) {
        const WrittenList written = list(part, handle, above);
        store(handle, written.handle);
        depth = std::max(depth, written.depth);
      }
    });
  }
  // This follows handles, so it waits until their depth is known to be within the limit.
  if (const Problem problem = check_values(type, values, &checked_)) {
    refuse(ErrorCode::invalid_argument, type.name + *problem);
  }
  return depth;
}

ValueWriter::WrittenList ValueWriter::list(const Type& type, const std::byte* handle,
                                           std::uint32_t above) {
  const Items items = items_of(type, handle);
  if (items.count == 0) return {};
  const std::pair address(&type, items.first);
  if (const auto found = lists_by_address_.find(address); found != lists_by_address_.end()) {
    return found->second;
  }
  const WrittenList written = add_list(type, items, above);
  lists_by_address_.emplace(address, written);
  return written;
}

ValueWriter::WrittenList ValueWriter::add_list(const Type& type, const Items& items,
                                               std::uint32_t above) {
  const std::uint32_t levels = 1 + type.item->detail.depth;
  require_shallow(type, above + levels);
  if (items.count > std::numeric_limits<std::uint32_t>::max()) {
    refuse(ErrorCode::limit, "a " + type.name + " has more than 2^32 - 1 items");
  }
  std::string encoded(items.count * items.stride, '\0');
  std::byte* bytes = std::as_writable_bytes(std::span(encoded)).data();
  const std::size_t key_size = type.kind == Kind::map ? map_value_offset : 0;
  for (std::size_t row = 0; key_size != 0 && row < items.count; ++row) {
    store(bytes + row * items.stride, std::uint64_t{text(load<Text>(items[row]).view())});
  }
  const Items values{items.first + key_size, items.count, items.stride};
  const std::uint32_t depth = levels + encode(*type.item, values, bytes + key_size, above + levels);
  require_shallow(type, depth);

  const auto [found, is_new] =
      lists_by_content_.try_emplace({&type, std::move(encoded)}, metadata_.lists.size() + 1);
  if (is_new) {
    metadata_.lists.push_back({reference(type), static_cast<std::uint32_t>(items.count)});
    list_stream_.add_all(std::span(found->first.second));
  }
  return {found->second, depth};
}

}  // namespace prefab::detail
