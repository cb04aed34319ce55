#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <prefab/schedule/detail/system.hpp>

namespace prefab::detail {

/// One system's part in a frame: its chunks, and what they produce. Where the chunks begin depends
/// on the world alone, which is why the number of threads changes nothing.
class Task {
 public:
  Task(const Declaration& declaration, std::unique_ptr<System> system)
      : name_(declaration.name),
        system_(std::move(system)),
        chunk_rows_(declaration.chunk_rows),
        skips_refused_calls_(declaration.skip_refused_calls) {}

  /// Drops what the last frame left over, and counts this one's chunks.
  void prepare(Frame& frame);
  std::size_t chunk_count() const { return chunk_count_; }
  /// Threads may run different chunks at once.
  void run(Frame& frame, std::size_t chunk);
  void forget_changes() { system_->forget_changes(); }
  /// It is not to run in this frame.
  void skip();
  /// One that is switched off has no chunks, and holds nobody up.
  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  bool is_enabled() const { return is_enabled_; }

  bool is_skipped() const { return is_skipped_; }
  /// Why it could not be prepared, or else the error of its first chunk that failed.
  const Error* error() const;
  /// Empty if it failed.
  std::span<ChunkOutput> outputs();

 private:
  Result<> run_row_by_row(Frame& frame, std::size_t first, std::size_t last, ChunkOutput& output);
  void expect_world_unchanged(Frame& frame) const;

  std::string name_;
  std::unique_ptr<System> system_;
  std::size_t chunk_rows_;  ///< With 0, all rows are one chunk.
  bool skips_refused_calls_;
  std::size_t rows_ = 0;
  std::size_t chunk_count_ = 0;
  bool is_enabled_ = true;
  bool is_skipped_ = false;
  std::optional<Error> unprepared_;
  /// Never shrinks, so that each chunk keeps its memory.
  std::vector<ChunkOutput> outputs_;
};

}  // namespace prefab::detail
