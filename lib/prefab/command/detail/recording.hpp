// The recorder's type-erased core. It checks each command as it comes, so that sealing has little
// left to do; the commonest commands are inline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/detail/buffer_data.hpp>

namespace prefab {
struct CallOptions;
struct EntityRange;
class Prefab;
}  // namespace prefab

namespace prefab::detail {

class Recording {
 public:
  explicit Recording(const Registry& registry);

  const BufferData& data() const { return data_; }
  bool empty() const { return data_.commands.empty() && !error_; }
  void clear();
  /// Makes the checks that need the whole buffer, and gives the first mistake of all.
  Result<> finish();
  BufferData take();
  /// Keeps the first mistake, as one of the command that would come next.
  void fail(std::string_view problem, ErrorCode code = ErrorCode::invalid_command);

  /// Null, with the mistake kept, if the schema lacks it. Members that take a `Type*` accept that.
  template <class T>
  const Type* type_of() {
    require_copyable<T>();
    const Type* type = data_.registry->find<T>();
    if (type == nullptr) [[unlikely]] {
      fail_unknown(type_name<T>());
    }
    return type;
  }

  std::uint32_t reserve(std::uint32_t count) {
    const std::uint32_t first = data_.entity_count;
    if (count > max_buffer_entities - first) [[unlikely]] {
      fail("it passes the limit of 2^28 entities in a buffer", ErrorCode::limit);
      return first;
    }
    if (!data_.loops.is_open()) push(Operation::reserve).number = count;
    data_.entity_count += count;
    data_.call_runs.have_all_entities = false;
    return first;
  }

  void bind(Entity entity) {
    close_loop();
    if (entity == bound_) return;
    if (!needs_no_note(entity)) [[unlikely]] {
      note_and_bind(entity);
      return;
    }
    push(Operation::bind).entity = entity;
    bound_ = entity;
  }

  template <class T>
  void add(Entity entity, const T& value) {
    std::byte* place = step<T>(entity, Operation::add, data_size<T>);
    if (place == nullptr) {
      const Type* type = type_of<T>();
      if (type == nullptr || !is_plain_component(*type)) [[unlikely]] {
        const T copy = value;  // Or else `value` would have to be in memory on the fast path too.
        add(entity, type, detail::bytes_of(copy), false);
        return;
      }
      place = data_.arena.allocate(data_size<T>);
      bind(entity);
      PackedCommand& command = push(Operation::add);
      command.type = type;
      command.data = place;
    }
    if constexpr (data_size<T> != 0) detail::store(place, value);
  }
  void add(Entity entity, const Type* type, const std::byte* value, bool borrowed);

  template <class T>
  void remove(Entity entity) {
    if (step<T>(entity, Operation::remove, 0) != nullptr) return;
    const Type* type = type_of<T>();
    if (type == nullptr || type->role != Role::component) [[unlikely]] {
      remove(entity, type);
      return;
    }
    bind(entity);
    push(Operation::remove).type = type;
  }
  void remove(Entity entity, const Type* type);

  void set(Entity entity, const Type& type, std::uint32_t offset, const Type* part,
           std::uint32_t size, const std::byte* value);
  void set_member(Entity entity, const Type* type, std::uint32_t offset, std::uint32_t size,
                  const std::byte* value);
  void destroy(Entity entity);
  void set_parent(Entity entity, Entity parent);
  void name(Entity entity, std::string_view name);
  void raise(Entity source, const Type* type, const std::byte* value);
  void extension(Entity entity, std::string_view name, const Type* type, const std::byte* value);

  void patch_entity(std::uint32_t offset);
  void patch_parameter(std::uint32_t offset, ParameterId parameter, const Type* part,
                       std::uint32_t from);
  /// The same from a parameter or a formula, by its number as a source. With no `part`, all of it.
  void patch_source(std::uint32_t offset, std::uint32_t source, const Type* part = nullptr,
                    std::uint32_t from = 0);
  void patch_member(const Type* type, std::uint32_t offset, ParameterId parameter);

