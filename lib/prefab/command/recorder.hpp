// Records changes to a world as data, without touching one:
//
//   prefab::Recorder commands{library.registry()};
//   const prefab::Entity leader = commands.reserve();
//   commands.on(leader).add(Health{.current = 50});
//   commands.on(commands.reserve()).add(Target{leader}).set_parent(leader);
//   commands.call(turret, {.parent = leader});
//   const prefab::Buffer squad = std::move(commands).seal().value();
//
// The result of a replay equals running the commands one by one, in order. A mistake in recording
// is kept, and `seal` reports the first one along with the command that made it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <prefab/command/buffer.hpp>
#include <prefab/command/detail/recording.hpp>
#include <prefab/command/prefab.hpp>
#include <prefab/schema/disabled.hpp>

namespace prefab {

/// Relative entities with consecutive numbers.
struct EntityRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  /// Which recording they belong to. This may change in any release.
  std::uint64_t detail = detail::relative_generation;

  Entity operator[](std::uint32_t index) const {
    detail::expect(index < count, "an index is past the end of a range of entities");
    return {first + index, static_cast<std::uint32_t>(detail)};
  }
};

struct CallOptions {
  /// The parent of the sub-buffer's roots. If it is dead by then, the call creates nothing.
  Entity parent = detail::left_out<Entity>();
  Arguments args{};
  std::vector<Forward> forwards = detail::left_out<std::vector<Forward>>();
  /// Entities from `reserve(count)` for the sub-buffer to fill, so that values recorded before the
  /// call can refer to them. Until the call, no command may act on them or make them a parent.
  std::optional<EntityRange> entities = detail::left_out<std::optional<EntityRange>>();
  /// For the sub-buffer's draws. With none, it takes the next of the replay's seeds.
  std::optional<std::uint64_t> seed = detail::left_out<std::optional<std::uint64_t>>();
};

/// Records commands on one entity, which may be real or relative. Valid until its recorder is moved
/// or ends. Where a member takes a `Type`, `value` points at `type.size` bytes.
class EntityRecorder {
 public:
  Entity entity() const { return entity_; }

  /// Adds a component, or overwrites the one that is there. Relative handles in it are patched.
  template <class T>
  EntityRecorder& add(const T& value = {}) {
    detail::require_not_disabled<T>();
    recording_->add(entity_, value);
    return *this;
  }
  EntityRecorder& add(const Type& type, const std::byte* value) {
    recording_->add(entity_, &type, value, false);
    return *this;
  }

  /// As `add`, but reads `*value` at each replay. It must outlive the buffer; the entities in it,
  /// the union cases and the lengths of inline lists must stay as they are now.
  template <class T>
  EntityRecorder& add_borrowed(const T* value) {
    recording_->add(entity_, recording_->type_of<T>(), detail::bytes_of(*value), true);
    return *this;
  }

  /// Writes one field of a component. It is skipped, and counted, if the entity then lacks the
  /// component, or if the field is in a union case or a list item that is not in use.
  template <class T, class Member>
  EntityRecorder& set(Member T::* member, const std::type_identity_t<Member>& value) {
    recording_->set_member(entity_, recording_->type_of<T>(), detail::offset_of(member),
                           sizeof(Member), detail::bytes_of(value));
    return *this;
  }
  /// The same for any `part`, at any depth.
  EntityRecorder& set(const Type& type, std::uint32_t offset, const Type& part,
                      const std::byte* value) {
    recording_->set(entity_, type, offset, &part, part.size, value);
    return *this;
  }

  /// Does nothing if the entity lacks the component.
  template <class T>
  EntityRecorder& remove() {
    detail::require_not_disabled<T>();
    recording_->remove<T>(entity_);
    return *this;
  }
  EntityRecorder& remove(const Type& type) {
    recording_->remove(entity_, &type);
    return *this;
  }

  /// Destroys the entity and all below it.
  void destroy() { recording_->destroy(entity_); }

  /// Makes it the last child of `parent`, or with null a root. A cycle is skipped, and counted.
  EntityRecorder& set_parent(Entity parent) {
    recording_->set_parent(entity_, parent);
    return *this;
  }

  /// As `World::set_enabled`. It is recorded as an extension that every world has, so the buffer
  /// can be replayed and baked, but not flattened.
  EntityRecorder& set_enabled(bool is_enabled);

  /// Names a relative entity among its siblings, for `Buffer::find`. A world keeps no names.
  EntityRecorder& name(std::string_view name) {
    recording_->name(entity_, name);
    return *this;
  }

  /// Queues an event with this entity as its source. The schema must have its type.
  template <class T>
  EntityRecorder& raise(const T& event) {
    recording_->raise(entity_, recording_->type_of<T>(), detail::bytes_of(event));
    return *this;
  }
  EntityRecorder& raise(const Type& type, const std::byte* value) {
    recording_->raise(entity_, &type, value);
    return *this;
  }

