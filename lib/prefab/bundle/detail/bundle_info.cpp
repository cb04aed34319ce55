#include <prefab/bundle/detail/bundle_info.hpp>

#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/type_records.hpp>

namespace prefab::detail {

Result<BundleInfo> read_bundle_info(std::span<const std::byte> bytes, const LoadOptions& options) {
  return catch_refusal([&] {
    // The caller keeps the bytes alive, so this owns nothing; it only spares a copy of them.
    const std::shared_ptr<const void> borrowed(std::shared_ptr<void>(), bytes.data());
    const Body body = unpack(bytes, borrowed, options.max_bytes);
    Budget budget(options.max_bytes);
    LoadedMetadata metadata = read_metadata(body.metadata, body.header.version, budget);
    Schema schema = schema_from(metadata.types);
    if (const Result<std::unique_ptr<Registry>> sound = make_registry(schema); !sound) {
      damaged("in its table of types, " + sound.error().message);
    }
    const Header& header = body.header;
    return BundleInfo{header.version,
                      header.compression != Compression::none,
                      header.body_size,
                      header.metadata_size,
                      std::move(schema),
                      std::move(metadata.layer),
                      bytes.size() - sizeof(Header) - header.stored_size};
  });
}

}  // namespace prefab::detail
