#include <prefab/bundle/bake.hpp>

#include <algorithm>
#include <map>

#include <prefab/bundle/detail/buffer_writer.hpp>
#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/prefab_name.hpp>
#include <prefab/bundle/detail/type_records.hpp>

namespace prefab {
namespace detail {
namespace {

constexpr int highest_level = 22;

std::map<std::string_view, Buffer> sort_by_name(std::span<const NamedBuffer> prefabs) {
  std::map<std::string_view, Buffer> sorted;
  for (const auto& [name, buffer] : prefabs) {
    check_prefab_name(name);
    if (!sorted.emplace(name, buffer).second) {
      refuse(ErrorCode::already_exists, "two prefabs are called " + quote(name));
    }
    if (&buffer.registry() != &prefabs.front().buffer.registry()) {
      refuse(ErrorCode::invalid_argument, "the prefabs " + quote(prefabs.front().name) + " and " +
                                              quote(name) + " are of different registries");
    }
  }
  return sorted;
}

/// Made before flattening, after which no command could be named.
void check_bakeable(const BufferData& data) {
  require_relative(data).value();
  require_self_contained(data).value();
  for (std::size_t index = 0; index < data.commands.size(); ++index) {
    const Type* type = data.commands[index].type;
    if (type != nullptr && type->kind == Kind::opaque) {
      refuse(ErrorCode::invalid_command,
             describe_command(data, index) + " uses a type that has no schema");
    }
  }
}

std::vector<std::byte> write_bundle(std::span<const NamedBuffer> prefabs,
                                    const BakeOptions& options, Metadata metadata) {
  if (options.level < 0 || options.level > highest_level) {
    refuse(ErrorCode::invalid_argument,
           "the compression level is " + std::to_string(options.level) + ", not from 0 to 22");
  }
  std::map<std::string_view, Buffer> sorted = sort_by_name(prefabs);
  ValueWriter values(metadata);
  BufferWriter buffers(metadata, values);
  for (auto& prefab : sorted) {
    within([&] { return "cannot bake the prefab " + quote(prefab.first); },
           [&] {
             Buffer& buffer = prefab.second;
             check_bakeable(data_of(buffer));
             if (options.flatten && !data_of(buffer).first_effect)
               buffer = buffer.flatten().value();
             metadata.prefabs.push_back({prefab.first, buffers.add(data_of(buffer))});
           });
  }
  metadata.types = describe_types(values.referenced());

  std::vector<std::span<const std::byte>> streams{values.list_stream()};
  for (const StreamWriter& stream : buffers.streams()) streams.push_back(stream.bytes());
  const std::string encoded = write_metadata(metadata);
  return pack(std::as_bytes(std::span(encoded)), streams, options.level, metadata.version);
}

}  // namespace

Result<std::vector<std::byte>> bake_layer(std::span<const NamedBuffer> prefabs,
                                          const BakeOptions& options, LayerRecord record,
                                          std::span<const std::byte> sources) {
  return catch_refusal([&] {
    Metadata metadata;
    const bool is_save = std::ranges::count(prefabs, save_details_name, &NamedBuffer::name) != 0;
    if (is_save || !record.empty() || !sources.empty()) metadata.version = 2;
    metadata.layer = std::move(record);
    std::vector<std::byte> file = write_bundle(prefabs, options, std::move(metadata));
    file.insert(file.end(), sources.begin(), sources.end());
    return file;
  });
}

}  // namespace detail

Result<std::vector<std::byte>> bake(std::span<const NamedBuffer> prefabs,
                                    const BakeOptions& options) {
  return detail::bake_layer(prefabs, options, {}, {});
}

}  // namespace prefab
