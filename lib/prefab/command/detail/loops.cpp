#include <prefab/command/detail/loops.hpp>

#include <algorithm>
#include <array>
#include <memory>

#include <prefab/command/detail/call_runs.hpp>
#include <prefab/core/detail/platform_memory.hpp>

namespace prefab::detail {
namespace {

constexpr std::size_t most_steps = 32;

/// One entity's commands, the last first.
struct RowShape {
  std::array<std::pair<Operation, const Type*>, most_steps> steps{};
  std::size_t count = 0;
  bool operator==(const RowShape&) const = default;
};

/// Takes the last bind and all after it off `commands`. Gives no steps unless a loop can hold them.
RowShape take_last_row(std::span<const PackedCommand>& commands) {
  RowShape shape;
  for (std::size_t seen = 0; seen < most_steps && !commands.empty(); ++seen) {
    const PackedCommand& command = commands.back();
    commands = commands.first(commands.size() - 1);
    if (command.operation == Operation::bind) return shape;
    if (command.operation == Operation::reserve) continue;
    const bool is_plain_add = command.operation == Operation::add && !command.borrowed &&
                              is_plain_component(*command.type);
    if (!is_plain_add && command.operation != Operation::remove) break;
    shape.steps[shape.count++] = {command.operation, command.type};
  }
  return {};
}

void push_row(std::vector<PackedCommand>& commands, std::span<const LoopStep> steps,
              const std::byte* row) {
  commands.emplace_back(Operation::bind).entity = load<Entity>(row);
  for (const LoopStep& step : steps) {
    PackedCommand& command = commands.emplace_back(step.operation);
    command.type = step.type;
    if (step.operation == Operation::add) command.data = row + step.offset;
  }
}

}  // namespace

void Loops::clear() {
  open_ = {};
  loops_.clear();
  hidden_commands_ = 0;
}

void Loops::prepare_step(bool starts_row, Operation operation, const Type* type,
                         std::uint64_t key) {
  LoopStep& step = starts_row ? *open_.first : *open_.step;
  if (step.operation != operation || step.type != type || type == nullptr) return;
  step.key = key;
  if (starts_row) make_room(open_.next - rows_.data(), loops_.back().stride);
}

void Loops::make_room(std::size_t used, std::size_t stride) {
  if (used + stride > capacity_) {
    const std::size_t capacity = std::max((used + stride) * 2, std::size_t{4096});
    AlignedBytes larger(capacity, alignof(Entity));
    prefer_huge_pages(larger.data(), capacity);
    copy_bytes(larger.data(), rows_.data(), used);
    rows_ = std::move(larger);
    capacity_ = capacity;
  }
  open_.next = rows_.data() + used;
  open_.last_room = rows_.data() + capacity_ - stride;
}

void Loops::open_if_repeated(std::vector<PackedCommand>& commands, Arena& arena,
                             std::uint32_t entity_count) {
  if (commands.empty() || commands.back().operation == run_of_calls) return;
  std::span<const PackedCommand> earlier = commands;
  const RowShape shape = take_last_row(earlier);
  if (shape.count == 0 || shape != take_last_row(earlier)) return;

  auto* const steps = objects_at<LoopStep>(arena.allocate((shape.count + 1) * sizeof(LoopStep)));
  std::uninitialized_default_construct_n(steps, shape.count + 1);
  Loop loop{.steps = {steps, shape.count}, .stride = sizeof(Entity)};
  for (std::size_t index = 0; index < shape.count; ++index) {
    const auto [operation, type] = shape.steps[shape.count - 1 - index];
    steps[index] = {operation, type, loop.stride};
    if (operation == Operation::add) loop.stride += type->size;
  }
  if (!loops_.empty()) {
    loop.first_byte = loops_.back().first_byte + loops_.back().count * loops_.back().stride;
  }
  if (const std::size_t closed = commands.size() + shape.count + 2; closed > commands.capacity()) {
    commands.reserve(closed * 2);
  }
  open_.spare_row = arena.allocate(loop.stride);
  make_room(loop.first_byte, loop.stride);
  loops_.push_back(loop);
  open_.first = steps;
  open_.step = open_.last = steps + shape.count;
  open_.entity_count = entity_count;
}

void Loops::close(std::vector<PackedCommand>& commands, std::uint32_t entity_count) noexcept {
  const Open open = std::exchange(open_, {});
  Loop& loop = loops_.back();
  if (entity_count != open.entity_count) {
    commands.emplace_back(Operation::reserve).number = entity_count - open.entity_count;
  }
  loop.place = commands.size();
  if (const std::size_t bytes = open.next - rows(loop); bytes != 0) {
    loop.count = (bytes - 1) / loop.stride;
    const std::size_t whole = loop.count * loop.stride;
    copy_bytes(open.spare_row, rows(loop) + whole, bytes - whole);
    push_row(commands, {open.first, open.step}, open.spare_row);
  }
  hidden_commands_ += loop.command_count();
  if (loop.count == 0) loops_.pop_back();
}

void Loops::spell_out(std::vector<PackedCommand>& commands) {
  if (hidden_commands_ == 0) return;
  std::vector<PackedCommand> all;
  all.reserve(commands.size() + hidden_commands_);
  const PackedCommand* rest = commands.data();
  for (Loop& loop : loops_) {
    const PackedCommand* const place = commands.data() + loop.place;
    all.insert(all.end(), std::exchange(rest, place), place);
    loop.place = all.size();
    for (std::size_t row = 0; row < loop.count; ++row) {
      push_row(all, loop.steps, rows(loop) + row * loop.stride);
    }
    loop.spelt_out = all.size() - loop.place;
  }
  all.insert(all.end(), rest, std::as_const(commands).data() + commands.size());
  commands = std::move(all);
  hidden_commands_ = 0;
}

void Loops::swap(Loops& other) noexcept {
  std::swap(open_, other.open_);
  std::swap(loops_, other.loops_);
  std::swap(rows_, other.rows_);
  std::swap(capacity_, other.capacity_);
  std::swap(hidden_commands_, other.hidden_commands_);
}

}  // namespace prefab::detail
