#include <prefab/bundle/detail/kept_sources.hpp>

#include <algorithm>

#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/metadata.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

bool stays_inside(const std::string& name) {
  const std::string steps = '/' + name + '/';
  return std::ranges::none_of(std::array{"//", "/./", "/../", "\\"},
                              [&](const char* part) { return steps.find(part) != steps.npos; }) &&
         std::ranges::none_of(name, [](char letter) { return letter == ':' || letter == '\0'; });
}

}  // namespace

Result<std::vector<std::byte>> pack_sources(std::vector<KeptSource> sources, int level) {
  return catch_refusal([&] {
    std::sort(sources.begin(), sources.end());
    std::vector<SourceFileRecord> records;
    std::string texts;
    for (const KeptSource& source : sources) {
      if (!stays_inside(source.name))
        refuse(ErrorCode::invalid_argument, "cannot keep a source called " + quote(source.name));
      records.push_back({source.name, source.is_table, source.bytes.size()});
      texts += source.bytes;
    }
    texts.resize((texts.size() + 7) / 8 * 8);
    const std::string table = write_source_files(records);
    const std::span<const std::byte> stream = std::as_bytes(std::span(texts));
    return pack(std::as_bytes(std::span(table)), {&stream, 1}, level, 2);
  });
}

Result<std::vector<KeptSource>> unpack_sources(std::span<const std::byte> bundle,
                                               std::uint64_t max_bytes) {
  return catch_refusal([&] {
    const std::span<const std::byte> envelope = second_envelope(bundle);
    if (envelope.empty()) refuse(ErrorCode::not_found, "it has no kept sources");
    const Body body = unpack(envelope, nullptr, max_bytes);
    Budget budget(max_bytes);
    std::span<const std::byte> texts = body.streams;
    std::vector<KeptSource> sources;
    for (SourceFileRecord& record : read_source_files(body.metadata, budget)) {
      require_sound(stays_inside(record.name), "the name of a kept source leads outside them");
      require_sound(record.is_table <= 1, "a kept source is of an unknown kind");
      require_sound(record.size <= texts.size(), "a kept source reaches past their end");
      budget.spend(sizeof(KeptSource));
      const std::size_t size = to_size(record.size);
      std::string bytes(size, '\0');
      std::ranges::copy(texts.first(size), std::as_writable_bytes(std::span(bytes)).begin());
      texts = texts.subspan(size);
      sources.push_back({std::move(record.name), record.is_table != 0, std::move(bytes)});
    }
    require_sound(texts.size() < 8, "there are bytes left over after its kept sources");
    return sources;
  });
}

}  // namespace prefab::detail