  /// Calls the handler that the world has under `name`; see `World::add_extension`.
  template <class T>
  EntityRecorder& extension(std::string_view name, const T& payload) {
    recording_->extension(entity_, name, recording_->type_of<T>(), detail::bytes_of(payload));
    return *this;
  }

  /// Fills a field of the value just recorded from an argument of each replay.
  template <class T, class Member>
  EntityRecorder& patch(Member T::* member, const Parameter<Member>& parameter) {
    recording_->bind(entity_);
    recording_->patch_member(recording_->type_of<T>(), detail::offset_of(member), parameter);
    return *this;
  }
  /// The same at any `offset` of that value, from the `part` at `from` in the argument, or from all
  /// of it. Both ends must be whole fields of one type, in active union cases.
  EntityRecorder& patch(std::uint32_t offset, ParameterId parameter, const Type* part = nullptr,
                        std::uint32_t from = 0) {
    recording_->bind(entity_);
    recording_->patch_parameter(offset, parameter, part, from);
    return *this;
  }

  /// Marks a relative handle in the value just recorded. Only a type with no schema needs this.
  EntityRecorder& patch_entity(std::uint32_t offset) {
    recording_->bind(entity_);
    recording_->patch_entity(offset);
    return *this;
  }

 private:
  friend class Recorder;
  EntityRecorder(detail::Recording& recording, Entity entity)
      : recording_(&recording), entity_(entity) {}

  detail::Recording* recording_;
  Entity entity_;
};

/// One thread may use a recorder at a time; any number of recorders may share a registry, which
/// must outlive them. If recording throws `std::bad_alloc`, then either that command is left out
/// whole, or `seal` and `World::apply` fail with `out_of_memory`.
class Recorder {
 public:
  explicit Recorder(const Registry& registry) : recording_(registry) {}
  /// A recorder that was moved from is empty, and can be used again.
  Recorder(Recorder&& other) noexcept : recording_(std::move(other.recording_)) { other.clear(); }
  Recorder& operator=(Recorder&& other) noexcept {
    if (this == &other) return *this;
    recording_ = std::move(other.recording_);
    other.clear();
    return *this;
  }

  const Registry& registry() const { return *recording_.data().registry; }

  /// A relative handle: each replay creates a new entity for it. It lasts until this recorder is
  /// applied, sealed or cleared. Using it after that, or in another recorder, is a mistake.
  Entity reserve() { return {recording_.reserve(1), recording_.data().stamp}; }
  EntityRange reserve(std::uint32_t count) {
    return {recording_.reserve(count), count, recording_.data().stamp};
  }

  /// Commands on an entity that is dead when they run are skipped, and counted. Only `raise` and
  /// `extension` can run on the null entity.
  EntityRecorder on(Entity entity) { return {recording_, entity}; }

  /// Queues an event that has no source.
  template <class T>
  EntityRecorder raise(const T& event) {
    return on({}).raise(event);
  }

  /// Runs a relative buffer here, with fresh entities, and returns those. Its arguments are checked
  /// now, against its parameters and the fields that it puts them in.
  EntityRange call(const Buffer& callee, const CallOptions& options = {}) {
    return recording_.call(callee, options);
  }
  /// Calls the version of the prefab that is loaded now.
  EntityRange call(Prefab callee, const CallOptions& options = {}) {
    return recording_.call(callee, options);
  }

  /// Declares a parameter. Its type may hold no list, map or union, and its default, in which every
  /// entity is null, must be in range wherever it ends up.
  template <class T>
  Parameter<T> parameter(std::string_view name, const T& default_value = {},
                         const Range& range = {}) {
    return {recording_.declare(name, detail::expression_of<T>(), sizeof(T),
                               detail::bytes_of(default_value), range)};
  }
  ParameterId parameter(std::string_view name, const Type& type, const std::byte* default_value,
                        const Range& range = {}) {
    return recording_.declare(name, type, default_value, range);
  }

  /// Narrows the range of the `part` at `offset` in a parameter. `owner` says in errors whose range
  /// it is. The ranges of patched fields and of sub-buffers' parameters apply without this.
  void constrain(ParameterId parameter, std::uint32_t offset, const Type& part, const Range& range,
                 std::string_view owner) {
    recording_.constrain(parameter, offset, part, range, owner);
  }

  bool empty() const { return recording_.empty(); }
  /// Forgets all that was recorded, and keeps the memory.
  void clear() { recording_.clear(); }

  /// Checks the commands and freezes them. The recorder is left empty.
  Result<Buffer> seal() &&;

 private:
  friend detail::Recording& recording_of(Recorder& recorder) { return recorder.recording_; }
  detail::Recording recording_;
};

}  // namespace prefab