  ParameterId declare(std::string_view name, const Type& type, const std::byte* default_value,
                      const Range& range);
  ParameterId declare(std::string_view name, const std::string& expression, std::size_t size,
                      const std::byte* default_value, const Range& range);
  void constrain(ParameterId parameter, std::uint32_t offset, const Type& part, const Range& range,
                 std::string_view owner);
  void constrain(const SourcePart& part, const Range& range, std::string_view owner);
  void constrain(std::uint32_t source, const Range& range, std::string_view owner);
  /// Gives its number as a source. No parameter may be declared afterwards.
  std::uint32_t add_formula(Formula formula);

  /// For a recording that is to be sealed: `clear` keeps them. Their entities must be its own.
  OldNames& old_names() { return data_.old_names; }

  /// With this set, a call that is refused only adds to `refused_calls`, and gives dead entities.
  bool skips_refused_calls = false;
  std::vector<Error> refused_calls;

  EntityRange call(const Buffer& callee, const CallOptions& options);
  EntityRange call(Prefab callee, const CallOptions& options);
  /// Records a call as commands. `first` is the number of the first entity that the callee fills.
  void call(const Buffer& callee, std::uint32_t first, Entity parent, const Arguments& arguments,
            const std::vector<Forward>& forwards, std::optional<std::uint64_t> seed = {});

 private:
  /// How many commands go by between looks for a loop.
  static constexpr std::size_t look_interval = 64;

  /// Records an add or a remove as a step of a loop, if it is one, and gives its value's place.
  template <class T>
  PREFAB_INLINE std::byte* step(Entity entity, Operation operation, std::size_t size) {
    const std::uint64_t key = step_key(operation, type_key<T>);
    if (data_.loops.is_open()) {
      if (std::byte* place = known_step(entity, key, size)) [[likely]] {
        return place;
      }
    } else if (data_.commands.size() < next_look_) {
      return nullptr;
    }
    return new_step(entity, operation, type_key<T>, size);
  }
  PREFAB_INLINE std::byte* known_step(Entity entity, std::uint64_t key, std::size_t size) {
    if (std::memcmp(&entity, &bound_, sizeof entity) == 0)
      return data_.loops.continue_row(key, size);
    std::byte* place = needs_no_note(entity) ? data_.loops.start_row(entity, key, size) : nullptr;
    if (place != nullptr) bound_ = entity;
    return place;
  }
  std::byte* new_step(Entity entity, Operation operation, TypeKey type, std::size_t size);
  void close_loop() {
    if (data_.loops.is_open()) [[unlikely]] {
      data_.loops.close(data_.commands, data_.entity_count);
    }
  }

  bool needs_no_note(Entity entity) const {
    return is_relative(entity) ? is_own(data_, entity) : data_.first_real.has_value();
  }
  /// The index that the next command has once the buffer is sealed. No loop may be open.
  std::size_t next_index() const {
    return data_.commands.size() + data_.loops.hidden_commands() + data_.call_runs.hidden_commands;
  }
  PREFAB_INLINE PackedCommand& push(Operation operation) {
    return data_.commands.emplace_back(operation);
  }

