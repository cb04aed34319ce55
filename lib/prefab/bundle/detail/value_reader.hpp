#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <prefab/bundle/detail/stream.hpp>
#include <prefab/bundle/detail/type_records.hpp>
#include <prefab/core/detail/arena.hpp>
#include <prefab/schema/detail/streamed_data.hpp>
#include <prefab/schema/detail/validation.hpp>

namespace prefab::detail {

/// Reads a bundle's values, turns their handles into a registry's, and checks all but their
/// entities.
class ValueReader {
 public:
  /// Takes the shared lists from the start of `stream`. Nothing is added to the registry's data
  /// until the bundle's types are known to be the game's.
  ValueReader(const Registry& registry, const LoadedMetadata& metadata, StreamReader& stream,
              Budget& budget, bool is_streamed = false);

  /// Where the texts and lists lie, unless that is in the registry.
  const std::shared_ptr<StreamedData>& streamed() const { return streamed_; }
  const Registry& registry() const { return registry_; }
  StreamReader& stream() { return stream_; }
  const Type& type(std::uint32_t reference) const { return types_[reference]; }
  Text text(std::uint64_t handle) const;

  /// The stream's bytes are writable, and nothing will read them again.
  void allow_changing_the_stream() { changes_stream_ = true; }
  /// From now on it is given only values that it has taken before.
  void start_rereading() { is_rereading_ = true; }
  /// Takes a piece of `count` values. They stay in the stream, unless they hold handles and it may
  /// not be changed: then they are copied into `arena`.
  const std::byte* take_values(const Type& type, std::uint32_t count, Arena& arena);

  /// For a value that the game's ranges or choices rule out.
  [[noreturn]] void refuse_value(std::string_view problem) const;

  /// Those that were read so far.
  std::vector<Asset> assets() const;

 private:
  struct TextEntry {
    Text text;
    PrefabRef prefab;
    bool is_asset = false;
  };

  /// How deep a value's lists go, and its size if they were all written out in place.
  struct Extent {
    std::uint32_t depth = 0;
    std::uint64_t weight = 0;
  };

  struct ListEntry {
    const Type* type;
    const Blob* blob;
    Extent extent;
  };

  /// A part of a value that has a handle to fix, or something to check.
  struct Part {
    const Type* type;
    const Range* range;  ///< If not null, this is what it is checked against.
    std::uint32_t offset;
    Kind kind;
    std::uint8_t size = 0;      ///< Of a bool or an enum,
    std::uint16_t choices = 0;  ///< for which all numbers below this are good.
  };
  /// Most of a game's bundle is single values of a few types, most of whose fields need nothing.
  /// So the parts that do are listed once for each type, with structs taken apart.
  struct PartsOfType {
    bool is_listed = false;
    std::span<const Part> with_handles;
    std::span<const Part> to_check;
  };

  const PartsOfType& parts_of(const Type& type);
  void add_parts_of(const Type& type);
  void list_parts(const Type& type, std::uint32_t offset, std::uint32_t traits);
  std::size_t size_of_blobs(const LoadedMetadata& metadata) const;
  const Blob* keep(std::span<const std::byte> items, std::size_t count);
  void take_list(const ListRecord& record, Arena& scratch);
  void fix_keys(std::byte* entries, std::size_t count, std::size_t stride) const;
  Extent fix_handles(const Type& type, std::byte* values, std::size_t count, std::size_t stride);
  void fix_text(Kind kind, std::byte* handle);
  Extent fix_list(const Type& type, std::byte* handle) const;
  void check(const Type& type, const Items& values);

  const Registry& registry_;
  StreamReader& stream_;
  Budget& budget_;
  TypeMap types_;
  std::shared_ptr<StreamedData> streamed_;
  std::vector<TextEntry> texts_;  ///< By handle.
  std::vector<ListEntry> lists_;
  std::vector<PartsOfType> parts_by_type_;  ///< By its id.
  Arena parts_;
  std::vector<Part> listed_;  ///< Scratch space.
  CheckedLists checked_;
  bool changes_stream_ = false;
  bool is_rereading_ = false;
};

}  // namespace prefab::detail
