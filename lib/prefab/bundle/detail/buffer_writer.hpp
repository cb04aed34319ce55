#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <prefab/bundle/detail/value_writer.hpp>
#include <prefab/command/detail/buffer_data.hpp>

namespace prefab::detail {

/// Writes buffers that are relative and self-contained, each distinct one once.
class BufferWriter {
 public:
  BufferWriter(Metadata& metadata, ValueWriter& values) : metadata_(metadata), values_(values) {}

  /// Adds it after its sub-buffers, and gives its index. It must outlive this writer.
  std::uint32_t add(const BufferData& data);

  /// By index.
  const std::deque<StreamWriter>& streams() const { return streams_; }

 private:
  BufferRecord add_parameters(StreamWriter& stream, const BufferData& data);
  FormulaRecord add_formula(StreamWriter& stream, const Formula& formula);
  void add_flat(StreamWriter& stream, const Flat& flat);
  void add_column(StreamWriter& stream, const FlatColumn& column, std::size_t rows);
  void add_commands(StreamWriter& stream, const BufferData& data);
  CommandRecord record_of(const BufferData& data, const PackedCommand& command);
  void add_operand(StreamWriter& stream, const BufferData& data, std::size_t index);
  std::uint32_t keep_once(BufferRecord record, StreamWriter stream);

  Metadata& metadata_;
  ValueWriter& values_;
  std::deque<StreamWriter> streams_;
  std::unordered_map<const BufferData*, std::uint32_t> by_address_;
  std::unordered_multimap<std::string_view, std::uint32_t> by_content_;
  std::vector<std::byte> scratch_;
};

}  // namespace prefab::detail
