#include <prefab/schedule/detail/task.hpp>

#include <fmt/format.h>

#include <prefab/core/detail/failure.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/structure.hpp>

namespace prefab::detail {

WorldStamp WorldStamp::of(World& world) {
  const Structure& structure = structure_of(world);
  return {structure.version,
          structure.events.this_frame.byte_size() + structure.events.next_frame.byte_size()};
}

void Task::prepare(Frame& frame) {
  for (ChunkOutput& output : std::span(outputs_).first(chunk_count_)) {
    if (!output.recorder.empty()) output.recorder.clear();
    output.this_frame.clear();
    output.next_frame.clear();
    output.error.reset();
    output.refused_calls.clear();
  }
  chunk_count_ = 0;
  is_skipped_ = false;
  unprepared_.reset();
  if (!is_enabled_) return;
  const Result<> prepared = guarded([&]() -> Result<> {
    rows_ = system_->prepare(frame);
    if (rows_ == 0) return {};
    const std::size_t count = chunk_rows_ == 0 ? 1 : (rows_ - 1) / chunk_rows_ + 1;
    while (outputs_.size() < count) outputs_.emplace_back(frame.world.registry());
    chunk_count_ = count;
    return {};
  });
  if (!prepared) unprepared_ = prepared.error();
}

void Task::run(Frame& frame, std::size_t chunk) {
  const std::size_t first = chunk * chunk_rows_;
  const std::size_t last = chunk + 1 == chunk_count_ ? rows_ : first + chunk_rows_;
  ChunkOutput& output = outputs_[chunk];
  const Result<> ran = guarded([&] {
    return skips_refused_calls_ ? run_row_by_row(frame, first, last, output)
                                : system_->run(frame, first, last, output);
  });
  if (!ran) output.error = ran.error();
  expect_world_unchanged(frame);
}

// This tells whose call was refused, at no cost to the loops of the systems that do not ask.
Result<> Task::run_row_by_row(Frame& frame, std::size_t first, std::size_t last,
                              ChunkOutput& output) {
  Recording& recording = recording_of(output.recorder);
  recording.skips_refused_calls = true;
  recording.refused_calls.clear();
  for (std::size_t row = first; row < last; ++row) {
    if (Result<> ran = system_->run(frame, row, row + 1, output); !ran) return ran;
    for (Error& error : recording.refused_calls)
      output.refused_calls.emplace_back(system_->entity_at(row), std::move(error));
    recording.refused_calls.clear();
  }
  return {};
}

// A lambda can capture the world, and its parameters then no longer say all that it touches.
void Task::expect_world_unchanged(Frame& frame) const {
  const auto blame = [this](const char* deed, const char* cure) {
    panic(fmt::format("{} while the system {} ran; a system takes {} for that", deed, quote(name_),
                      cure)
              .c_str());
  };
  const WorldStamp now = WorldStamp::of(frame.world);
  if (now.structure != frame.at_start.structure)
    blame("the world's structure changed", "Recorder&");
  if (now.queued_bytes != frame.at_start.queued_bytes) {
    blame("an event was raised on the world", "EventOutput<...>");
  }
}

void Task::skip() {
  is_skipped_ = true;
  chunk_count_ = 0;
  unprepared_.reset();
}

const Error* Task::error() const {
  if (unprepared_) return &*unprepared_;
  for (const ChunkOutput& output : std::span(outputs_).first(chunk_count_)) {
    if (output.error) return &*output.error;
  }
  return nullptr;
}

std::span<ChunkOutput> Task::outputs() {
  return std::span(outputs_).first(error() == nullptr ? chunk_count_ : 0);
}

}  // namespace prefab::detail