  /// Records a command with a copy of `value`, before which `prefix` is kept.
  PackedCommand& push_value(Operation operation, const Type& type, const std::byte* value,
                            std::uint32_t size, const std::byte* prefix = nullptr);
  void patch_entities_in(const Type& type, const std::byte* value);
  void note_entity(Entity entity, std::size_t command);
  void note_and_bind(Entity entity);
  /// For a handler: the exception may have left half a command, which must never be run.
  [[noreturn]] void fail_and_rethrow();
  void note_extension(ExtensionUse use);
  bool accepts(const Type* type, Role role);
  void fail_unknown(std::string_view cpp_name);
  /// The command whose value a patch would apply to. If there is none, that is a mistake.
  std::optional<PackedCommand> patched_command();
  std::optional<std::uint32_t> index_of(ParameterId parameter);
  void pass(const BufferData& callee, std::uint32_t parameter, const std::byte* value,
            const std::vector<Forward>& forwards);
  void forward(const BufferData& callee, std::uint32_t parameter, const Forward& forward);
  const std::byte* value_just_added(Entity entity, const Type& type) const;
  void push_call(Call call, Entity parent);
  /// Null, with the mistake kept, if there is no such source.
  const Type* type_of_source(std::uint32_t source);
  /// What the call's arguments and formulas would be refused for, now or at the replay.
  Result<> try_call(const Buffer& callee, const CallOptions& options);
  /// The short ways work out no formulas, so such a callee is kept off them.
  bool tries_each_call_of(const BufferData& callee) const {
    return skips_refused_calls && !callee.formulas.empty();
  }
  EntityRange skip_call(Error error, std::uint32_t count, const CallOptions& options);
  // The ways of a call of a prefab, from the shortest on. Each hands what it cannot do to the next.
  template <bool ByPattern>
  EntityRange call_in_run(Prefab callee, const CallOptions& options);
  EntityRange call_alone(Prefab callee, const CallOptions& options);
  EntityRange call_apart(Prefab callee, const CallOptions& options);
  EntityRange look_up_and_call(Prefab callee, const CallOptions& options);
  EntityRange call(const Callee& callee, const CallOptions& options);
  /// Gives the equal one among the callees of runs, which it joins if need be.
  const Callee& admit(const Callee& callee);
  /// The prefab among those, if the version that is loaded now is there.
  const Callee* find_callee(Prefab prefab) const;
  void forget_runs();
  /// Records a call as a row of a run. Does nothing, and returns false, if something is wrong with
  /// it or it takes commands of its own.
  bool add_row(const Callee& callee, const CallOptions& options);
  /// As `ParameterTable::pack`, for the arguments at which that gives up, and which may yet be
  /// good.
  bool pack_with_care(const BufferData& callee, const Arguments& arguments, std::byte* row,
                      std::uint64_t& given, std::size_t& relative_count);
  /// With `follows_run`, the last command stands for runs. No loop may be open, and there is room
  /// for the run and its command.
  void start_run(const Callee& callee, Entity parent, std::uint64_t given, std::byte* row,
                 bool follows_run);
  void open_run(const Callee& callee, const Arguments& arguments, std::byte* next_row);
  bool ends_with_run() const;
  bool is_within_limits(const BufferData& callee) const;
  void count_row(const BufferData& callee, std::size_t arguments);
  EntityRange last_entities(const Callee& callee) const;
  void spell_out_runs();
  Result<> check_calls();
  Error refill_error(std::size_t command, std::uint32_t entity);

  BufferData data_;
  Entity bound_;
  std::size_t next_look_ = look_interval;
  std::optional<Error> error_;
  /// From a patched value to the last of its patches that `patched_command` has stepped over.
  std::pair<std::size_t, std::size_t> patched_;
  bool calls_into_earlier_entities_ = false;
  const std::byte* run_end_ = nullptr;  ///< Of the last run's rows, but for those in `open_run_`.
  /// Rows that are set aside for more calls like the last, which then need next to no checks.
  struct OpenRun {
    const PrefabSlot* slot = nullptr;
    std::uint64_t version = 0;
    const BufferData* callee = nullptr;
    std::size_t calls_left = 0;
    std::byte* next_row = nullptr;
    bool has_pattern = false;
  } open_run_;
  ArgumentPattern run_pattern_;
  /// By the id of a prefab's slot: its latest version among the callees of runs, or null.
  std::vector<const Callee*> callee_by_slot_;
  // Scratch space, kept so that a recorder which is used again allocates nothing.
  std::vector<PackedCommand> spare_commands_;
  std::vector<bool> touched_;
  std::vector<BoundArgument> bound_arguments_;
};

}  // namespace prefab::detail
